// Each iteration adds a buffer to a container that nothing drains.
#include "engine/checks/checks.h"
#include "engine/execute/loops.h"
#include "engine/ownership/owners.h"
#include "engine/state/doors.h"
#include "engine/state/outcome.h"
#include "engine/state/spell.h"

enum { MAX_OWNER_DEPTH = 4 };

// With `is_tested`, only the counter that the loop's test bounds will do.
static bool has_varying_index(const Term *address, bool is_tested) {
    for (; address != address->root; address = address->left) {
        if (address->kind != TERM_ELEMENT || address->right->kind == TERM_CONSTANT) continue;
        const Term *index = address->right->kind == TERM_SUM ? address->right->left : address->right;
        if (!is_tested || (term_has(index, TERM_IS_COUNTER) && (index->right || !index->number))) return true;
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
        add_link(frame->results, accumulation, address);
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
static void note_accumulation(Frame *frame, const LoopRun *run, const Track *first, Track *second) {
    const Event *release = frame_last_event(frame, first, EVENT_RELEASED, GUARD_ALWAYS);
    if (second->lineage.accumulation || !where_held(frame, second) ||
        (release && release->order > run->second_order))
        return;
    Arena *arena = frame->results;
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

// Each addition gives a container new contents, in place of the last.
static void note_growth(Frame *frame, const LoopRun *run, const Track *first, Track *second) {
    const Event *store = frame_last_event(frame, second, EVENT_STORED, GUARD_ALWAYS);
    const Track *owner = store ? store->address->root->track : NULL;
    if (!store || first->released || second->released || !where_held(frame, second) ||
        !frame_last_event(frame, first, EVENT_OVERWRITTEN, first->handed) ||
        (track_is_object(owner) && owner->order > run->first_order))
        return;
    Accumulation accumulation = {.step = step_keep(frame->results, second->acquired_at),
                                 .name = spell_pointer(frame, second->term),
                                 .loop = frame_location(frame, run->loop->span)};
    mark_accumulated(frame, second, arena_copy(frame->results, &accumulation, sizeof accumulation));
}

static void on_iteration_end(Frame *frame, const Ending *ending) {
    EACH_TRACK(second, frame) {
        if (!track_is_buffer(second) || second->order < ending->run->second_order || second->is_judged)
            continue;
        Track *first = loop_first_twin(frame, ending->run, second);
        if (first)
            (track_is_contents(frame, second) ? note_growth : note_accumulation)(frame, ending->run, first,
                                                                                 second);
    }
}

// Code that empties the container would have to pass through every field on the way to the buffer.
static bool may_be_drained(const Incident *open) {
    if (open->global && open->global->is_released) return true;
    for (const FieldList *link = open->accumulation->links; link; link = link->next)
        if (!owners_any_release(link->field)) return false;
    return open->accumulation->links && !open->accumulation->has_bare_link;
}

static void on_program_end(G_GNUC_UNUSED const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (!open->accumulation || may_be_drained(open)) continue;
        open->accumulated = open->accumulation->step;
        open->accumulated_name = open->accumulation->name;
        open->loop = open->accumulation->loop;
    }
}

const Subscriber CHECK_ACCUMULATION = {.on_iteration_end = on_iteration_end,
                                       .on_program_end = on_program_end};
