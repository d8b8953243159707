// Runs a call by its model.
#include "engine/execute/call_model.h"
#include "engine/execute/evaluate.h"
#include "engine/logic/algebra.h"
#include "engine/state/contexts.h"
#include "engine/state/counting.h"
#include "engine/state/doors.h"
#include "engine/state/lifetime.h"
#include "engine/state/memory_write.h"
#include "engine/state/outcome.h"
#include "engine/state/value.h"

#include "engine/execute/operands.h"

#include "engine/execute/model_loans.h"
#include "engine/execute/model_streams.h"
#include "engine/state/loans.h"
#include "engine/state/references.h"
#include <string.h>

static Term *size_of(ModelCall *call, const Effect *effect, Location *where) {
    Term *size = NULL;
    for (uint32_t i = 0; i < effect->size_factor_count; i++) {
        int index = argument_index(call, (ModelPlace){.argument = effect->size_factors[i]});
        Term *factor = index >= 0 ? value_single(call->frame->now.arguments[index]) : NULL;
        if (!factor) return NULL;
        size = size ? term_arithmetic(&call->frame->terms, IR_MULTIPLY, size, factor) : factor;
        if (effect->size_factor_count == 1)
            *where = frame_location(call->frame, call_argument(call->frame, index)->span);
    }
    return size;
}

static const Value *duty_of(Frame *frame, const Value *pointers) {
    return value_combine(frame, TERM_FIELD, pointers, NULL, 0, &frame->program->duty);
}

// Where the call failed, a released pointer is still in its place. Code that goes on regardless has ignored
// the failure, which is no misuse of that old buffer.
static void forget_stale(Frame *frame, const Value *addresses) {
    const Value *values = memory_load_value(frame, addresses);
    EACH_CHOICE(choice, values) {
        const Track *old = choice->term->root->track;
        Guard stale = old ? both(frame, choice->guard, old->released) : GUARD_NEVER;
        if (overlap(frame, stale, frame->path)) memory_assign(frame, addresses, value_vague(frame), stale);
    }
}

// A field that the unit never mentions has not been set.
static bool may_be_given(ModelCall *call, ModelPlace place) {
    Frame *frame = call->frame;
    const Value *address = place_address(call, place);
    if (address && place_is_unmentioned(frame, address)) return false;
    return unless(frame, frame->path, value_is_zero(frame, place_value(call, place)));
}

// Where the place holds the same as `other` already.
static Guard holds_already(ModelCall *call, ModelPlace place, ModelPlace other) {
    Guard same = GUARD_NEVER;
    const Value *held = place_value(call, place), *others = place_value(call, other);
    EACH_CHOICE(choice, held)
    same = either(call->frame, same, both(call->frame, choice->guard, value_is(others, choice->term)));
    return same;
}

typedef struct {
    const Terms *terms;
    const Term *object;
} Reading;

static bool is_read_from(const void *context, uint32_t symbol) {
    const Reading *reading = context;
    for (const Term *term = reading->terms->all[symbol]->left; term; term = term->left)
        if (term == reading->object) return true;
    return false;
}

// The call gives the same answer for the same object, and gives back any object that it made itself.
static Guard gives_same(ModelCall *call, Term *object) {
    const Step *made = track_is_object(object->track) ? step_innermost(&object->track->acquired_at) : NULL;
    if (made && call_model(made->function, made->instruction) == call->model) return GUARD_ALWAYS;
    Terms *terms = &call->frame->terms;
    // Code that has looked at the object may know the answer.
    if (guard_count(call->frame->guards, call->frame->path, 1, is_read_from, &(Reading){terms, object}))
        return term_is_zero(terms, frame_vague(call->frame, REASON_TANGLED));
    return term_at_most(terms,
                        term_make(terms, TERM_OPERATION, term_constant(terms, 0), object, 0, call->model), 0);
}

