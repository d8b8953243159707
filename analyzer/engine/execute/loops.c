// Makes two passes stand for all of a loop's iterations.
#include "engine/execute/loops.h"

#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/enclosure.h"
#include "engine/state/events.h"
#include "engine/state/holders.h"
#include "engine/state/memory_write.h"
#include "engine/state/outcome.h"
#include "engine/state/value.h"

// As the budget goes, second passes are kept for the loops that deal with buffers, and then left out.
enum {
    MAX_REPEATED_DEPTH = 5,
    PARTS_FOR_ANY_LOOP = 128,
    PARTS_FOR_INNER_LOOPS = 16,
    PARTS_FOR_OUTER_LOOPS = 4
};

bool loop_is_worth_repeating(const Frame *frame, const LoopRun *run) {
    if (!(run->loop->moves_pointers || run->loop->has_side_exit) || frame->loop_depth > MAX_REPEATED_DEPTH)
        return false;
    if (!frame->function->is_relevant)
        return frame->function->releases || frame->event_order > run->first_order;
    if (!guards_have_spent(frame->guards, PARTS_FOR_ANY_LOOP)) return true;
    return frame->buffer_order > run->first_order &&
           !guards_have_spent(frame->guards,
                              frame->loop_depth > 1 ? PARTS_FOR_INNER_LOOPS : PARTS_FOR_OUTER_LOOPS);
}

LoopRun loop_start(Frame *frame, const Loop *loop) {
    frame->pass++;
    return (LoopRun){.loop = loop,
                     .entered = frame->waiting[loop->header],
                     .first_change = frame->changes->len,
                     .first_order = ++frame->order};
}

// The earliest change of each cell that the loop has written.
static GArray *changed_cells(const Frame *frame, const LoopRun *run) {
    GArray *cells = g_array_new(false, false, sizeof(Change));
    guards_spend(frame->guards, (frame->changes->len - run->first_change) / 4);
    for (guint i = run->first_change; i < frame->changes->len; i++) {
        const Change *change = &g_array_index(frame->changes, Change, i);
        if (!change->address->is_visited) g_array_append_val(cells, *change);
        change->address->is_visited = true;
    }
    for (guint i = 0; i < cells->len; i++) g_array_index(cells, Change, i).address->is_visited = false;
    return cells;
}

static Term *value_before(Frame *frame, const Change *change) {
    Term *before = value_single(value_on_path(frame, change->before));
    return before && before->kind == TERM_CONTENTS ? term_unary(&frame->terms, TERM_INITIAL, before->left)
                                                   : before;
}

static Term *new_counter(Frame *frame, Term *next, int64_t stride) {
    Term *counter = frame_fresh(frame, TERM_IS_COUNTER | (stride < 0 ? TERM_COUNTS_DOWN : 0));
    counter->number = stride;
    if (stride > 0) counter->left = next;
    if (stride < 0) counter->right = term_offset(&frame->terms, next, 1);
    if (next->kind == TERM_CONSTANT)
        frame->path =
            on_path(frame, stride > 0 ? term_compare(&frame->terms, IR_LESS_EQUAL, false, next, counter)
                                      : term_compare(&frame->terms, IR_LESS_EQUAL, false, counter, next));
    return counter;
}

static void widen(Frame *frame, const Change *change) {
    Term *before = value_before(frame, change), *after = value_single(memory_load(frame, change->address));
    if (!before || !after || before == after) return;
    int64_t stride;
    Term *widened = NULL;
    if (after->kind == TERM_ELEMENT && after->left == before && after->right->kind == TERM_CONSTANT)
        widened =
            term_element(&frame->terms, before, new_counter(frame, after->right, after->right->number), 1);
    else if (term_distance(after, before, &stride))
        widened = new_counter(frame, after, stride);
    // A count of calls that starts from an unknown does not come back to zero.
    if (widened && change->address->kind != TERM_FIELD && widened->kind == TERM_FRESH && widened->left)
        frame->path = unless(
            frame, frame->path,
            unless(frame, term_at_most(&frame->terms, widened, 0), term_at_most(&frame->terms, after, 0)));
    if (widened)
        memory_store(frame, &(Store){.address = change->address,
                                     .value = widened->alone,
                                     .guard = GUARD_ALWAYS,
                                     .is_computed = true});
}

