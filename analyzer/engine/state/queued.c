// CUDA's ordering promises, applied to each piece of queued work.
#include "engine/state/queued.h"

#include <string.h>

static void add(const Frame *frame, Ordering *to, Ordering from, Answer answer) {
    if (answer != ANSWER_NO) to->may = either(frame, to->may, from.may);
    if (answer == ANSWER_YES) to->sure = either(frame, to->sure, from.sure);
}

static Ordering within(const Frame *frame, Ordering ordering, Guard guard) {
    return (Ordering){both(frame, ordering.may, guard), both(frame, ordering.sure, guard)};
}

static Ordering marked(const Frame *frame, const Queued *work, const Party *party, bool is_event,
                       Answer (*relation)(const Party *, const Party *)) {
    Ordering after = {0};
    for (const Mark *mark = work->marks; mark < work->marks + work->mark_count; mark++)
        if (mark->is_event == is_event) add(frame, &after, mark->after, relation(mark->party, party));
    return after;
}

Ordering queued_precedes(const Frame *frame, const Queued *work, const Party *stream) {
    Ordering after = work->done;
    if (!stream) return after;
    add(frame, &after, marked(frame, work, stream, false, party_is_same), ANSWER_YES);
    add(frame, &after, marked(frame, work, stream, false, party_is_tied), ANSWER_YES);
    return after;
}

// Work that too many things wait for is taken to be done.
static void mark(const Frame *frame, Queued *work, const Party *party, bool is_event, Ordering after,
                 Guard replaced) {
    Mark *found = work->marks, *end = work->marks + work->mark_count;
    while (found < end && (found->party != party || found->is_event != is_event)) found++;
    if (found == end && !after.may) return;
    if (found == work->marks + MAX_MARKS) {
        add(frame, &work->done, after, ANSWER_MAYBE);
        return;
    }
    if (found == end) work->marks[work->mark_count++] = (Mark){party, is_event, {0}};
    found->after = within(frame, found->after, guard_not(frame->guards, replaced));
    add(frame, &found->after, after, ANSWER_YES);
}

static bool is_inside(const Loop *inner, const Loop *outer) {
    while (inner && inner != outer) inner = inner->parent;
    return inner == outer;
}

// How often a loop runs is seldom known, so one that waits for earlier work is taken to run.
static bool is_loose(const Queued *work, const StreamOp *op) {
    return op->is_loose || (op->loop && op_orders(op->kind) && !is_inside(work->op.loop, op->loop));
}

static void join_group(const Frame *frame, const Queue *queue, Queued *work, Guard guard) {
    Ordering after = {0};
    for (uint32_t i = 0; i < queue->group_count; i++)
        add(frame, &after, queued_precedes(frame, work, queue->group[i]), ANSWER_YES);
    for (uint32_t i = 0; i < queue->group_count; i++)
        mark(frame, work, queue->group[i], false, within(frame, after, guard), GUARD_NEVER);
    if (queue->group_count == MAX_GROUP_STREAMS)
        add(frame, &work->done, within(frame, after, guard), ANSWER_MAYBE);
}

static void order_work(const Frame *frame, const Queue *queue, Queued *work, const StreamOp *op) {
    Guard guard = is_loose(work, op) ? GUARD_ALWAYS : op->guard;
    if (op->stream) {
        Ordering tied = marked(frame, work, op->stream, false, party_is_tied);
        mark(frame, work, op->stream, false, within(frame, tied, guard), GUARD_NEVER);
    }
    Ordering seen = {0};
    switch (op->kind) {
    case OP_FREE_NOW:
    case OP_UNPIN:
        // Nothing is promised for other buffers, but programs do rely on it.
        if (!op->subject || !op->subject->traits.is_ordered) seen = (Ordering){GUARD_ALWAYS, GUARD_ALWAYS};
        break;
    case OP_FINISH_ALL: seen = (Ordering){GUARD_ALWAYS, GUARD_ALWAYS}; break;
    case OP_FINISH: seen = queued_precedes(frame, work, op->stream); break;
    case OP_FINISH_EVENT: seen = marked(frame, work, op->subject, true, party_is_same); break;
    case OP_RECORD:
        mark(frame, work, op->subject, true, within(frame, queued_precedes(frame, work, op->stream), guard),
             is_loose(work, op) ? GUARD_NEVER : guard);
        break;
    case OP_AWAIT:
        mark(frame, work, op->stream, false,
             within(frame, marked(frame, work, op->subject, true, party_is_same), guard), GUARD_NEVER);
        break;
    case OP_END_GROUP: join_group(frame, queue, work, guard); break;
    default: break;
    }
    add(frame, &work->done, within(frame, seen, guard), ANSWER_YES);
}