// Returns where the call gives its argument, with one more reference.
static Guard retain_instead(ModelCall *call, const Effect *effect, Guard guard) {
    Frame *frame = call->frame;
    const Value *objects = place_value(call, *effect->or_retains);
    Guard is_same = both(frame, guard, value_is_zero(frame, objects));
    EACH_CHOICE(object, objects) {
        if (object->term->kind != TERM_OBJECT && !term_is_provided(object->term)) continue;
        Guard here =
            unless(frame, both(frame, both(frame, guard, object->guard), gives_same(call, object->term)),
                   term_is_zero(&frame->terms, object->term));
        references_retain(frame, object->term, on_path(frame, here),
                          &(Lineage){.family = effect->families[0]}, NULL);
        is_same = either(frame, is_same, here);
    }
    place_set(call, effect->place, objects, is_same);
    return is_same;
}

static void acquire(ModelCall *call, const Effect *effect) {
    Frame *frame = call->frame;
    const Value *address = effect->place.argument == MODEL_RESULT ? NULL : place_address(call, effect->place);
    Guard guard = address ? unless(frame, call->succeeds, value_is_zero(frame, address)) : call->succeeds;
    if (address && effect->only_into_null)
        guard = both(frame, guard, value_is_zero(frame, memory_load_value(frame, address)));
    if (effect->count) guard = unless(frame, guard, value_is_zero(frame, place_value(call, *effect->count)));
    if (effect->unless_is)
        guard = unless(frame, guard, holds_already(call, effect->place, *effect->unless_is));
    if (effect->unless_lent) guard = unless(frame, guard, model_give_back(call, effect, guard));
    Guard is_same = effect->or_retains ? retain_instead(call, effect, guard) : GUARD_NEVER;
    guard = unless(frame, guard, is_same);
    if (!overlap(frame, guard, frame->path)) return;
    Lineage lineage = {.family = effect->families[0]};
    lineage.is_outlived = may_be_given(call, effect->source);
    Term *size = size_of(call, effect, &lineage.size_at);
    Track *track = lifetime_acquire(frame, lineage, guard, NULL);
    track->size = size;
    call->made = track->term->alone;
    if (lineage.family->is_duty)
        memory_assign(frame, duty_of(frame, place_value(call, effect->place)), call->made, guard);
    else if (is_same)
        place_set(call, effect->place,
                  value_choose(frame, is_same, place_value(call, *effect->or_retains), call->made),
                  either(frame, guard, is_same));
    else
        place_set(call, effect->place, call->made, guard);
    if (address && !lineage.family->is_duty) forget_stale(frame, address);
    // One release at the start of a range covers the parts that follow.
    const Term *at = lineage.family->is_duty ? value_single(place_value(call, effect->place)) : NULL;
    if (at && at->kind == TERM_ELEMENT)
        give_up(frame, track->term, track->acquired, because(REASON_COMPUTED_POINTER));
}

static void release(ModelCall *call, const Effect *effect, Guard guard) {
    Frame *frame = call->frame;
    int index = argument_index(call, effect->place);
    const Value *address = place_address(call, effect->place), *pointers = place_value(call, effect->place);
    Release how = {.effect = effect};
    if (address)
        how.through = value_single(address);
    else if (index >= 0)
        how.through = call_argument_source(frame, index);
    if (effect->families[0]->is_duty) pointers = memory_load_value(frame, duty_of(frame, pointers));
    lifetime_release(frame, pointers, guard, &how);
}

static void take_pointer(Frame *frame, Term *pointer, Guard here) {
    if (pointer->kind == TERM_INITIAL) frame_log(frame, frame_track(frame, pointer), EVENT_LENT, here, NULL);
    hand_over(frame, pointer, here);
}

static void take(ModelCall *call, const Effect *effect, Guard guard) {
    Frame *frame = call->frame;
    const Value *pointers = place_value(call, effect->place);
    EACH_CHOICE(choice, pointers)
    take_pointer(frame, choice->term, on_path(frame, both(frame, guard, choice->guard)));
    const Value *arrays = effect->place.is_each ? place_address(call, effect->place) : NULL;
    if (!arrays) return;
    EACH_CHOICE(array, arrays) {
        if (array->term->root->kind < TERM_LOCAL) continue;
        give_up_contents(frame, term_block(&frame->terms, array->term),
                         on_path(frame, both(frame, guard, array->guard)), HANDED_OVER);
    }
}