// What an iteration steps in an object that it then releases is no counter of the loop's.
static bool is_stepped(const Term *address) {
    const Track *owner = address->root->track;
    return address->is_computed && !(owner && owner->released) &&
           !(address->kind == TERM_FIELD && ((const Field *)address->entity)->is_count);
}

static const Event *release_in(const LoopRun *run, const Track *track) {
    const Event *event = track->events;
    while (event && event->order > run->first_order && event->kind != EVENT_RELEASED) event = event->earlier;
    return event && event->order > run->first_order ? event : NULL;
}

static bool has_cell_of(const GArray *cells, const Field *field) {
    for (guint i = 0; i < cells->len; i++) {
        const Term *address = g_array_index(cells, Change, i).address;
        if (address->kind == TERM_FIELD && address->entity == field) return true;
    }
    return false;
}

// A node of a doubly linked list is unlinked through its neighbours, and one of those may be the list's head.
static void forget_links_to_released(Frame *frame, const LoopRun *run, const GArray *cells) {
    for (uint32_t i = 0, count = frame->tracks->len; i < count; i++) {
        const Track *node = frame_track_at(frame, i);
        Term *link = node->term->root->kind == TERM_INITIAL ? node->term->root->left : NULL;
        if (link && link->kind == TERM_FIELD && !link->cell && release_in(run, node) &&
            has_cell_of(cells, link->entity))
            memory_assign(frame, link->alone, frame_vague(frame, REASON_ALIASED)->alone, GUARD_ALWAYS);
    }
}

void loop_widen_counters(Frame *frame, LoopRun *run) {
    run->first_counter = frame->terms.count;
    g_autoptr(GArray) cells = changed_cells(frame, run);
    for (guint i = 0; i < cells->len; i++) {
        if (!is_stepped(g_array_index(cells, Change, i).address)) continue;
        widen(frame, &g_array_index(cells, Change, i));
        run->has_counter = true;
    }
    forget_links_to_released(frame, run, cells);
    run->second_order = ++frame->order;
    run->counters_end = frame->terms.count;
    run->second_paths = frame->path;
    run->older_incidents = frame->outcome->incidents;
}

static void disown_paths(Frame *frame, const LoopRun *run, Guard paths) {
    frame->doubtful = either(frame, frame->doubtful, paths);
    for (Incident *open = frame->outcome->incidents; open != run->older_incidents; open = open->next)
        if (open->paths && !unless(frame, open->paths, paths)) open->is_dropped = true;
}

bool loop_can_run_out(Frame *frame, const LoopRun *run) {
    Terms *terms = &frame->terms;
    for (uint32_t id = run->first_counter; id < run->counters_end; id++) {
        Term *counter = terms->all[id];
        if (counter->kind != TERM_FRESH || !term_has(counter, TERM_IS_COUNTER) || counter->number != 1)
            continue;
        Guard is_second = term_compare(terms, IR_EQUAL, false, counter, counter->left);
        if (!overlap(frame, frame->path, is_second)) {
            disown_paths(frame, run, unless(frame, run->second_paths, is_second));
            return false;
        }
        if (counter->right &&
            !overlap(frame, frame->path,
                     term_compare(terms, IR_EQUAL, false, term_offset(terms, counter, 1), counter->right)))
            return false;
    }
    return true;
}

static void forget_target(Frame *frame, const IrInstruction *store) {
    const IrFunction *ir = frame->function->ir;
    const IrExpr *target = store->kind == IR_ASSIGN ? &ir->exprs[store->target] : NULL;
    if (target && target->kind == IR_VARIABLE && ir->variables[target->left].is_number &&
        !ir->variables[target->left].is_temporary)
        memory_assign(frame, term_local(&frame->terms, target->left)->alone,
                      frame_vague(frame, REASON_LOOP)->alone, GUARD_ALWAYS);
}

static void give_up_arguments(Frame *frame, const IrInstruction *call) {
    const IrFunction *ir = frame->function->ir;
    for (uint32_t i = 0; call->kind == IR_CALL && i < call->argument_count; i++) {
        const IrExpr *expr = &ir->exprs[ir->arguments[call->first_argument + i].value];
        while (expr->kind >= IR_FIELD && expr->kind <= IR_LOAD) expr = &ir->exprs[expr->left];
        if (expr->kind == IR_VARIABLE)
            give_up_contents(frame, term_local(&frame->terms, expr->left), frame->path, on_loan(REASON_LOOP));
    }
}