static void note_group(Queue *queue, const StreamOp *op) {
    if (op->kind == OP_BEGIN_GROUP && !queue->group_depth++) queue->group_count = 0;
    if (op->kind == OP_END_GROUP && queue->group_depth) queue->group_depth--;
    if (op->kind != OP_WORK || !queue->group_depth) return;
    for (uint32_t i = 0; i < queue->group_count; i++)
        if (queue->group[i] == op->stream) return;
    if (queue->group_count < MAX_GROUP_STREAMS) queue->group[queue->group_count++] = op->stream;
}

void queue_order(const Frame *frame, Queue *queue, const StreamOp *op) {
    note_group(queue, op);
    if (op->kind == OP_BEGIN_CAPTURE) queue->capturing = either(frame, queue->capturing, op->guard);
    if (op->kind == OP_END_CAPTURE) queue->capturing = unless(frame, queue->capturing, op->guard);
    EACH_QUEUED(work, queue) order_work(frame, queue, work, op);
}

static void drop_finished(const Frame *frame, Queue *queue) {
    uint32_t count = 0;
    EACH_QUEUED(work, queue) {
        if (!unless(frame, either(frame, work->op.guard, work->returned), work->done.sure)) continue;
        if (work != &queue->items[count]) queue->items[count] = *work;
        count++;
    }
    queue->count = count;
}

// Whatever comes after new work also comes after the older work on its stream, so that need not be kept.
static void enqueue(const Frame *frame, Queue *queue, const StreamOp *op) {
    Guard guard = unless(frame, op->guard, queue->capturing);
    EACH_QUEUED(work, queue) {
        if (work->op.kind == OP_WORK && work->op.subject == op->subject && work->op.stream == op->stream)
            work->op.guard = unless(frame, work->op.guard, guard);
    }
    drop_finished(frame, queue);
    if (queue->count == MAX_QUEUED) memmove(queue->items, queue->items + 1, --queue->count * sizeof(Queued));
    Queued *work = &queue->items[queue->count++];
    *work =
        (Queued){.op = *op, .marks = {{op->stream, false, {GUARD_ALWAYS, GUARD_ALWAYS}}}, .mark_count = 1};
    work->op.guard = guard;
}

static void end_buffer(const Frame *frame, Queue *queue, const StreamOp *op) {
    EACH_QUEUED(work, queue) {
        Guard ended = work->op.subject == op->subject ? both(frame, work->op.guard, op->guard) : GUARD_NEVER;
        if (op->kind != OP_GIVE) work->op.guard = unless(frame, work->op.guard, ended);
        if (!ended || op->kind != OP_GIVE) continue;
        work->pool = op->other;
        work->returned = either(frame, work->returned, ended);
        work->returned_at = op->step;
        work->returned_order = op->order;
    }
}

void queue_apply(const Frame *frame, Queue *queue, const StreamOp *op) {
    queue_order(frame, queue, op);
    if (!op->subject) return;
    if (op->kind == OP_ALLOCATE) op->subject->traits.is_ordered = true;
    if (op->kind == OP_TAKE) {
        op->subject->taken_order = op->order;
        op->subject->pool = op->other;
    }
    if (op->kind >= OP_WORK && op->kind <= OP_ALLOCATE) enqueue(frame, queue, op);
    if ((op->kind >= OP_FREE && op->kind <= OP_FREE_DATA) || op->kind == OP_GIVE)
        end_buffer(frame, queue, op);
}
