// Acquires, uses and releases buffers, and tells the subscribers.
#include "engine/state/lifetime.h"

#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/holders.h"
#include "engine/state/lasting.h"
#include "engine/state/memory_write.h"
#include "engine/state/outcome.h"
#include "engine/state/spell.h"
#include "engine/state/streams.h"
#include "engine/state/value.h"

// Further uses of the caller's buffer are left out of the summary.
enum { MAX_USE_NODES = 12 };

bool effect_accepts(const Effect *release, const Family *family) {
    for (uint32_t i = 0; i < release->family_count; i++)
        if (release->families[i] == family) return true;
    return false;
}

Track *lifetime_acquire(Frame *frame, Lineage lineage, Guard guard, const Step *inner) {
    Track *track = frame_track(frame, term_unique(&frame->terms, TERM_OBJECT, 0, frame->path));
    track->lineage = lineage;
    track->came_owned = lineage.claimed != NULL;
    track->acquired = on_path(frame, guard);
    track->acquired_at = frame_step(frame, inner);
    track->order = ++frame->order;
    track->loop = frame->loop;
    if (!lineage.family->is_quiet) frame->buffer_order = track->order;
    return track;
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

static void release_held(Frame *frame, Term *holder, Guard here, const Release *release) {
    Term *held = term_find(&frame->terms, TERM_FIELD, holder, NULL, 0, &frame->program->held);
    if (!held || !held->cell || held->is_visited) return;
    held->is_visited = true;
    const Value *targets = memory_load(frame, held);
    EACH_CHOICE(choice, targets) {
        if (choice->term->kind != TERM_OBJECT && !term_has(choice->term, TERM_IS_ENTRY)) continue;
        bool is_same_kind = !track_is_object(choice->term->track) ||
                            effect_accepts(release->effect, choice->term->track->lineage.family);
        Guard chosen = both(frame, here, choice->guard);
        if (is_same_kind)
            lifetime_drop_reference(frame, choice->term->alone, chosen, release);
        else
            give_up(frame, choice->term, chosen, because(REASON_REFERENCE_COUNT));
    }
    held->is_visited = false;
}

static void release_whole(Frame *frame, Term *pointer, Guard here, const Release *release) {
    Track *track = frame_track(frame, pointer);
    here = track_is_object(track) ? both(frame, here, track->acquired) : here;
    if (!here) return;
    if (track_is_object(track) && track->lineage.family->is_shared) {
        hand_over(frame, pointer, here);
        return;
    }
    RAISE(frame, on_release, pointer, here, release);
    streams_note_release(frame, pointer, release->effect->families[0], here, release->inner);
    Event *event = frame_log(frame, track, EVENT_RELEASED, here, release->inner);
    if (!effect_is_quiet(release->effect)) frame->buffer_order = event->order;
    event->effect = release->effect;
    event->address = release->through;
    event->known_fields = release->known_fields;
    track->released = either(frame, track->released, here);
    release_held(frame, pointer, here, release);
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
    if (pointer->kind == TERM_VIEW) return;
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

void lifetime_release(Frame *frame, const Value *pointers, Guard guard, const Release *release) {
    EACH_CHOICE(choice, pointers) {
        if (choice->term->root->kind < TERM_LOCAL) continue;
        Guard here = on_path(frame, both(frame, guard, choice->guard));
        if (here) release_term(frame, choice->term, here, release);
    }
}

static bool is_counted(const Term *pointer) {
    return pointer->kind == TERM_OBJECT ? pointer->track->lineage.family->is_counted
                                        : term_is_provided(pointer);
}

void lifetime_add_references(Frame *frame, const Value *pointers, Guard guard, int64_t change) {
    EACH_CHOICE(choice, pointers) {
        Guard chosen = both(frame, guard, choice->guard);
        if (!is_counted(choice->term)) {
            if (change > 0)
                give_up(frame, choice->term, on_path(frame, chosen), because(REASON_REFERENCE_COUNT));
            continue;
        }
        Term *count = term_field(&frame->terms, choice->term, &frame->program->references);
        const Value *changed = value_combine(frame, TERM_SUM, memory_load(frame, count), NULL, change, NULL);
        memory_store(frame, &(Store){.address = count, .value = changed, .guard = chosen});
    }
}

void lifetime_drop_reference(Frame *frame, const Value *pointers, Guard guard, const Release *release) {
    EACH_CHOICE(choice, pointers) {
        Guard chosen = both(frame, guard, choice->guard), is_last = GUARD_ALWAYS;
        if (is_counted(choice->term)) {
            Term *count = term_field(&frame->terms, choice->term, &frame->program->references);
            is_last = value_at_most(frame, memory_load(frame, count), 1);
            // What the caller hands in is alive, so it comes with a reference.
            if (term_is_provided(choice->term))
                is_last =
                    unless(frame, is_last,
                           term_at_most(&frame->terms, term_unary(&frame->terms, TERM_INITIAL, count), 0));
            lifetime_add_references(frame, choice->term->alone, chosen, -1);
        }
        if (choice->term->kind == TERM_OBJECT && unless(frame, on_path(frame, chosen), is_last))
            choice->term->track->lineage.is_unreferenced = true;
        lifetime_release(frame, choice->term->alone, both(frame, chosen, is_last), release);
    }
}

void lifetime_note_copy(Frame *frame, const Value *targets, const Value *source, bool is_gpu_copy) {
    if (value_single(source) && value_single(source)->root->kind < TERM_LOCAL) return;
    EACH_CHOICE(choice, targets) {
        Term *root = choice->term->root;
        if (root->kind != TERM_OBJECT && !term_is_provided(root)) continue;
        Track *track = frame_track(frame, root);
        if (track->copy_of) continue;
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
