// Acquires, uses and releases buffers, and tells the subscribers.
#include "engine/state/lifetime.h"

#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/holders.h"
#include "engine/state/lasting.h"
#include "engine/state/outcome.h"
#include "engine/state/references.h"
#include "engine/state/sharing.h"
#include "engine/state/spell.h"
#include "engine/state/streams.h"
#include "engine/state/value.h"

// Further uses of the caller's buffer are left out of the summary.
enum { MAX_USE_NODES = 12 };

bool effect_accepts(const Effect *release, const Family *family) {
    for (uint32_t i = 0; i < release->family_count; i++)
        if (release->families[i] == family) return true;
    if (family->source && !family->stays_listed && effect_accepts(release, family->source)) return true;
    if (release->families[0]->source == family) return true;
    // An inferred object is a block of host memory, or of a library that the project wraps.
    if (family->is_inferred && family->is_counted)
        return effect_is_quiet(release) || effect_is_counted(release);
    return false;
}

// Reading a field of a struct that the caller's struct points to is not worth telling the caller.
static void note_use(Frame *frame, const Term *pointer, Guard guard, const Step *inner) {
    if (pointer->kind == TERM_FIELD && pointer->root->left->kind != TERM_LOCAL) return;
    if (term_has(pointer->root, TERM_IS_NUMBER) || frame_is_tangled(frame, frame->path, MAX_USE_NODES))
        return;
    Track *track = frame_track(frame, pointer->root);
    Guard here = on_path(frame, guard);
    if (here == track->last_use || track->used == GUARD_ALWAYS || !here) return;
    if (guard_size(frame->guards, track->used, MAX_USE_NODES) == MAX_USE_NODES) return;
    if (!track->used) track->used_at = frame_step(frame, inner);
    track->last_use = here;
    track->used = either(frame, track->used, unless(frame, here, track->released));
}

static void note_captured(Frame *frame, Term *pointer, const Step *inner) {
    const Track *track = pointer->root->track;
    if (!track_is_object(track) || track->lineage.family->is_memory)
        lasting_mark(frame, pointer->alone, inner);
    if (pointer->root->track) pointer->root->track->captured_order = ++frame->order;
}

void lifetime_use(Frame *frame, const Value *pointers, Guard guard, const Step *inner) {
    EACH_CHOICE(choice, pointers) {
        Term *root = choice->term->root;
        if (track_is_object(root->track)) {
            root->track->is_used = true;
            root->track->used_order = frame->order + 1;
            root->track->last_use = frame->path;
            if (!root->track->first_use && root->track->acquired_at.instruction != frame->now.instruction)
                root->track->first_use = frame->path;
        }
        if (frame->capture_order && frame->now.touched == IR_NONE) note_captured(frame, choice->term, inner);
        if (frame->streams) streams_note_use(frame, root, both(frame, guard, choice->guard), inner);
        bool was_released = root->track && root->track->released;
        if (!was_released && !term_is_provided(root)) continue;
        Guard chosen = both(frame, guard, choice->guard);
        if (was_released) {
            RAISE(frame, on_use, root->track, on_path(frame, chosen), inner);
        }
        if (term_is_provided(root)) note_use(frame, choice->term, chosen, inner);
    }
}

// Code that releases an element by a pointer of its own does not rely on the container to.
static void excuse_containers(Frame *frame, Guard here) {
    EACH_TRACK(track, frame) {
        if (track_is_contents(frame, track)) doors_restore(frame, track, here, HANDED_OVER);
    }
}

static void release_whole(Frame *frame, Term *pointer, Guard here, const Release *release) {
    Track *track = frame_track(frame, pointer);
    here = track_is_object(track) ? both(frame, here, track->acquired) : here;
    // A container may be emptied any number of times.
    if (release->effect == frame->program->drain) here = unless(frame, here, track->released);
    if (!here) return;
    if (track_is_object(track) && track->lineage.family->is_shared) {
        hand_over(frame, pointer, here);
        return;
    }
    RAISE(frame, on_release, pointer, here, release);
    streams_note_release(frame, pointer, release->effect->families[0], here, release->inner);
    lifetime_log_release(frame, track, here, release);
    if (effect_is_counted(release->effect)) return;
    if (track_is_counted(track))
        references_free(frame, track, here, release);
    else if (track->lineage.is_enclosed)
        excuse_containers(frame, here);
}

// What an iterator or a lookup gives may be any object, so the fields that lead from it are released somehow.
static void note_unknown_release(Frame *frame, const Term *pointer, const Release *release) {
    frame->releases_unknown = true;
    if (!term_anchor(pointer)->is_unknown_result) return;
    uint32_t count = 0;
    for (const Term *part = pointer; part && part->kind != TERM_FRESH; part = part->left)
        if (part->kind == TERM_FIELD && count++ >= release->known_fields)
            frame_observe(frame, (Observation){.kind = FACT_OUT_OF_SIGHT, .field = part->entity});
}

