// Writes down a loss: the move or the store behind it, where it happens, and what is lost with it.
#include "engine/checks/loss.h"
#include "engine/state/spell.h"

#include "engine/state/chains.h"
#include "engine/state/loans.h"
#include <string.h>

enum { MAX_EXITS = 8 };

// The copy, or a new struct around it, is stored where the drop was, or beside that in the same struct.
static bool takes_place_of(const Track *copy, const Event *drop, unsigned depth) {
    for (const Event *event = copy->events; event && depth < MAX_OWNERS; event = event->earlier) {
        if (event->kind != EVENT_STORED) continue;
        const Track *owner = event->address->root->track;
        if (event->address->root == drop->address->root && event->step.instruction == drop->step.instruction)
            return true;
        if (track_is_object(owner) && owner != copy &&
            owner->acquired_at.instruction == copy->acquired_at.instruction &&
            takes_place_of(owner, drop, depth + 1))
            return true;
    }
    return false;
}

static const Track *move_of(const Frame *frame, const Loss *loss) {
    if (!loss->drop || loss->drop->kind != EVENT_OVERWRITTEN) return NULL;
    EACH_TRACK(copy, frame) {
        if (!copy->is_moved_here || copy->order < loss->track->order || loss_has_in_chain(loss, copy))
            continue;
        bool is_source = false;
        EACH_CHOICE(source, copy->copy_of) is_source |= loss_has_in_chain(loss, source->term->root->track);
        if (!is_source) continue;
        if (takes_place_of(copy, loss->drop, 0)) return copy;
    }
    return NULL;
}

static bool was_never_named(const Frame *frame, const Loss *loss) {
    for (const Event *event = loss_top(loss)->events; event; event = event->earlier)
        if (event->kind == EVENT_STORED && !frame_is_temporary(frame, event->address)) return false;
    return true;
}

// The store that put a copy of a parameter's contents into that same parameter, or NULL.
static const Event *store_into_own_parameter(const Loss *loss) {
    const Term *source = loss->track->copy_of ? term_anchor(loss->track->copy_of->choices[0].term) : NULL;
    if (!source || source->kind != TERM_LOCAL || !term_has(source, TERM_IS_ENTRY) || loss->good) return NULL;
    for (const Event *event = loss_top(loss)->events; event; event = event->earlier)
        if (event->kind == EVENT_STORED && event->address->root == source) return event;
    return NULL;
}

static bool is_dropped_move(const Frame *frame, const Loss *loss) {
    return loss->track->is_moved_here && was_never_named(frame, loss);
}

// A test that expects a refusal only compares the result with null, and has nothing to release if it passes.
bool loss_may_be_refusal(const Frame *frame, const Loss *loss) {
    const Track *top = loss_top(loss);
    return top->lineage.may_be_refused && !top->is_used && top->acquired_at.instruction->target != IR_NONE &&
           was_never_named(frame, loss);
}

bool loss_is_reported(const Frame *frame, const Loss *loss) {

    if (track_is_buffer(loss->track) || is_dropped_move(frame, loss) || move_of(frame, loss)) return true;
    return loss->track->is_gpu_copy && store_into_own_parameter(loss);
}

static void describe_move(Frame *frame, const Loss *loss, Incident *incident) {
    Arena *arena = frame->results;
    const Track *copy = move_of(frame, loss);
    const Event *into_parameter = store_into_own_parameter(loss);
    if (copy) incident->moved = step_keep(arena, copy->acquired_at);
    if (!into_parameter && !is_dropped_move(frame, loss)) return;
    Term *source = loss->track->copy_of->choices[0].term->root;
    incident->is_move_result = true;
    incident->moved = incident->buffers[0].acquired;
    incident->source = spell_pointer(frame, source);
    if (into_parameter) incident->stored = step_keep(arena, into_parameter->step);
    incident->needs_no_caller = into_parameter != NULL;
    EACH_TRACK(other, frame) {
        const Step *moved = other->misuse ? other->misuse->moved : NULL;
        if (!moved || moved->instruction != incident->moved->instruction) continue;
        other->misuse->is_dropped = true;
        incident->is_consumed = true;
        incident->at = other->misuse->at;
    }
}

// What the lost thing keeps alive although the code released it: an object that it holds a reference to.
static const char *retained_by(Frame *frame, const Loss *loss) {
    const Track *object = loss->track->referent ? loss->track->referent : loss->track;
    if (object->lineage.is_unreferenced && loss->cells[0] && term_last_field(loss->cells[0]) &&
        !loss->suspects)
        return spell_pointer(frame, object->term);
    return references_retained(frame, loss->track);
}