// Only for a library's buffer is it known what its deleter does. One with no deleter needs no release.
static void run_deleter(ModelCall *call, const Effect *effect, Guard guard) {
    Frame *frame = call->frame;
    Guard has_none = value_is_zero(frame, evaluate(frame, frame->now.instruction->value));
    const Value *pointers = place_value(call, effect->place);
    EACH_CHOICE(choice, pointers) {
        const Track *track = choice->term->track;
        Guard chosen = both(frame, guard, choice->guard);
        if (track_is_object(track) && effect_accepts(effect, track->lineage.family))
            lifetime_release(frame, choice->term->alone, chosen, &(Release){.effect = effect});
        else
            take_pointer(frame, choice->term, on_path(frame, chosen));
        hand_over(frame, choice->term, unless(frame, has_none, frame->path));
    }
}

// The field is written only if the program reads it: otherwise no view leads to the buffer.
static void show(ModelCall *call, const Effect *effect, Guard guard) {
    Frame *frame = call->frame;
    const Value *owners = place_value(call, (ModelPlace){.argument = effect->place.argument});
    for (uint32_t id = 1, count = frame->terms.count; id < count; id++) {
        Term *view = frame->terms.all[id];
        Guard owned = view->kind == TERM_VIEW ? value_is(owners, view->left) : GUARD_NEVER;
        if (!owned) continue;
        const Value *address = place_follow_fields(frame, view->alone, effect->place.field);
        if (place_is_unmentioned(frame, address)) return;
        memory_assign(frame, address, place_value(call, effect->source), both(frame, guard, owned));
    }
}

// A grown block takes over the pointers in the old one.
static void carry_contents(Frame *frame, Term *to, const Value *sources, Guard guard) {
    g_autoptr(GArray) stores = g_array_new(false, false, sizeof(Store));
    EACH_CHOICE(source, sources) {
        if (source->term->root->kind < TERM_LOCAL) continue;
        Store store = {.address = term_block(&frame->terms, to), .guard = both(frame, guard, source->guard)};
        memory_plan_copy(frame, stores, store, term_block(&frame->terms, source->term));
    }
    memory_commit(frame, stores);
}

// How much is copied is not known, so pointers that may be among it are given up.
static void copy_bytes(Frame *frame, const Value *targets, const Value *sources, Guard guard) {
    EACH_CHOICE(source, sources) {
        Term *block = term_block(&frame->terms, source->term);
        if (source->term->root->kind >= TERM_LOCAL && term_may_hold_pointers(block))
            give_up_contents(frame, block, on_path(frame, both(frame, guard, source->guard)),
                             on_loan(REASON_BYTE_COPY));
    }
    EACH_CHOICE(target, targets) {
        if (target->term->root->kind < TERM_LOCAL) continue;
        Term *contents = term_unary(&frame->terms, TERM_CONTENTS, frame_fresh(frame, 0));
        memory_scribble(frame, term_block(&frame->terms, target->term), contents,
                        both(frame, guard, target->guard));
    }
}

static void copy(ModelCall *call, const Effect *effect, Guard guard) {
    const Value *sources = place_value(call, effect->source);
    const Value *targets = call->made ? call->made : place_value(call, effect->place);
    if (call->made)
        carry_contents(call->frame, value_single(targets), sources, guard);
    else
        copy_bytes(call->frame, targets, sources, guard);
    // The host's own copying calls report no status.
    lifetime_note_copy(call->frame, targets, sources, call->model->result == RESULT_STATUS);
}

// As in `memset(out, 0, sizeof *out)`, where the argument may be one element of the caller's array.
static bool is_one_struct(const Frame *frame, const Term *pointer) {
    uint32_t count = frame->now.instruction->argument_count;
    const Term *size = count ? value_single(frame->now.arguments[count - 1]) : NULL;
    return term_is_provided(pointer) && pointer->left->kind == TERM_LOCAL &&
           frame->function->ir->variables[pointer->left->number].record != IR_NONE && size &&
           size->kind == TERM_CONSTANT;
}

