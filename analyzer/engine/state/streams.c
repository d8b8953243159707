// Performs stream operations, and logs those that a caller may need.
#include "engine/state/streams.h"

#include "engine/state/events.h"
#include "engine/state/value.h"

#include <string.h>

// Of a log that overflows, this many operations stay at each end.
enum { KEPT_AT_EACH_END = MAX_LOGGED / 3, MAX_CALLERS_BUFFERS = 40 };
// Ordering is no longer followed once this part of the budget is spent, or on a path with more tests.
enum { BUDGET_PARTS = 2, MAX_PATH_NODES = 64 };

Streams *streams_of(Frame *frame) {
    if (!frame->streams && frame->program->streams) frame->streams = ARENA_NEW(frame->arena, Streams);
    return frame->streams;
}

Party *streams_party(Frame *frame, Term *term) {
    return parties_find(frame, &streams_of(frame)->parties, term);
}

// A handle that was made here and never given a stream uses the legacy one.
static bool is_empty_slot(const Term *term) {
    if (term->kind != TERM_INITIAL || !term_is_loan(term->left)) return false;
    const Track *handle = term->left->left->track;
    return track_is_object(handle) && !handle->gone && !handle->acquired_at.inner;
}

Party *streams_stream(Frame *frame, Term *term) {
    bool is_per_thread = frame->function->unit->has_per_thread_stream;
    if (term_is_null(term))
        term = term_constant(&frame->terms, is_per_thread ? PER_THREAD_STREAM : LEGACY_STREAM);
    if (is_empty_slot(term)) term = term_constant(&frame->terms, LEGACY_STREAM);
    return streams_party(frame, term->kind == TERM_VIEW ? term->left : term);
}

const Value *streams_in_slot(Frame *frame, const Value *contents) {
    ValueBuilder builder;
    value_start(&builder);
    EACH_CHOICE(stream, contents)
    value_add(frame, &builder, stream->guard,
              term_is_null(stream->term) ? frame_fresh(frame, 0) : stream->term);
    return value_finish(frame, &builder);
}

Party *streams_buffer(Frame *frame, Term *pointer) {
    Term *root = pointer->root;
    bool can_matter = root->kind == TERM_OBJECT || root->kind == TERM_LOCAL || root->kind == TERM_GLOBAL ||
                      (term_is_provided(root) && !term_has(root, TERM_IS_NUMBER));
    return can_matter ? streams_party(frame, root) : NULL;
}

static bool is_status(const void *terms, uint32_t symbol) {
    return term_has(((const Terms *)terms)->all[symbol], TERM_IS_STATUS);
}

Guard streams_successes(Frame *frame, Guard guard) {
    Streams *streams = streams_of(frame);
    if (guard != streams->path) {
        streams->path = guard;
        streams->successes =
            guard_forget(frame->guards, frame_successes(frame, guard), is_status, &frame->terms);
    }
    return streams->successes;
}

// What is left out may have ordered anything.
static void cut_log(Streams *streams) {
    StreamOp *gap = &streams->log[KEPT_AT_EACH_END];
    *gap = (StreamOp){.kind = OP_FINISH_ALL, .guard = GUARD_ALWAYS};
    memmove(gap + 1, &streams->log[MAX_LOGGED - KEPT_AT_EACH_END], KEPT_AT_EACH_END * sizeof *gap);
    streams->log_count = (2 * KEPT_AT_EACH_END) + 1;
}

// Among the latest pieces of work on one stream, order does not matter.
static bool merge_into_log(Frame *frame, const StreamOp *op) {
    Streams *streams = frame->streams;
    for (uint32_t i = streams->log_count; i-- > 0;) {
        StreamOp *earlier = &streams->log[i];
        if (earlier->kind != op->kind || earlier->stream != op->stream || earlier->loop != op->loop)
            return false;
        if (op->kind == OP_WORK && !op->subject && !unless(frame, op->guard, earlier->guard)) return true;
        if (earlier->subject != op->subject || earlier->other != op->other ||
            earlier->is_source != op->is_source)
            continue;
        earlier->guard = either(frame, earlier->guard, op->guard);
        return true;
    }
    return false;
}

