// Opens cases, and fills in what all kinds of them share.
#include "engine/outcome.h"

#include "engine/spell.h"

enum { MAX_DECISIONS = 6, MAX_BRANCHES_TRIED = 400, MAX_STEPS_FOR_DECISIONS = 20000 };

Location frame_location(const Frame *frame, IrSpan span) {
    return ir_location(frame->function->unit->ir, span);
}

const Accumulation *track_undrained(const Frame *frame, const Track *buffer) {
    const Accumulation *accumulation = buffer->lineage.accumulation;
    EACH_TRACK(track, frame) {
        const Accumulation *other = accumulation ? track->lineage.accumulation : NULL;
        if (!other || other->step->instruction != accumulation->step->instruction) continue;
        if (overlap(frame, track->contained,
                    track == buffer ? either(frame, track->released, track->gone) : track->released))
            return NULL;
    }
    return accumulation;
}

Buffer track_describe(Frame *frame, const Track *track, const char *name) {
    Buffer buffer = {.name = name};
    if (!track_is_object(track)) return buffer;
    buffer.family = track->lineage.family;
    buffer.acquired = step_keep(frame->program->arena, track->acquired_at);
    if (!track->size) return buffer;
    if (track->size->kind == TERM_CONSTANT)
        buffer.bytes = (uint64_t)MAX(track->size->number, 0);
    else
        buffer.size = spell_number(frame, track->size);
    if (!track->acquired_at.inner || !buffer.size) buffer.size_at = track->lineage.size_at;
    return buffer;
}

Case *outcome_open_case(Frame *frame, IncidentKind kind, const Track *track, const char *name) {
    Arena *arena = frame->program->arena;
    Case *open = ARENA_NEW(arena, Case);
    *open = (Case){
        .incident = {.kind = kind, .name = name}, .function = frame->function, .next = frame->outcome->cases};
    if (track) {
        Buffer buffer = track_describe(frame, track, name);
        open->incident.buffers = arena_copy(arena, &buffer, sizeof buffer);
        open->incident.buffer_count = 1;
        open->incident.lasting_use =
            track->lineage.lasting_use ? track->lineage.lasting_use : track->lineage.lent_at;
        if (track->loop) open->incident.loop = frame_location(frame, track->loop->span);
    }
    return frame->outcome->cases = open;
}

void case_add_decisions(Frame *frame, Case *open, Guard bad, Guard good, uint32_t since) {
    Decision decisions[MAX_DECISIONS];
    uint32_t count = 0, tried = 0;
    open->paths = bad;
    uint64_t limit = guards_spent(frame->guards) + MAX_STEPS_FOR_DECISIONS;
    for (guint i = 0; i < frame->branches->len && count < MAX_DECISIONS && tried < MAX_BRANCHES_TRIED; i++) {
        const Branch *branch = &g_array_index(frame->branches, Branch, i);
        if (branch->order < since || branch->block->exit != IR_BRANCH || !branch->block->span.line) continue;
        if (guards_spent(frame->guards) > limit) break;
        tried++;
        bool then = overlap(frame, bad, branch->then), otherwise = overlap(frame, bad, branch->otherwise);
        if (then == otherwise || !overlap(frame, good, then ? branch->otherwise : branch->then)) continue;
        decisions[count++] = (Decision){frame_location(frame, branch->block->span), then};
        bad = both(frame, bad, then ? branch->then : branch->otherwise);
    }
    open->incident.decisions = arena_copy(frame->program->arena, decisions, count * sizeof *decisions);
    open->incident.decision_count = count;
}