static void release_term(Frame *frame, Term *pointer, Guard here, const Release *release) {
    Track *whole = term_anchor(release->through ? release->through : pointer)->track;
    if (track_is_counted(whole) && whole->term != pointer) whole->is_dismantled = true;
    if (effect_is_counted(release->effect)) {
        pointer = term_whole(pointer);
        here = unless(frame, here, term_is_zero(&frame->terms, pointer));
        if (pointer->kind < TERM_OBJECT && release->effect == frame->program->drop) return;
        here = references_release(frame, pointer, here, release);
    }
    if (pointer->kind == TERM_VIEW || !here) return;
    if (release->through && term_is_field_of_kind(release->through, IR_ELEMENTS) &&
        pointer->kind == TERM_ELEMENT)
        pointer = pointer->left;
    if (release_is_whole(pointer)) {
        release_whole(frame, pointer, here, release);
        return;
    }
    RAISE(frame, on_release, pointer, here, release);
    if (pointer->kind != TERM_FIELD && pointer->root->kind == TERM_INITIAL &&
        !effect_is_quiet(release->effect))
        note_unknown_release(frame, pointer, release);
    if (pointer->is_swept)
        hand_over_swept(frame, pointer, here);
    else
        give_up(frame, pointer, here,
                because(pointer->candidates ? REASON_UNKNOWN_INDEX : REASON_COMPUTED_POINTER));
}

// A pointer that is worked out from a field's bits, as by masking, may be the start of that field's buffer.
static void note_computed_release(Frame *frame, const Term *term) {
    if (!term) return;
    if (term->kind == TERM_INITIAL && term->left->kind == TERM_FIELD)
        frame_observe(frame, (Observation){.kind = FACT_OUT_OF_SIGHT, .field = term->left->entity});
    if (term->kind != TERM_SUM && term->kind != TERM_OPERATION) return;
    note_computed_release(frame, term->left);
    note_computed_release(frame, term->right);
}

void lifetime_release(Frame *frame, const Value *pointers, Guard guard, const Release *release) {
    EACH_CHOICE(choice, pointers) {
        if (choice->term->kind == TERM_OPERATION) note_computed_release(frame, choice->term);
        if (choice->term->root->kind < TERM_LOCAL) continue;
        Guard here = on_path(frame, both(frame, guard, choice->guard));
        if (here) release_term(frame, choice->term, here, release);
    }
}

void lifetime_note_copy(Frame *frame, const Value *targets, const Value *source, bool is_gpu_copy) {
    const Term *only = value_single(source);
    bool is_text = only && only->kind == TERM_LITERAL && !is_gpu_copy;
    if (only && only->root->kind < TERM_LOCAL && !is_text) return;
    EACH_CHOICE(choice, targets) {
        Term *root = choice->term->root;
        if (root->kind != TERM_OBJECT && (is_text || !term_is_provided(root))) continue;
        Track *track = frame_track(frame, root);
        if (track->copy_of || (is_text && track_is_buffer(track))) continue;
        track->copy_of = source;
        track->is_gpu_copy = is_gpu_copy;
    }
}

static void note_consumed(Frame *frame, Track *copy, Track *source) {
    if (source) source->is_copied = true;
    for (Event *event = source ? source->events : NULL; event; event = event->earlier) {
        if (event->step.instruction != frame->now.instruction) return;
        if (event->kind == EVENT_RELEASED) event->moved_to = copy;
    }
}

void lifetime_note_moves(Frame *frame, uint32_t first) {
    for (Track *track = frame_track_at(frame, first); track;
         track = frame_track_at(frame, track->index + 1)) {
        if (!track_is_object(track) || !track->copy_of || !(track->is_gpu_copy || track_is_buffer(track)))
            continue;
        track->is_moved_here = true;
        EACH_CHOICE(source, track->copy_of) note_consumed(frame, track, source->term->root->track);
    }
}

void lifetime_reset_device(Frame *frame, Guard guard) {
    Guard here = on_path(frame, guard);
    frame->reset = either(frame, frame->reset, here);
    holders_find(frame, GUARD_ALWAYS);
    EACH_TRACK(track, frame) {
        if (!track_is_object(track) || !track->lineage.family->ends_at_reset) continue;
        doors_restore(frame, track, both(frame, here, track->reached), HANDED_OVER);
        track->gone_order = ++frame->order;
    }
}

void lifetime_trim_pool(Frame *frame, Guard guard, const Step *inner) {
    frame->trimmed = frame_step(frame, inner);
    frame->trimmed_on = on_path(frame, guard);
    frame->trim_order = ++frame->order;
}
