// Compares a loop's two passes, to see what each iteration loses, piles up or churns.
#include "engine/churn.h"
#include "engine/escape.h"
#include "engine/loops.h"
#include "engine/losses.h"
#include "engine/outcome.h"
#include "engine/spell.h"

enum { MAX_OWNER_DEPTH = 4 };

static Track *twin_of_first_pass(const Frame *frame, const LoopRun *run, const Track *second) {
    EACH_TRACK(track, frame) {
        if (track->order > run->first_order && track->order < run->second_order &&
            track_same_site(track, second))
            return track;
    }
    return NULL;
}

// With `is_tested`, only the counter that the loop's test bounds will do.
static bool has_varying_index(const Term *address, bool is_tested) {
    for (; address != address->root; address = address->left) {
        if (address->kind != TERM_ELEMENT || address->right->kind == TERM_CONSTANT) continue;
        const Term *index = address->right->kind == TERM_SUM ? address->right->left : address->right;
        if (!is_tested || (term_has(index, TERM_IS_COUNTER) && index->right)) return true;
    }
    return false;
}

// The field that holds an array which this function made. A standard container's storage is not that field.
static const Field *field_holding(const Track *array) {
    for (const Event *event = track_is_object(array) ? array->events : NULL; event; event = event->earlier) {
        const Term *holder = event->kind == EVENT_STORED ? event->address : NULL;
        if (holder && holder->kind == TERM_FIELD && field_is_storage(holder->entity)) holder = holder->left;
        if (holder && holder->kind == TERM_FIELD) return holder->entity;
    }
    return NULL;
}

static void add_link(Arena *arena, Accumulation *accumulation, const Term *address) {
    const Field *field = term_last_field(address);
    if (!field) field = field_holding(address->root->track);
    accumulation->has_bare_link |= !field;
    if (!field || !field->owner) return;
    FieldList link = {field, accumulation->links};
    accumulation->links = arena_copy(arena, &link, sizeof link);
}

// It points to the node that an earlier iteration made.
static bool is_list_node(const Track *node) {
    for (const Term *field = node->term->first_child; field; field = field->next_sibling) {
        for (uint32_t i = 0; field->cell && i < field->cell->count; i++) {
            const Track *other = field->cell->choices[i].term->track;
            if (other && other != node && track_same_site(other, node)) return true;
        }
    }
    return false;
}

// The store that puts the object, or its owner, into something older than this iteration. Filling the slots
// of an array in order is how a constructor works, and is no such store.
static const Event *adding_store(const Frame *frame, const LoopRun *run, const Track *track, unsigned depth,
                                 Accumulation *accumulation) {
    for (const Event *event = track->events; event && depth < MAX_OWNER_DEPTH; event = event->earlier) {
        if (event->kind != EVENT_STORED || (event->address->kind == TERM_LOCAL && !is_list_node(track)))
            continue;
        const Term *address = event->address;
        const Track *owner = address->root->track;
        const Event *adding = NULL;
        if (track_is_object(owner) && owner->order > run->second_order && owner != track)
            adding = adding_store(frame, run, owner, depth + 1, accumulation);
        else if (has_varying_index(address, true) &&
                 event->step.instruction == track->acquired_at.instruction)
            return NULL;
        else if (address->root->kind != TERM_LOCAL || has_varying_index(address, false) ||
                 address->kind == TERM_ELEMENT || depth)
            adding = event;
        if (!adding) continue;
        add_link(frame->program->arena, accumulation, address);
        accumulation->has_new_slot |= has_varying_index(address, false);
        return adding;
    }
    return NULL;
}

static Guard where_held(const Frame *frame, const Track *track) {
    Guard held = on_path(frame, both(frame, track->acquired, track->reached));
    return unless(frame, held, either(frame, track->released, track->gone));
}

static void mark_accumulated(Frame *frame, Track *track, const Accumulation *accumulation) {
    track->lineage.accumulation = accumulation;
    track->contained =
        unless(frame, on_path(frame, track->acquired), either(frame, track->released, track->gone));
}

// The first iteration may have added nothing, but a later one must not have released what it did add.
static void note_accumulation(Frame *frame, const LoopRun *run, Track *first, Track *second) {
    const Event *release = frame_last_event(frame, first, EVENT_RELEASED, GUARD_ALWAYS);
    if (second->lineage.accumulation || !where_held(frame, second) ||
        (release && release->order > run->second_order))
        return;
    Arena *arena = frame->program->arena;
    Accumulation accumulation = {.loop = frame_location(frame, run->loop->span)};
    const Event *store = adding_store(frame, run, second, 0, &accumulation);
    if (!store ||
        !(accumulation.has_new_slot || overlap(frame, where_held(frame, first), where_held(frame, second))))
        return;
    accumulation.step = step_keep(arena, store->step);
    accumulation.name = spell_pointer(frame, second->term);
    const Accumulation *kept = arena_copy(arena, &accumulation, sizeof accumulation);
    EACH_TRACK(track, frame) {
        if (track_same_site(track, second) && !track->lineage.accumulation)
            mark_accumulated(frame, track, kept);
    }
}

static bool mentions_counter(const Term *term) {
    if (!term || !term_has(term, TERM_IS_LATE)) return false;
    return term_has(term, TERM_IS_COUNTER) ||
           (term->kind >= TERM_SUM && (mentions_counter(term->left) || mentions_counter(term->right)));
}

static bool is_test_of_counter(const void *terms, uint32_t symbol) {
    return mentions_counter(((const Terms *)terms)->all[symbol]);
}

// The second pass has dealt with a buffer of the first. If only some iterations do that (the last, every
// fourth), or only some acquire one, the code may be written so that it comes out even.
static void await_later_release(Frame *frame, const LoopRun *run, const Track *early) {
    const Event *release = frame_last_event(frame, early, EVENT_RELEASED, frame->path);
    bool is_released = release && release->order > run->second_order;
    if (!is_released && early->gone_order < run->second_order) return;
    Guard awaits =
        is_released
            ? on_path(frame, guard_forget(frame->guards, release->guard, is_test_of_counter, &frame->terms))
            : frame->path;
    bool is_rare = is_released && unless(frame, both(frame, awaits, early->acquired), early->released);
    EACH_TRACK(track, frame) {
        if (!track_same_site(track, early)) continue;
        bool may_be_skipped = track->order > run->second_order &&
                              frame_successes(frame, unless(frame, frame->path, track->acquired));
        if (is_rare || may_be_skipped) escape_term(frame, track->term, awaits, AWAY_KEPT);
    }
}

void loop_judge_iterations(Frame *frame, const LoopRun *run) {
    EACH_TRACK(track, frame) {
        if (track_is_buffer(track) && track->order > run->first_order && track->order < run->second_order)
            await_later_release(frame, run, track);
    }
    churn_judge_calls(frame, run);
    if (!losses_judge(frame, frame->path, GUARD_ALWAYS, run)) return;
    EACH_TRACK(second, frame) {
        if (!track_is_buffer(second) || second->order < run->second_order) continue;
        Track *first = twin_of_first_pass(frame, run, second);
        if (!first) continue;
        note_accumulation(frame, run, first, second);
        churn_judge_buffer(frame, run, first, second);
    }
}
