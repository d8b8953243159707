// Finds what a call reaches.
#include "engine/execute/calls.h"

#include "engine/execute/call_model.h"
#include "engine/execute/call_summary.h"
#include "engine/execute/call_unknown.h"
#include "engine/execute/evaluate.h"
#include "engine/execute/operands.h"
#include "engine/execute/targets.h"
#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/lasting.h"
#include "engine/state/outcome.h"
#include "engine/state/streams.h"
#include "engine/state/value.h"
#include "engine/summary/summary.h"

// More targets than this are not followed one by one.
enum { MAX_TARGETS = 6 };

static void note_call(Frame *frame, Function *callee, bool is_applied) {
    if (!callee->is_relevant) return;
    Call *call = ARENA_NEW(frame->results, Call);
    *call = (Call){.callee = callee, .is_applied = is_applied, .next = frame->outcome->calls};
    if (frame->loop) call->loop = frame_location(frame, frame->loop->span);
    frame->outcome->calls = call;
}

// Without its header, the caller does not know that the result is an object, nor that this has a destructor.
static void doubt_unknown_result(Frame *frame, const Function *callee, uint32_t first_track) {
    if (callee->ir->variables[IR_RESULT].shape != IR_AGGREGATE ||
        frame->now.instruction->result_shape == IR_AGGREGATE)
        return;
    for (uint32_t i = first_track; i < frame->tracks->len; i++)
        if (track_is_object(frame_track_at(frame, i)))
            give_up(frame, frame_track_at(frame, i)->term, frame->path, because(REASON_LOST_CODE));
}

static void call_function(Frame *frame, Function *callee) {
    const Summary *summary = frame_summary_of(frame, callee);
    if (!summary) {
        note_call(frame, callee, false);
        call_unknown(frame, callee->group == frame->function->group ? REASON_RECURSION : REASON_TOO_LARGE,
                     function_symbol(callee));
        return;
    }
    // What a variadic function does with its further arguments is not followed.
    bool may_keep =
        !callee->only_reads && (callee->releases || summary->write_count > summary->returns_status);
    for (uint32_t i = callee->ir->parameter_count; may_keep && i < frame->now.instruction->argument_count;
         i++)
        call_unknown_pass(frame, i, (Cause){REASON_VARIADIC, true, function_symbol(callee)});
    // A summary may leave uses out, and a capture misses none.
    for (uint32_t i = frame->capture_order ? 0 : callee->ir->parameter_count;
         i < frame->now.instruction->argument_count; i++)
        lasting_mark_argument(frame, i);
    uint32_t first_track = frame->tracks->len;
    bool is_applied = call_by_summary(frame, summary);
    doubt_unknown_result(frame, callee, first_track);
    note_call(frame, callee, is_applied && callee->group != frame->function->group);
    if (!is_applied) call_unknown(frame, REASON_ALIASED, function_symbol(callee));
}

static void call_named(Frame *frame, const Symbol *symbol) {
    if (symbol->model)
        call_by_model(frame, symbol->model);
    else if (symbol->function)
        call_function(frame, symbol->function);
    else
        call_unknown(frame, REASON_NO_BODY, symbol);
}

static bool is_symbol(const void *term, uint32_t symbol) { return ((const Term *)term)->id == symbol; }

// The object's class may be one whose method acquires nothing.
static void doubt_acquisitions(Frame *frame, uint32_t first_track, const Term *selector) {
    Guard acquires = GUARD_NEVER;
    for (uint32_t i = first_track; i < frame->tracks->len; i++)
        if (track_is_buffer(frame_track_at(frame, i)))
            acquires = either(frame, acquires, frame_track_at(frame, i)->acquired);
    Guard doubted = guard_forget(frame->guards, unless(frame, frame->path, acquires), is_symbol, selector);
    for (uint32_t i = first_track; i < frame->tracks->len; i++)
        if (track_is_buffer(frame_track_at(frame, i)))
            give_up(frame, frame_track_at(frame, i)->term, on_path(frame, doubted),
                    on_loan(REASON_MANY_TARGETS));
}

// Which target runs is vague, so a finding must hold for each of them.
static void call_one_of(Frame *frame, const FunctionList *targets) {
    Guard rest = frame->path, done = GUARD_NEVER, parked = frame->parked;
    Term *selector = targets->next ? frame_vague(frame, REASON_MANY_TARGETS) : NULL;
    uint32_t first_track = frame->tracks->len;
    for (int64_t i = 0; targets; targets = targets->next, i++) {
        Guard chosen = targets->next ? both(frame, rest, term_at_most(&frame->terms, selector, i)) : rest;
        rest = unless(frame, rest, chosen);
        frame->parked = either(frame, parked, either(frame, rest, done));
        frame_set_path(frame, chosen);
        call_function(frame, targets->function);
        done = either(frame, done, frame->path);
    }
    frame->parked = parked;
    frame_set_path(frame, done);
    if (selector && frame->now.instruction->is_virtual) doubt_acquisitions(frame, first_track, selector);
}