// A block that no pass came to may still run in a later iteration.
static void allow_for_unrun(Frame *frame, const LoopRun *run, const Loop *loop, bool may_release) {
    const IrFunction *ir = frame->function->ir;
    for (const IrId *id = loop->blocks; id < loop->blocks + loop->block_count; id++) {
        const IrBlock *block = &ir->blocks[*id];
        if (frame->flow->loop_of[*id] != loop) {
            allow_for_unrun(frame, run, frame->flow->loop_of[*id], may_release);
            continue;
        }
        for (uint32_t i = 0; frame->ran_at[*id] < run->first_order && i < block->instruction_count; i++) {
            forget_target(frame, &ir->instructions[block->first_instruction + i]);
            if (may_release) give_up_arguments(frame, &ir->instructions[block->first_instruction + i]);
        }
    }
}

// A standard container that the loop has added buffers to has at least as many as were seen to go in.
static const Value *with_least_size(Frame *frame, const LoopRun *run, const Term *address, const Term *size,
                                    Term *unknown) {
    const Term *counter = size && size->kind == TERM_SUM ? size->left : NULL;
    if (!counter || address->kind != TERM_FIELD || !field_is_storage(address->entity) ||
        frame->buffer_order < run->first_order || !term_has(counter, TERM_IS_COUNTER) || !counter->left ||
        counter->left->kind != TERM_CONSTANT)
        return unknown->alone;
    int64_t least = counter->left->number + size->number;
    Guard is_least = term_at_most(&frame->terms, unknown, least);
    ValueBuilder builder;
    value_start(&builder);
    value_add(frame, &builder, is_least, term_constant(&frame->terms, least));
    value_add(frame, &builder, guard_not(frame->guards, is_least), unknown);
    return value_finish(frame, &builder);
}

void loop_forget_counters(Frame *frame, const LoopRun *run) {
    allow_for_unrun(frame, run, run->loop, !run->second_order && frame->function->releases);
    g_autoptr(GArray) cells = changed_cells(frame, run);
    for (guint i = 0; i < cells->len; i++) {
        const Change *change = &g_array_index(cells, Change, i);
        if (!is_stepped(change->address)) continue;
        const Value *now = memory_load(frame, change->address);
        Term *only = value_single(now);
        if (value_has_object(now) || (only && only == value_before(frame, change))) continue;
        Term *unknown = frame_vague(frame, REASON_LOOP);
        if (only && only->kind == TERM_ELEMENT) unknown = term_element(&frame->terms, only->left, unknown, 1);
        memory_store(frame, &(Store){.address = change->address,
                                     .value = with_least_size(frame, run, change->address, only, unknown),
                                     .guard = GUARD_ALWAYS,
                                     .is_computed = true});
    }
}

static void give_up_array(Frame *frame, Term *address) {
    Term *array = address;
    while (array != array->root && array->kind != TERM_DECAY) array = array->left;
    if (array->kind == TERM_LOCAL || array->kind == TERM_GLOBAL) return;
    give_up_contents(frame, term_block(&frame->terms, array), frame->path, on_loan(REASON_LOOP));
}

// The loop released it or gave it away, even if that was nothing new.
static bool is_parted_with(const LoopRun *run, const Track *track) {
    for (const Event *event = track->events; event && event->order > run->first_order; event = event->earlier)
        if (event->kind == EVENT_RELEASED || event->kind == EVENT_LENT) return true;
    return track->gone_order > run->first_order;
}

// What the first pass did to an element, the others may do to the rest of its array.
void loop_skip_iterations(Frame *frame, const LoopRun *run) {
    if (MAX(frame->event_order, frame->buffer_order) < run->first_order) return;
    for (uint32_t i = 0, count = frame->tracks->len; i < count; i++) {
        const Track *track = frame_track_at(frame, i);
        if (track->order > run->first_order || !is_parted_with(run, track)) continue;
        if (track->term->kind == TERM_INITIAL) give_up_array(frame, track->term->left);
        for (const Event *event = track->events; track_is_object(track) && event; event = event->earlier)
            if (event->kind == EVENT_STORED) give_up_array(frame, event->address);
    }
}

// It was read from a list's link, or is the address of one. A list that owns its nodes is followed as a
// whole.
static bool is_cursor(const Value *value) {
    EACH_CHOICE(choice, value) {
        Term *link = choice->term->kind == TERM_INITIAL ? choice->term->left : choice->term;
        if (link->kind == TERM_FIELD && ((const Field *)link->entity)->place.is_link &&
            !enclosure_of(link).array)
            return true;
    }
    return false;
}