static void fill(ModelCall *call, const Effect *effect, Guard guard) {
    Frame *frame = call->frame;
    Term *byte = value_single(place_value(call, effect->source));
    const Value *contents = byte && term_is_null(byte) ? byte->alone : value_vague(frame);
    const Value *targets = place_value(call, effect->place);
    EACH_CHOICE(target, targets) {
        if (target->term->root->kind < TERM_LOCAL) continue;
        bool is_one = target->term->kind == TERM_ELEMENT || is_one_struct(frame, target->term);
        Term *address = is_one ? target->term : term_block(&frame->terms, target->term);
        Guard here = both(frame, guard, target->guard);
        memory_store(frame, &(Store){.address = address, .value = contents, .guard = here});
    }
}

static void retain(ModelCall *call, const Effect *effect, Guard guard) {
    Frame *frame = call->frame;
    Lineage lineage = references_lineage(frame);
    if (effect->family_count) lineage.family = effect->families[0];
    const Value *pointers = place_value(call, effect->place);
    EACH_CHOICE(choice, pointers)
    references_retain(frame, choice->term, on_path(frame, both(frame, guard, choice->guard)), &lineage, NULL);
}

static void hold(ModelCall *call, const Effect *effect, Guard guard) {
    Frame *frame = call->frame;
    Term *holder = value_single(call->made ? call->made : place_value(call, effect->place));
    const Value *held = place_value(call, effect->source);
    EACH_CHOICE(choice, held)
    references_share(frame, choice->term, on_path(frame, both(frame, guard, choice->guard)), holder, NULL);
}

// A release leaves in it what the engine takes to be left (state/counting.h), and not the difference.
static bool is_a_count(const Value *addresses) {
    EACH_CHOICE(address, addresses) {
        if (term_counts_references(address->term)) return true;
    }
    return false;
}

static void step(ModelCall *call, const Effect *effect) {
    Frame *frame = call->frame;
    const Value *addresses = place_address(call, effect->place), *old = place_value(call, effect->place);
    if (!addresses) return;
    bool is_by_one = effect->source.argument == MODEL_NOWHERE;
    const Value *amount = is_by_one ? value_constant(frame, 1) : place_value(call, effect->source);
    const Value *new = value_combine(frame, TERM_OPERATION, old, amount,
                                     effect->kind == EFFECT_INCREMENT ? IR_ADD : IR_SUBTRACT, NULL);
    EACH_CHOICE(address, addresses)
    memory_store(
        frame,
        &(Store){.address = address->term, .value = new, .guard = address->guard, .is_computed = true});
    if (effect->kind == EFFECT_DECREMENT && is_a_count(addresses)) {
        new = place_value(call, effect->place);
        old = value_combine(frame, TERM_OPERATION, new, amount, IR_ADD, NULL);
    }
    bool is_postfix = is_by_one && frame->now.instruction->argument_count > 1;
    call->result = effect->gives == GIVES_OLD || is_postfix ? old : new;
    if (effect->gives == GIVES_IS_ZERO) call->result = value_of_guard(frame, value_is_zero(frame, new));
}

// The rest of the call's block does not return, as in a failed check. A reset there changes no buffer's fate,
// and would only add the path's conditions to each.
static bool ends_process_next(const Frame *frame) {
    const IrFunction *ir = frame->function->ir;
    const IrInstruction *call = frame->now.instruction;
    for (const IrBlock *block = ir->blocks; block < ir->blocks + ir->block_count; block++) {
        const IrInstruction *first = ir->instructions + block->first_instruction,
                            *end = first + block->instruction_count;
        if (call < first || call >= end) continue;
        while (++call < end) {
            const Model *model = call_model(frame->function, call);
            if (model && model->result == RESULT_NEVER) return true;
        }
        return block->exit == IR_HALT;
    }
    return false;
}

