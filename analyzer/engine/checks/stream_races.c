// A buffer is released, reused or used while nothing orders that after the work that is queued for it.
#include "engine/checks/checks.h"
#include "engine/checks/race.h"
#include "engine/execute/loops.h"
#include "engine/state/outcome.h"
#include "model/queueing.h"

// A call that takes no stream does its work on pinned memory before it returns.
static bool is_by_blocking_call(const Queued *work) {
    const Step *api = step_innermost(&work->op.step);
    const Model *model = call_model(api->function, api->instruction);
    return model && model->queueing && model->queueing->stream.argument == MODEL_NOWHERE &&
           model->queueing->handle.argument == MODEL_NOWHERE;
}

// Which work a release has to come after.
static bool must_precede(const Queued *work, const StreamOp *release) {
    if (release->kind == OP_FREE_DATA) return work->op.kind == OP_CALLBACK;
    // Stream-ordered memory is never pinned, so that is the wrong call, and reported as such.
    if (release->kind == OP_UNPIN) return !release->subject->traits.is_ordered && !is_by_blocking_call(work);
    // A plain release of stream-ordered memory asks only that its accesses be complete.
    return release->kind != OP_FREE_NOW ||
           (release->subject->traits.is_ordered && work->op.kind != OP_ALLOCATE);
}

static void check_own_work(Frame *frame, const StreamOp *op, IncidentKind kind) {
    EACH_QUEUED(work, &frame->streams->queue) {
        bool is_hazard =
            kind == INCIDENT_RELEASE_RACE ? must_precede(work, op) : work->op.kind == OP_ALLOCATE;
        if (work->op.subject == op->subject && is_hazard)
            race_judge(frame, &(Hazard){kind, work, work->op.guard, op->guard, op->stream, op->step, NULL});
    }
}

// A modelled pool may hand out any block that went back to it. Of another, the very block is followed.
static bool may_be_same_block(const Queued *work, const Party *block) {
    const Family *family = party_family(work->op.subject);
    if (!family || family->is_quiet) return false;
    return family->is_reused ? family == party_family(block) && work->pool == block->pool
                             : work->op.subject == block;
}

static void check_reuse(Frame *frame, Queue *queue, const StreamOp *use, uint32_t taken_order) {
    EACH_QUEUED(work, queue) {
        if (!work->returned || work->returned_order > taken_order) continue;
        if (!may_be_same_block(work, use->subject)) continue;
        race_judge(frame, &(Hazard){INCIDENT_RELEASE_RACE, work, work->returned, use->guard, use->stream,
                                    work->returned_at, step_keep(frame->results, use->step)});
    }
}

static bool is_use(const StreamOp *op) {
    return op->subject && (op->kind == OP_WORK || op->kind == OP_TOUCH);
}

static void on_stream(Frame *frame, const StreamOp *op) {
    if (!op->subject) return;
    if (op->kind >= OP_FREE && op->kind <= OP_FREE_DATA) check_own_work(frame, op, INCIDENT_RELEASE_RACE);
    if (op->kind == OP_WORK) check_own_work(frame, op, INCIDENT_ALLOCATION_RACE);
    if (is_use(op) && op->subject->taken_order)
        check_reuse(frame, &frame->streams->queue, op, op->subject->taken_order);
}

static bool is_from_modelled_pool(const Party *block) {
    return party_family(block) && party_family(block)->is_reused;
}

// What went back to a pool in this iteration is taken in the next, which does what this one did.
static void on_iteration_end(Frame *frame, const Ending *ending) {
    const Streams *streams = frame->streams;
    bool has_returned = false;
    for (uint32_t i = 0; streams && i < streams->queue.count; i++)
        has_returned |= streams->queue.items[i].returned != GUARD_NEVER;
    if (!has_returned) return;
    g_autofree Queue *queue = g_memdup2(&streams->queue, sizeof *queue);
    Guard paths = streams_successes(frame, ending->paths);
    for (uint32_t i = 0; i < streams->log_count; i++) {
        StreamOp op = streams->log[i];
        if (op.order && op.order < ending->run->second_order) continue;
        op.guard = both(frame, op.guard, paths);
        op.is_loose = true;
        if (is_use(&op) && op.subject->taken_order > ending->run->second_order &&
            is_from_modelled_pool(op.subject))
            check_reuse(frame, queue, &op, UINT32_MAX);
        queue_order(frame, queue, &op);
    }
}

// A call has judged what its callee could not.
static void on_program_end(const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->race && open->race->is_callers_choice && open->function->outcome->has_caller)
            open->is_dropped = true;
    }
    EACH_FUNCTION(function, program) {
        if (!function->outcome || !function->outcome->has_caller) continue;
        for (Site *site = function->outcome->sites; site; site = site->next)
            if (site->entry.reason == REASON_UNKNOWN_STREAM) site->entry.reason = REASON_NONE;
    }
}

const Subscriber CHECK_STREAM_RACES = {
    .on_stream = on_stream, .on_iteration_end = on_iteration_end, .on_program_end = on_program_end};