void loop_cut_short(Frame *frame, const LoopRun *run, Guard unwilling) {
    // A loop that changes nothing waits for another thread or for the device.
    if (!unwilling || frame->changes->len == run->first_change) return;
    frame->doubtful = either(frame, frame->doubtful, unwilling);
    bool releases = false;
    EACH_TRACK(track, frame) releases |= release_in(run, track) != NULL;
    g_autoptr(GArray) cells = changed_cells(frame, run);
    for (guint i = 0; i < cells->len; i++) {
        Term *address = g_array_index(cells, Change, i).address;
        // The rest of a list that the loop was walking would have been released too, or walked to its end.
        if (releases)
            give_up_value(frame, memory_load(frame, address), unwilling, because(REASON_LOOP));
        else if (address->kind == TERM_LOCAL && is_cursor(memory_load(frame, address)))
            memory_assign(frame, address->alone, frame_vague(frame, REASON_LOOP)->alone, unwilling);
    }
}

static bool is_put_in_memory(const LoopRun *run, const Track *track) {
    for (const Event *event = track->events; event && event->order > run->first_order; event = event->earlier)
        if (event->kind == EVENT_STORED && event->address->root->kind != TERM_LOCAL) return true;
    return false;
}

// How often a loop runs is often not known, so what it releases or gives away is not lost by its running
// less. What it does only after a failure is not counted on.
void loop_finish(Frame *frame, const LoopRun *run) {
    Guard left = run->loop->exit == IR_NONE ? GUARD_NEVER : frame->waiting[run->loop->exit];
    bool is_exact = run->second_order && !run->has_counter;
    if (run->repeats && left && run->loop->moves_pointers && !is_exact) {
        left = both(frame, left, run->entered);
        EACH_TRACK(track, frame) {
            if (track->order > run->first_order) continue;
            bool is_released = release_in(run, track) && overlap(frame, track->released, run->repeats);
            if (is_released)
                give_up(frame, track->term, unless(frame, left, track->released), because(REASON_LOOP));
            else if (track->gone_order > run->first_order &&
                     frame_successes(frame, both(frame, track->gone, run->repeats)))
                give_up(frame, track->term, left, track->kept ? because(REASON_LOOP) : on_loan(REASON_LOOP));
            else if (track_is_buffer(track) && is_put_in_memory(run, track))
                give_up(frame, track->term, unless(frame, left, run->repeats), because(REASON_LOOP));
        }
    }
    if (!frame->loop_depth) g_array_set_size(frame->changes, 0);
}

Track *loop_first_twin(const Frame *frame, const LoopRun *run, const Track *second) {
    EACH_TRACK(track, frame) {
        if (track->order > run->first_order && track->order < run->second_order &&
            track_same_site(track, second))
            return track;
    }
    return NULL;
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
        if (is_rare || may_be_skipped) give_up(frame, track->term, awaits, because(REASON_LOOP));
    }
}

void loop_end_iteration(Frame *frame, const LoopRun *run) {
    bool has_new_buffer = false;
    EACH_TRACK(track, frame) {
        if (!track_is_object(track) || track->order < run->first_order) continue;
        has_new_buffer |= track_is_buffer(track) || track->is_gpu_copy || track->is_copied;
        if (track_is_buffer(track) && track->order < run->second_order)
            await_later_release(frame, run, track);
    }
    doors_flush(frame);
    if (has_new_buffer) holders_find(frame, GUARD_ALWAYS);
    RAISE(frame, on_iteration_end, &(Ending){frame->path, GUARD_ALWAYS, run});
}

static bool is_only_in_variables(const Track *track) {
    for (const Holder *holder = track->holders; holder; holder = holder->next)
        if (holder->address->kind != TERM_LOCAL) return false;
    return track->holders != NULL;
}

bool loop_needs_third_pass(const Frame *frame, const LoopRun *run) {
    EACH_TRACK(first, frame) {
        if (!track_is_buffer(first) || first->order < run->first_order || first->order > run->second_order ||
            first->is_judged)
            continue;
        Guard live =
            unless(frame, on_path(frame, first->acquired), either(frame, first->released, first->gone));
        const Event *moved = live && is_only_in_variables(first)
                                 ? frame_last_event(frame, first, EVENT_OVERWRITTEN, live)
                                 : NULL;
        if (moved && moved->order > run->second_order && value_has_object(moved->replacement)) return true;
    }
    return false;
}
