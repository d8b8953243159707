// What each of the IR's instructions does.
#include "engine/execute/instructions.h"

#include "engine/execute/builtins.h"
#include "engine/execute/calls.h"
#include "engine/execute/elements.h"
#include "engine/execute/evaluate.h"
#include "engine/execute/model_streams.h"
#include "engine/state/doors.h"
#include "engine/state/lasting.h"
#include "engine/state/lifetime.h"
#include "engine/state/loans.h"
#include "engine/state/memory_write.h"
#include "engine/state/streams.h"
#include "engine/state/value.h"

static const IrExpr *expr_at(const Frame *frame, IrId id) { return &frame->function->ir->exprs[id]; }

// A reference in the struct needs a cell of its own, to be seen as held there.
static void plan_references(Frame *frame, GArray *stores, Store to, Term *source, const Record *type) {
    Term *whole = to.address;
    for (const FieldList *item = type ? type->references : NULL; item; item = item->next) {
        Term *part = term_field(&frame->terms, source, item->field);
        to.address = term_field(&frame->terms, whole, item->field);
        if (item->field->shape == IR_AGGREGATE) {
            plan_references(frame, stores, to, part, item->field->record);
        } else if (!part->cell && !memory_is_ambiguous(frame, part)) {
            to.value = memory_load(frame, part);
            g_array_append_val(stores, to);
        }
    }
}

static void copy_aggregate(Frame *frame, const Value *sources) {
    g_autoptr(GArray) stores = g_array_new(false, false, sizeof(Store));
    EACH_CHOICE(target, frame->now.target) EACH_CHOICE(source, sources) {
        Store store = {.address = target->term, .guard = both(frame, target->guard, source->guard)};
        if (!store.guard || source->term == target->term) continue;
        memory_plan_copy(frame, stores, store, source->term);
        plan_references(frame, stores, store, source->term,
                        place_record(frame->function, frame->now.instruction->target));
    }
    memory_commit(frame, stores);
}

// Nulling a parameter does nothing for the caller, who may think that it did.
static void note_cleared_parameter(Frame *frame, Term *address) {
    if (address->root->kind != TERM_LOCAL || !term_has(address, TERM_IS_ENTRY)) return;
    Term *old = value_single(memory_load(frame, address));
    if (old && old->kind == TERM_INITIAL && old->left == address)
        frame_log(frame, frame_track(frame, old), EVENT_CLEARED, frame->path, NULL);
}

static bool is_releasing_callback(const Value *value) {
    const Term *callback = value_single(value);
    const Function *function =
        callback && callback->kind == TERM_FUNCTION ? ((const Symbol *)callback->entity)->function : NULL;
    return function && function->releases && function->is_relevant;
}

static void assign(Frame *frame, const IrInstruction *assignment) {
    const IrExpr *expr = expr_at(frame, assignment->value);
    bool is_copy = expr->shape == IR_AGGREGATE && expr->kind == IR_LOAD;
    const Value *value =
        is_copy ? evaluate_aggregate(frame, assignment->value) : evaluate(frame, assignment->value);
    frame->now.target = evaluate_access(frame, assignment->target);
    if (is_copy) {
        copy_aggregate(frame, value);
        return;
    }
    IrExprKind place = expr_at(frame, assignment->target)->kind;
    if (expr->shape == IR_REAL && place != IR_VARIABLE && place != IR_GLOBAL && place != IR_FIELD) return;
    EACH_CHOICE(target, frame->now.target) {
        if (expr->kind == IR_CONSTANT && expr->value == 0) note_cleared_parameter(frame, target->term);
        if (is_releasing_callback(value))
            loans_adopt(frame, target->term->root, on_path(frame, target->guard));
        elements_note_length(frame, target->term, value, target->guard);
        bool is_computed = expr->kind == IR_ELEMENT || (expr->kind == IR_BINARY && expr->op < IR_EQUAL);
        memory_store(frame, &(Store){.address = target->term,
                                     .value = value,
                                     .guard = target->guard,
                                     .is_computed = is_computed});
    }
}

static void evaluate_arguments(Frame *frame, const IrInstruction *call) {
    const Value **arguments = ARENA_ARRAY(frame->arena, const Value *, call->argument_count);
    for (uint32_t i = 0; i < call->argument_count; i++) {
        IrId value = call_argument(frame, i)->value;
        arguments[i] =
            call_argument_is_aggregate(frame, i) ? evaluate_aggregate(frame, value) : evaluate(frame, value);
    }
    frame->now.arguments = arguments;
    RAISE(frame, on_arguments, call);
}