static void log_op(Frame *frame, StreamOp op) {
    Streams *streams = frame->streams;
    bool is_on_callers = op.kind == OP_WORK && op.subject && term_is_provided(op.subject->term);
    if (is_on_callers && streams->callers_buffers == MAX_CALLERS_BUFFERS) op.subject = op.other = NULL;
    if (op.kind == OP_FREE_DATA) return;
    bool can_merge = op.kind == OP_WORK || op.kind == OP_FINISH_ALL || op.kind == OP_TOUCH;
    if (can_merge && merge_into_log(frame, &op)) return;
    streams->callers_buffers += is_on_callers && op.subject;
    if (streams->log_count == MAX_LOGGED) cut_log(streams);
    streams->log[streams->log_count++] = op;
}

static bool is_pageable(const Party *party) { return party && party->traits.is_pageable; }

// Returns false for an operation that does nothing.
static bool simplify(const Frame *frame, StreamOp *op) {
    // A copy with pageable memory may or may not wait, so it is no race. Programs do rely on one into it to
    // wait.
    if (op->kind == OP_WORK && op->other && is_pageable(op->is_source ? op->other : op->subject))
        *op = (StreamOp){.kind = OP_FINISH, .guard = op->guard, .stream = op->stream};
    if (op->kind == OP_WORK && (is_pageable(op->subject) || is_pageable(op->other)))
        op->subject = op->other = NULL;
    bool may_be_ordered = op->subject && frame->program->streams->has_ordered_memory &&
                          (op->subject->traits.is_ordered || term_is_provided(op->subject->term));
    if (op->kind == OP_FREE_NOW && !may_be_ordered)
        *op = (StreamOp){.kind = OP_FINISH_ALL, .guard = op->guard};
    return op->kind < OP_TAKE || op->subject;
}

static void perform_on(Frame *frame, StreamOp op, Guard paths) {
    Streams *streams = frame->streams;
    op.guard = guards_have_spent(frame->guards, BUDGET_PARTS) ? GUARD_NEVER : streams_successes(frame, paths);
    if (guards_have_spent(frame->guards, BUDGET_PARTS) ||
        guard_size(frame->guards, op.guard, MAX_PATH_NODES) == MAX_PATH_NODES) {
        streams->queue.count = 0;
        op = (StreamOp){.kind = OP_FINISH_ALL, .guard = GUARD_ALWAYS};
    }
    if (!op.guard || !simplify(frame, &op)) return;
    op.step = frame_step(frame, op.step.inner);
    op.loop = frame->loop;
    op.order = ++frame->order;
    streams->has_taken |= op.kind == OP_TAKE;
    RAISE(frame, on_stream, &op);
    queue_apply(frame, &streams->queue, &op);
    log_op(frame, op);
}

void streams_perform(Frame *frame, StreamOp op) {
    if (streams_of(frame)) perform_on(frame, op, on_path(frame, op.guard));
}

void streams_note_unknown_code(Frame *frame) {
    streams_perform(frame, (StreamOp){.kind = OP_FINISH_ALL, .guard = GUARD_ALWAYS});
}

static void note(Frame *frame, OpKind kind, Term *buffer, Guard guard, const Step *inner) {
    Streams *streams = streams_of(frame);
    if (!streams || !frame->now.instruction) return;
    StreamOp op = {
        .kind = kind, .guard = guard, .subject = streams_party(frame, buffer), .step.inner = inner};
    if (!inner)
        perform_on(frame, op, guard);
    else if (streams->deferred_count < MAX_DEFERRED)
        streams->deferred[streams->deferred_count++] = op;
}

void streams_flush(Frame *frame) {
    Streams *streams = frame->streams;
    if (!streams) return;
    for (uint32_t i = 0; i < streams->deferred_count; i++)
        perform_on(frame, streams->deferred[i], streams->deferred[i].guard);
    streams->deferred_count = 0;
}

// The host's own calls report no status.
static bool is_by_host(const Step *use) {
    const Model *model = call_model(use->function, use->instruction);
    return use->instruction->kind == IR_ASSIGN || (model && model->result != RESULT_STATUS);
}

void streams_note_use(Frame *frame, Term *buffer, Guard guard, const Step *inner) {
    if (!frame->streams->has_taken || !frame->now.instruction || !streams_party(frame, buffer)->taken_order)
        return;
    Step use = {frame->function, frame->now.instruction, inner};
    if (is_by_host(step_innermost(&use))) note(frame, OP_TOUCH, buffer, on_path(frame, guard), inner);
}

void streams_note_release(Frame *frame, Term *pointer, const Family *family, Guard guard, const Step *inner) {
    if (family->is_quiet && frame->streams && frame->streams->queue.count)
        note(frame, OP_FREE_DATA, pointer, guard, inner);
}
