// Finds buffers that are acquired and released at the same size, and pools that are trimmed, time after time.

#include "engine/checks/checks.h"
#include "engine/execute/loops.h"
#include "engine/state/outcome.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"
#include "engine/summary/binding.h"

static bool always_happens(const Frame *frame, Guard guard) {
    return !frame_successes(frame, unless(frame, frame->path, guard)) && overlap(frame, guard, frame->path);
}

static bool is_on_record(const Frame *frame, IncidentKind kind, const IrInstruction *instruction) {
    for (const Incident *other = frame->outcome->incidents; other; other = other->next)
        if (other->kind == kind && other->at->instruction == instruction) return true;
    return false;
}

static bool is_scratch(const Frame *frame, const Track *track) {
    const Family *family = track->lineage.family;
    return family->is_memory && !family->is_pooled && track->size && track->released &&
           always_happens(frame, track->released);
}

static Scratch describe(Frame *frame, const Track *track) {
    const Event *release = frame_last_event(frame, track, EVENT_RELEASED, GUARD_ALWAYS);
    return (Scratch){track_describe(frame, track, spell_pointer(frame, track->term)),
                     step_keep(frame->results, release->step)};
}

static void open_churn(Frame *frame, const LoopRun *run, const Scratch *scratch) {
    if (is_on_record(frame, INCIDENT_CHURN, scratch->buffer.acquired->instruction)) return;
    Incident *incident = incident_open(frame, INCIDENT_CHURN, NULL, scratch->buffer.name);
    incident->buffers = arena_copy(frame->results, &scratch->buffer, sizeof(Buffer));
    incident->buffer_count = 1;
    incident->at = scratch->buffer.acquired;
    incident->released = scratch->released;
    incident->loop = frame_location(frame, run->loop->span);
}

static void judge_buffer(Frame *frame, const LoopRun *run, const Track *first, const Track *second) {
    if (first->size != second->size || !is_scratch(frame, second)) return;
    Scratch scratch = describe(frame, second);
    open_churn(frame, run, &scratch);
}

static void note_trim(Frame *frame, const LoopRun *run) {
    if (frame->trim_order < run->second_order || !always_happens(frame, frame->trimmed_on)) return;
    Incident *incident = incident_open(frame, INCIDENT_TRIM, NULL, NULL);
    incident->at = step_keep(frame->results, frame->trimmed);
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

static void judge_calls(Frame *frame, const LoopRun *run) {
    note_trim(frame, run);
    const ScratchCall *calls = (const ScratchCall *)frame->scratch_calls->data;
    for (guint i = frame->scratch_calls->len; i > 0 && calls[i - 1].order > run->second_order; i--)
        if (was_same_in_first_pass(frame, run, i - 1) && always_happens(frame, calls[i - 1].path))
            open_churn(frame, run, calls[i - 1].scratch);
}

// Puts the function's first scratch buffer, or a callee's, into its summary.
static void save_scratch(Frame *frame, Saver *saver, Summary *summary) {
    EACH_TRACK(track, frame) {
        if (!track_is_buffer(track) || track->loop || !is_scratch(frame, track) ||
            term_has(track->size, TERM_IS_LATE))
            continue;
        Scratch scratch = describe(frame, track);
        summary->scratch = arena_copy(frame->results, &scratch, sizeof scratch);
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

static void note_scratch(Frame *frame, Binding *binding) {
    if (!binding->summary->scratch) return;
    ScratchCall call = {binding->summary->scratch,
                        value_single(binding_term(binding, binding->summary->scratch_size)), frame->path,
                        ++frame->order};
    if (call.size) g_array_append_val(frame->scratch_calls, call);
}

static void on_iteration_end(Frame *frame, const Ending *ending) {
    judge_calls(frame, ending->run);
    EACH_TRACK(second, frame) {
        if (!track_is_buffer(second) || second->order < ending->run->second_order) continue;
        const Track *first = loop_first_twin(frame, ending->run, second);
        if (first) judge_buffer(frame, ending->run, first, second);
    }
}

const Subscriber CHECK_CHURN = {
    .on_return_from_call = note_scratch, .on_iteration_end = on_iteration_end, .on_summary = save_scratch};