static void run_effect(ModelCall *call, const Effect *effect) {
    Frame *frame = call->frame;
    Guard guard = effect->only_on_success ? call->succeeds : GUARD_ALWAYS;
    switch (effect->kind) {
    case EFFECT_ACQUIRE: acquire(call, effect); break;
    case EFFECT_RELEASE: (effect->is_deleter ? run_deleter : release)(call, effect, guard); break;
    case EFFECT_RETAIN: retain(call, effect, guard); break;
    case EFFECT_TAKE: take(call, effect, guard); break;
    case EFFECT_COPY: copy(call, effect, guard); break;
    case EFFECT_FILL: fill(call, effect, guard); break;
    case EFFECT_INCREMENT:
    case EFFECT_DECREMENT: step(call, effect); break;
    case EFFECT_HOLD: hold(call, effect, guard); break;
    case EFFECT_ALIAS: place_set(call, effect->place, place_value(call, effect->source), guard); break;
    case EFFECT_VIEW:
        place_set(call, effect->place,
                  value_combine(frame, TERM_VIEW, place_value(call, effect->source),
                                frame_fresh(frame, 0)->alone, 0, NULL),
                  guard);
        break;
    case EFFECT_RESET:
        if (!ends_process_next(frame)) lifetime_reset_device(frame, guard);
        break;
    case EFFECT_RETAIN_CONTEXT: contexts_retain(frame); break;
    case EFFECT_RELEASE_CONTEXT: contexts_release(frame); break;
    case EFFECT_SHOW: show(call, effect, guard); break;
    case EFFECT_TRIM: lifetime_trim_pool(frame, guard, NULL); break;
    case EFFECT_LEND: model_lend(call, effect, guard); break;
    case EFFECT_RECALL: model_recall(call, effect, guard); break;
    case EFFECT_BEGIN_CAPTURE: loans_begin_capture(frame); break;
    case EFFECT_END_CAPTURE: loans_end_capture(frame, place_value(call, effect->place), guard); break;
    case EFFECT_IGNORE: break;
    }
}

// A call that only looks at a pointer answers by what it points to, so its status and outputs are not free.
static bool answers_by_pointer(const Model *model) { return model_has_effect(model, EFFECT_IGNORE); }

// A release succeeds, and so does a call whose status the code does not look at.
static void decide_status(ModelCall *call) {
    const Model *model = call->model;
    bool is_checked =
        model->result == RESULT_POINTER || (model->result == RESULT_STATUS && call->frame->now.target);
    bool only_releases = model_has_effect(model, EFFECT_RELEASE) && !model_has_effect(model, EFFECT_ACQUIRE);
    // A status with no argument to go by is that of the call before.
    bool asks_about_release = call->frame->has_just_released && model->result == RESULT_STATUS &&
                              !call->frame->now.instruction->argument_count;
    bool can_fail = is_checked && !only_releases && !asks_about_release;
    unsigned flags = answers_by_pointer(model) ? TERM_IS_VAGUE : TERM_IS_STATUS;
    call->status = can_fail ? frame_fresh(call->frame, flags) : term_constant(&call->frame->terms, 0);
    call->succeeds = term_is_zero(&call->frame->terms, call->status);
}

static void use_arguments(ModelCall *call) {
    uint64_t unused = 0;
    for (const Effect *effect = call->model->effects;
         effect < call->model->effects + call->model->effect_count; effect++) {
        uint64_t bit = argument_bit(argument_index(call, effect->place));
        call->written |= bit;
        if (effect->kind == EFFECT_COPY) call->written |= argument_bit(argument_index(call, effect->source));
        if (effect->kind == EFFECT_IGNORE || (effect->kind == EFFECT_RELEASE && !effect->place.is_pointee))
            unused |= bit;
    }
    if (call->model->only_prints) return;
    for (uint32_t i = 0; i < call->frame->now.instruction->argument_count; i++)
        if (!(unused & argument_bit((int)i)) && !call_argument_is_aggregate(call->frame, i))
            lifetime_use(call->frame, call->frame->now.arguments[i], GUARD_ALWAYS, NULL);
}