static void describe_drop(Frame *frame, Loss *loss, Incident *incident) {
    Arena *arena = frame->results;
    for (uint32_t i = 0; i < loss->length; i++) {
        const Event *cleared = frame_last_event(frame, loss->chain[i], EVENT_CLEARED, loss->story);
        if (!cleared) continue;
        // A callee that picks the buffer out of a struct is not the helper, but calls it.
        const Step *inner = cleared->step.inner;
        incident->cleared =
            cleared->known_fields && inner && inner->inner ? inner : step_keep(arena, cleared->step);
    }
    incident->received = step_keep(arena, loss_top(loss)->acquired_at);
    if (!loss->drop || loss->drop->kind != EVENT_OVERWRITTEN) return;
    incident->overwritten = step_keep(arena, loss->drop->step);
    // A callee that replaces a global's buffer, or an object's reference, is at fault wherever it is called
    // from.
    bool is_taken_out = loss->track->referent &&
                        loss->track->acquired_at.instruction == loss->drop->step.instruction &&
                        loss->drop->address->kind != TERM_LOCAL && !loss->drop->earlier;
    if (loss->drop->step.inner && (is_taken_out || term_anchor(loss->drop->address)->kind == TERM_GLOBAL))
        incident->is_in_loop = false;
}

// The story is told on the way to the first of them.
static void describe_exits(Frame *frame, Loss *loss, Incident *incident) {
    Location exits[MAX_EXITS];
    uint32_t count = 0;
    bool is_told = false;
    if (loss->drop && loss->drop->kind == EVENT_UNSCOPED) exits[count++] = step_location(&loss->drop->step);
    for (guint i = 0; !loss->drop && !incident->is_in_loop && i < frame->branches->len && count < MAX_EXITS;
         i++) {
        const Branch *branch = &g_array_index(frame->branches, Branch, i);
        if (branch->block->exit != IR_RETURN || branch->order < loss->track->order ||
            !overlap(frame, branch->then, loss->bad))
            continue;
        exits[count++] = frame_location(frame, branch->block->span);
        if (!is_told && loss_narrow(frame, loss, branch->then)) {
            is_told = true;
            memmove(exits + 1, exits, (count - 1) * sizeof *exits);
            exits[0] = frame_location(frame, branch->block->span);
        }
    }
    incident->exits = arena_copy(frame->results, exits, count * sizeof *exits);
    incident->exit_count = count;
}

static const Term *struct_of(const Loss *loss) {
    const Term *cell = loss->cells[loss->length - 1];
    if (loss->length > 1) return loss_top(loss)->term;
    return cell && cell->root->kind == TERM_LOCAL && term_last_field(cell) ? cell->root : NULL;
}

static bool has_released_part(const Frame *frame, const Term *owner) {
    EACH_TRACK(track, frame) {
        const Event *release =
            track_is_buffer(track) ? frame_last_event(frame, track, EVENT_RELEASED, GUARD_ALWAYS) : NULL;
        if (!release || track_was_replaced(track, release)) continue;
        for (const Event *event = track->events; event; event = event->earlier)
            if (event->kind == EVENT_STORED && event->address->root == owner) return true;
    }
    return false;
}

// The buffers that one call made, or that one undestroyed owner holds, are lost together.
static bool go_together(const Frame *frame, const Loss *a, const Loss *b) {
    if (a->suspects || b->suspects) return track_same_site(a->track, b->track);
    bool a_is_replaced = a->drop && a->drop->step.inner, b_is_replaced = b->drop && b->drop->step.inner;
    if (a->track->acquired_at.instruction == b->track->acquired_at.instruction)
        return frame->loop || !(a_is_replaced || b_is_replaced) || track_same_site(a->track, b->track);
    const Term *owner = struct_of(a);
    bool has_same_fate =
        (a->drop ? a->drop->step.instruction : NULL) == (b->drop ? b->drop->step.instruction : NULL);
    return owner && owner == struct_of(b) && has_same_fate && !a->is_handed_on && !b->is_handed_on &&
           !has_released_part(frame, owner);
}

static const char *name_of(Frame *frame, const Loss *loss) {
    bool was_replaced = loss->length == 1 && loss->drop && loss->drop->kind == EVENT_OVERWRITTEN;
    return was_replaced && term_last_field(loss->drop->address) ? spell_event(frame, loss->drop)
                                                                : spell_pointer(frame, loss->track->term);
}

// By the same chain of calls, which a loop somewhere on it has run more than once.
static gboolean is_made_alike(const void *a, const void *b) {
    const Step *one = &((const Track *)a)->acquired_at, *other = &((const Track *)b)->acquired_at;
    for (; one && other && one->instruction == other->instruction; one = one->inner) other = other->inner;
    return !one && !other;
}

// One call gives either of the two references.
static bool is_alternative(const Frame *frame, const Loss *a, const Loss *b) {
    return track_is_counted(a->track) && track_is_counted(b->track) &&
           !overlap(frame, a->track->acquired, b->track->acquired);
}