// Too many to follow: an argument escapes only if some target releases or keeps something that it leads to.
static void call_any_of(Frame *frame, const FunctionList *all) {
    uint64_t kept = 0, lasting = frame->capture_order ? UINT64_MAX : 0;
    for (const FunctionList *targets = all; targets; targets = targets->next) {
        note_call(frame, targets->function, false);
        const Summary *summary = frame_summary_of(frame, targets->function);
        kept |= summary ? summary->kept_parameters : UINT64_MAX;
        if (summary) lasting |= summary->lasting_parameters;
    }
    for (uint32_t i = 0; i < frame->now.instruction->argument_count; i++)
        if (i >= 64 || (kept >> i & 1U))
            call_unknown_pass(frame, i, on_loan(REASON_MANY_TARGETS));
        else if (lasting >> i & 1U)
            lasting_mark_argument(frame, i);
    streams_note_unknown_code(frame);
    const FunctionList *samples = targets_by_result(frame, all);
    if (samples)
        call_one_of(frame, samples);
    else
        call_return(frame, frame_vague(frame, REASON_MANY_TARGETS));
}

static uint32_t count_targets(const FunctionList *targets) {
    uint32_t count = 0;
    for (; targets; targets = targets->next) count++;
    return count;
}

static bool are_functions(const Value *callees) {
    EACH_CHOICE(callee, callees) {
        if (callee->term->kind != TERM_FUNCTION) return false;
    }
    return true;
}

// As in `(is_last ? dense_new : hidden_new)(net)`.
static void call_each(Frame *frame, const Value *callees) {
    Guard rest = frame->path, done = GUARD_NEVER, parked = frame->parked;
    EACH_CHOICE(callee, callees) {
        Guard chosen = both(frame, rest, callee->guard);
        if (!chosen) continue;
        rest = unless(frame, rest, chosen);
        frame->parked = either(frame, parked, either(frame, rest, done));
        frame_set_path(frame, chosen);
        call_named(frame, callee->term->entity);
        done = either(frame, done, frame->path);
    }
    frame->parked = parked;
    frame_set_path(frame, done);
}

// Of the targets that treat buffers alike, one stands for all.
static void call_many(Frame *frame, const FunctionList *targets) {
    const FunctionList *distinct = targets_distinct(frame, targets, MAX_TARGETS);
    if (!distinct) {
        call_any_of(frame, targets);
        return;
    }
    uint64_t lasting = 0;
    for (; targets; targets = targets->next) {
        if (function_list_has(distinct, targets->function)) continue;
        note_call(frame, targets->function, false);
        lasting |= frame_summary_of(frame, targets->function)->lasting_parameters;
    }
    for (uint32_t i = 0; i < frame->now.instruction->argument_count; i++)
        if (lasting & argument_bit((int)i)) lasting_mark_argument(frame, i);
    streams_note_unknown_code(frame);
    call_one_of(frame, distinct);
    if (frame->now.instruction->result_shape <= IR_REAL)
        call_return(frame, frame_vague(frame, REASON_MANY_TARGETS));
}

static bool is_seen_to_throw(const Frame *frame, const Function *twin) {
    const Summary *summary = twin ? frame_summary_of(frame, twin) : NULL;
    return summary && summary->returns;
}

// An exception is followed only out of the targets that are seen to throw one.
static void call_twin(Frame *frame, const Symbol *twin) {
    const FunctionList *targets = call_targets(frame->function, frame->now.instruction);
    FunctionList *throwing = NULL, alone = {twin->function, NULL};
    for (targets = targets ? targets : &alone; targets; targets = targets->next)
        if (is_seen_to_throw(frame, targets->function))
            function_list_add(frame->arena, &throwing, targets->function);
    if (!throwing)
        frame_set_path(frame, GUARD_NEVER);
    else
        (count_targets(throwing) <= MAX_TARGETS ? call_one_of : call_any_of)(frame, throwing);
}

void call_run(Frame *frame) {
    const IrInstruction *call = frame->now.instruction;
    const Symbol *named = call_symbol(frame->function, call);
    if (named && named->only_throws) {
        call_twin(frame, named);
        return;
    }
    const Model *model = call_model(frame->function, call);
    if (model) {
        call_by_model(frame, model);
        return;
    }
    const FunctionList *targets = call_targets(frame->function, call);
    const Value *callees = evaluate(frame, call->value);
    Term *callee = value_single(callees);

    Function *override = call->is_virtual ? targets_own_override(frame, targets) : NULL;
    if (override)
        call_function(frame, override);
    else if (callee && callee->kind == TERM_FUNCTION && !(call->is_virtual && targets))
        call_named(frame, callee->entity);
    else if (callees->count > 1 && !call->is_virtual && are_functions(callees))
        call_each(frame, callees);
    else if (!targets)
        call_unknown(frame, REASON_UNKNOWN_TARGET, NULL);
    else if (count_targets(targets) <= MAX_TARGETS)
        call_one_of(frame, targets);
    else
        call_many(frame, targets);
}