static void launch(Frame *frame, const IrInstruction *instruction) {
    launch_queue(frame);
    for (uint32_t i = 0; i < instruction->argument_count; i++) {
        bool is_copy = call_argument_is_aggregate(frame, i);
        if (!call_argument(frame, i)->is_transient || (is_copy && frame->capture_order))
            lasting_mark_argument(frame, i);
        if (is_copy) continue;
        lasting_mark_pointees(frame, i);
        lifetime_use(frame, frame->now.arguments[i], GUARD_ALWAYS, NULL);
        loans_operate(frame, frame->now.arguments[i], GUARD_ALWAYS, NULL);
        EACH_CHOICE(choice, frame->now.arguments[i]) {
            if (!track_is_buffer(choice->term->root->track)) continue;
            Term *contents = term_unary(&frame->terms, TERM_CONTENTS, frame_fresh(frame, 0));
            memory_scribble(frame, term_block(&frame->terms, choice->term), contents, choice->guard);
        }
    }
}

static void forget_place(Frame *frame, Term *address, Guard guard) {
    const Value *held = memory_load(frame, address);
    EACH_CHOICE(choice, held) {
        if (term_is_provided(choice->term))
            frame_log(frame, frame_track(frame, choice->term), EVENT_LENT, on_path(frame, guard), NULL);
    }
    const Value *contents = memory_read(frame, address);
    EACH_CHOICE(choice, contents) {
        if (choice->term->kind == TERM_CONTENTS && term_has(choice->term, TERM_IS_ENTRY))
            frame_log(frame, frame_track(frame, choice->term), EVENT_LENT, on_path(frame, guard), NULL);
    }
    give_up_contents(frame, address, on_path(frame, guard), because(REASON_LOST_CODE));
    Term *unknown = term_unary(&frame->terms, TERM_CONTENTS, frame_vague(frame, REASON_LOST_CODE));
    memory_store(frame, &(Store){.address = address, .value = unknown->alone, .guard = guard});
}

// With a jump lost, this path may really go anywhere: nothing is known any more of the buffers met so far.
static void forget_all_buffers(Frame *frame) {
    EACH_TRACK(track, frame) {
        if (track_is_object(track) || overlap(frame, track->released, frame->path))
            give_up(frame, track->term, frame->path, because(REASON_LOST_CODE));
        track->released = unless(frame, track->released, frame->path);
    }
}

static void run_lost_code(Frame *frame, const IrInstruction *instruction) {
    for (uint32_t i = 0; i < instruction->argument_count; i++) {
        EACH_CHOICE(choice, frame->now.arguments[i]) forget_place(frame, choice->term, choice->guard);
    }
    streams_note_unknown_code(frame);
    if (instruction->may_jump) forget_all_buffers(frame);
}

static void note_unchecked(Frame *frame) {
    Track *latest = frame->tracks->len ? frame_track_at(frame, frame->tracks->len - 1) : NULL;
    bool is_new = track_is_buffer(latest) && latest->acquired_at.instruction == frame->now.instruction &&
                  !latest->acquired_at.inner;
    frame->unchecked = is_new && !frame->now.target ? latest : NULL;
    const Model *model =
        frame->now.instruction->kind == IR_CALL ? call_model(frame->function, frame->now.instruction) : NULL;
    frame->has_just_released = model && !frame->now.target && model->result == RESULT_STATUS &&
                               model_has_effect(model, EFFECT_RELEASE);
}

void instruction_run(Frame *frame, const IrInstruction *instruction) {
    frame->now = (Operands){.instruction = instruction, .touched = IR_NONE};
    RAISE(frame, on_instruction, instruction);
    if (instruction->kind >= IR_CALL && instruction->kind != IR_END_LIFE)
        evaluate_arguments(frame, instruction);
    switch ((IrInstructionKind)instruction->kind) {
    case IR_ASSIGN: assign(frame, instruction); break;
    case IR_CALL:
        if (instruction->target != IR_NONE) frame->now.target = evaluate_access(frame, instruction->target);
        (instruction->builtin ? builtin_run : call_run)(frame);
        break;
    case IR_LAUNCH: launch(frame, instruction); break;
    case IR_END_LIFE: memory_end_life(frame, instruction->target); break;
    case IR_LOST: run_lost_code(frame, instruction); break;
    }
    if (instruction->kind == IR_CALL || instruction->kind == IR_LAUNCH) note_unchecked(frame);
    doors_flush(frame);
    if (frame->orphans) RAISE(frame, on_owner_dropped, instruction);
}