// Only at the function's end is it known which holders are gone. An earlier release may come before theirs.
static const Step *lasting_use_of(const Frame *frame, const Loss *loss) {
    const Lineage *lineage = &loss->track->lineage;
    if (!loss->drop && !frame->loop) return loans_lasting_use(frame, loss->track, loss->bad);
    return lineage->lasting_use ? lineage->lasting_use : lineage->lent_at;
}

static void list_buffers(Frame *frame, GArray *losses, guint first, Incident *incident) {
    g_autoptr(GArray) buffers = g_array_new(false, false, sizeof(Buffer));
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    const Loss *leader = &g_array_index(losses, Loss, first);
    bool is_alone = !struct_of(leader) && !track_may_have_twin(leader->track);
    for (guint i = first; i < losses->len; i++) {
        Loss *loss = &g_array_index(losses, Loss, i);
        if (is_alone && loss->track->acquired_at.instruction != leader->track->acquired_at.instruction) break;
        if (loss->is_placed || !go_together(frame, leader, loss)) continue;
        loss->is_placed = true;
        if (!incident->retained && !loss->good) incident->retained = retained_by(frame, loss);
        if (!incident->lasting_use) incident->lasting_use = lasting_use_of(frame, loss);
        if (track_is_buffer(loss->track) && !loss->good) incident->is_kept_elsewhere = false;
        if (loss != leader && !track_is_buffer(loss->track)) continue;
        if (loss != leader && is_alternative(frame, leader, loss)) continue;
        guint twin;
        if (g_ptr_array_find_with_equal_func(listed, loss->track, is_made_alike, &twin)) {
            incident->has_more |= !track_same_site(listed->pdata[twin], loss->track);
            continue;
        }
        g_ptr_array_add(listed, loss->track);
        Buffer buffer = track_describe(frame, loss->track, name_of(frame, loss));
        g_array_append_val(buffers, buffer);
    }
    incident->buffers = arena_copy(frame->results, buffers->data, buffers->len * sizeof(Buffer));
    incident->buffer_count = buffers->len;
}

static void describe_owner(Frame *frame, const Loss *loss, Incident *open) {
    const Term *owner = struct_of(loss);
    const Term *cell = loss->length > 1 ? loss->cells[loss->length - 2] : loss->cells[0];
    open->owning_field = loss->cells[0] ? term_last_field(loss->cells[0]) : NULL;
    for (uint32_t i = 1; !open->owning_field && i < loss->length && loss->cells[i]; i++)
        open->owning_field = term_last_field(loss->cells[i]);
    if (!owner || !cell || loss->suspects) return;
    open->is_owner_by_value = owner->kind == TERM_LOCAL;
    for (; cell != cell->root; cell = cell->left)
        if (cell->kind == TERM_FIELD) open->owner = ((const Field *)cell->entity)->owner;
    bool is_replaced_alone = loss->length == 1 && open->overwritten && open->buffer_count == 1;
    if (open->buffer_count == 1 && (is_replaced_alone || !loss->track->lineage.claimed))
        open->owner = NULL;
    else
        open->name = owner->kind == TERM_LOCAL ? spell_address(frame, owner) : spell_pointer(frame, owner);
}

// A release, after their loop, of other elements that the same statement made.
static const Step *release_of_siblings(const Frame *frame, const Track *lost) {
    if (!track_may_have_twin(lost)) return NULL;
    EACH_TRACK(track, frame) {
        const Event *release = track != lost && track_same_site(track, lost)
                                   ? frame_last_event(frame, track, EVENT_RELEASED, GUARD_ALWAYS)
                                   : NULL;
        if (release && release->order > MAX(track->order, lost->order) && !lost->released)
            return step_keep(frame->results, release->step);
    }
    return NULL;
}

void loss_report(Frame *frame, GArray *losses, guint index, const LoopRun *run) {
    Loss *loss = &g_array_index(losses, Loss, index);
    Incident *incident = incident_open(frame, INCIDENT_LOST, loss->track, name_of(frame, loss));
    incident->is_kept_elsewhere = loss->good != GUARD_NEVER;
    incident->lasting_use = NULL;
    list_buffers(frame, losses, index, incident);
    incident->is_in_loop = run != NULL;
    if (run) incident->loop = frame_location(frame, run->loop->span);
    incident->suspects = loss->suspects;
    incident->needs_failure = !frame_successes(frame, loss->bad);
    if (!loss->is_handed_on) incident->accumulation = track_undrained(frame, loss->track);
    incident->released = release_of_siblings(frame, loss->track);
    describe_drop(frame, loss, incident);
    if (incident->overwritten && term_anchor(loss->drop->address)->kind == TERM_GLOBAL &&
        !incident->accumulation)
        incident->global = term_anchor(loss->drop->address)->entity;
    describe_move(frame, loss, incident);
    describe_exits(frame, loss, incident);
    describe_owner(frame, loss, incident);
    incident_add_decisions(frame, incident, loss->story, loss->good, loss->track->order);
}