static void write_outputs(ModelCall *call) {
    Frame *frame = call->frame;
    unsigned flags = answers_by_pointer(call->model) ? TERM_IS_VAGUE : 0;
    for (uint32_t i = 0; i < frame->now.instruction->argument_count; i++) {
        if ((call->written & argument_bit((int)i)) || call_argument(frame, i)->is_read_only) continue;
        if (frame->function->ir->exprs[call_argument(frame, i)->value].shape != IR_POINTER) continue;
        EACH_CHOICE(choice, frame->now.arguments[i]) {
            if (choice->term->root->kind < TERM_LOCAL) continue;
            Term *block = term_block(&frame->terms, choice->term);
            // A field that has its value already may be an input this time, and stay as it is.
            bool may_stay = block->kind == TERM_FIELD && block->cell && !call->model->effect_count;
            Term *contents = frame_fresh(frame, may_stay ? TERM_IS_VAGUE : flags);
            memory_scribble(frame, block, term_unary(&frame->terms, TERM_CONTENTS, contents), choice->guard);
        }
    }
}

static const Value *pure_result(const ModelCall *call) {
    Frame *frame = call->frame;
    const Value *result = value_constant(frame, 0);
    for (uint32_t i = 0; i < frame->now.instruction->argument_count; i++) {
        Term *argument = value_single(frame->now.arguments[i]);
        // What a local array holds changes while its address stays the same.
        if (!argument || (argument->root->kind == TERM_LOCAL)) return value_vague(frame);
        result = value_combine(frame, TERM_OPERATION, result, argument->alone, 0, call->model);
    }
    return frame->now.instruction->argument_count ? result : value_vague(frame);
}

static const Value *result_of(const ModelCall *call) {
    if (call->result) return call->result;
    if (call->model->result == RESULT_STATUS) return call->status->alone;
    if (call->model->result == RESULT_PURE) return pure_result(call);
    return frame_fresh(call->frame, 0)->alone;
}

// A checking macro may spell its argument twice, of which only one is meant to run.
static bool repeats_last_call(Frame *frame, const Model *model) {
    const IrInstruction *call = frame->now.instruction;
    if (!model->effect_count || !call->argument_count) return false;
    EffectCall last = frame->last_effect;
    Term *source = call_argument_source(frame, 0);
    frame->last_effect = (EffectCall){call, model, source ? source : value_single(frame->now.arguments[0])};
    return last.model == model && last.instruction != call && last.subject &&
           last.subject == frame->last_effect.subject &&
           memcmp(&last.instruction->span, &call->span, sizeof call->span) == 0;
}

void call_by_model(Frame *frame, const Model *model) {
    if (repeats_last_call(frame, model)) {
        call_return(frame, frame_fresh(frame, TERM_IS_VAGUE));
        return;
    }
    ModelCall call = {.frame = frame, .model = model};
    uint32_t first_track = frame->tracks->len;
    decide_status(&call);
    // A status with no argument to go by may be that of the call before.
    if (frame->unchecked && !frame->now.instruction->argument_count)
        hand_over(frame, frame->unchecked->term, unless(frame, frame->path, call.succeeds));
    use_arguments(&call);
    model_note_lasting_uses(&call);
    if (model->result == RESULT_NEVER) {
        frame_set_path(frame, GUARD_NEVER);
        return;
    }
    for (uint32_t i = 0; i < model->effect_count; i++) run_effect(&call, &model->effects[i]);
    model_queue(&call);
    lifetime_note_moves(frame, first_track);
    if (model->status.argument != MODEL_NOWHERE) {
        const Value *address = place_address(&call, model->status);
        if (address) memory_assign(frame, address, call.status->alone, GUARD_ALWAYS);
        call.written |= argument_bit(argument_index(&call, model->status));
    }
    if (!model->only_prints && model->result != RESULT_PURE) write_outputs(&call);
    if (frame->now.target && !call.is_result_stored)
        memory_assign(frame, frame->now.target, result_of(&call), GUARD_ALWAYS);
}
