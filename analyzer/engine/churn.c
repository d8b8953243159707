// Finds buffers that are acquired and released at the same size, and pools that are trimmed, time after time.
#include "engine/churn.h"

#include "engine/outcome.h"
#include "engine/spell.h"

static bool always_happens(const Frame *frame, Guard guard) {
    return !frame_successes(frame, unless(frame, frame->path, guard)) && overlap(frame, guard, frame->path);
}

static bool is_on_record(const Frame *frame, IncidentKind kind, const IrInstruction *instruction) {
    for (const Case *other = frame->outcome->cases; other; other = other->next)
        if (other->incident.kind == kind && other->incident.at->instruction == instruction) return true;
    return false;
}

static bool is_scratch(const Frame *frame, const Track *track) {
    const Family *family = track->lineage.family;
    return family->is_memory && !family->is_pooled && track->size && always_happens(frame, track->released);
}

static Scratch describe(Frame *frame, const Track *track) {
    const Event *release = frame_last_event(frame, track, EVENT_RELEASED, GUARD_ALWAYS);
    return (Scratch){track_describe(frame, track, spell_pointer(frame, track->term)),
                     step_keep(frame->program->arena, release->step)};
}

static void open_churn(Frame *frame, const LoopRun *run, const Scratch *scratch) {
    if (is_on_record(frame, INCIDENT_CHURN, scratch->buffer.acquired->instruction)) return;
    Incident *incident = &outcome_open_case(frame, INCIDENT_CHURN, NULL, scratch->buffer.name)->incident;
    incident->buffers = arena_copy(frame->program->arena, &scratch->buffer, sizeof(Buffer));
    incident->buffer_count = 1;
    incident->at = scratch->buffer.acquired;
    incident->released = scratch->released;
    incident->loop = frame_location(frame, run->loop->span);
}

void churn_judge_buffer(Frame *frame, const LoopRun *run, const Track *first, const Track *second) {
    if (first->size != second->size || !is_scratch(frame, second)) return;
    Scratch scratch = describe(frame, second);
    open_churn(frame, run, &scratch);
}

static void note_trim(Frame *frame, const LoopRun *run) {
    if (frame->trim_order < run->second_order || !always_happens(frame, frame->trimmed_on)) return;
    Incident *incident = &outcome_open_case(frame, INCIDENT_TRIM, NULL, NULL)->incident;
    incident->at = step_keep(frame->program->arena, frame->trimmed);
    incident->loop = frame_location(frame, run->loop->span);
    frame->trimmed_on = GUARD_NEVER;
}

static bool was_same_in_first_pass(const Frame *frame, const LoopRun *run, guint index) {
    const ScratchCall *calls = (const ScratchCall *)frame->scratch_calls->data;
    for (guint i = index; i > 0 && calls[i - 1].order > run->first_order; i--)
        if (calls[i - 1].order < run->second_order && calls[i - 1].scratch == calls[index].scratch &&
            calls[i - 1].size == calls[index].size)
            return true;
    return false;
}

void churn_judge_calls(Frame *frame, const LoopRun *run) {
    note_trim(frame, run);
    const ScratchCall *calls = (const ScratchCall *)frame->scratch_calls->data;
    for (guint i = frame->scratch_calls->len; i > 0 && calls[i - 1].order > run->second_order; i--)
        if (was_same_in_first_pass(frame, run, i - 1) && always_happens(frame, calls[i - 1].path))
            open_churn(frame, run, calls[i - 1].scratch);
}

void churn_save_scratch(Saver *saver, Summary *summary) {
    Frame *frame = saver->frame;
    EACH_TRACK(track, frame) {
        if (!track_is_buffer(track) || track->loop || !is_scratch(frame, track) ||
            term_has(track->size, TERM_IS_LATE))
            continue;
        Scratch scratch = describe(frame, track);
        summary->scratch = arena_copy(frame->program->arena, &scratch, sizeof scratch);
        summary->scratch_size = saver_term(saver, track->size);
        return;
    }
    for (guint i = 0; i < frame->scratch_calls->len && !summary->scratch; i++) {
        const ScratchCall *call = &g_array_index(frame->scratch_calls, ScratchCall, i);
        if (term_has(call->size, TERM_IS_LATE) || !always_happens(frame, call->path)) continue;
        summary->scratch = call->scratch;
        summary->scratch_size = saver_term(saver, call->size);
    }
}
