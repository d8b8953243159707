// A callee stores a move's result in its own parameter, so each call of it drops the copy.
#include "engine/checks/checks.h"
#include "engine/state/outcome.h"
#include "engine/summary/binding.h"

static void on_summary(Frame *frame, G_GNUC_UNUSED Saver *saver, Summary *summary) {
    for (const Incident *open = frame->outcome->incidents; open; open = open->next) {
        if (!open->needs_no_caller) continue;
        DroppedMove move = {open->buffers[0], open->name, open->source, open->stored};
        summary->dropped_move = arena_copy(frame->results, &move, sizeof move);
    }
}

static void on_return_from_call(Frame *frame, Binding *call) {
    const DroppedMove *move = call->summary->dropped_move;
    if (!move) return;
    for (const Incident *other = frame->outcome->incidents; other; other = other->next)
        if (other->moved && other->moved->instruction == frame->now.instruction) return;
    Buffer buffer = move->buffer;
    buffer.acquired = step_keep(frame->results, frame_step(frame, buffer.acquired));
    Incident *incident = incident_open(frame, INCIDENT_LOST, NULL, move->name);
    incident->buffers = arena_copy(frame->results, &buffer, sizeof buffer);
    incident->buffer_count = 1;
    incident->is_move_result = true;
    incident->moved = buffer.acquired;
    incident->stored = move->stored;
    incident->source = move->source;
    if (frame->loop) incident->loop = frame_location(frame, frame->loop->span);
}

static void on_program_end(G_GNUC_UNUSED const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->needs_no_caller && open->function->outcome->has_caller) open->is_dropped = true;
    }
}

const Subscriber CHECK_DROPPED_MOVE = {
    .on_return_from_call = on_return_from_call, .on_summary = on_summary, .on_program_end = on_program_end};
