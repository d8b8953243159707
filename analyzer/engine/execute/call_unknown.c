// Assumes the quietest thing of a callee that is not known.
#include "engine/execute/call_unknown.h"

#include "engine/execute/operands.h"
#include "engine/link/inspection.h"
#include "engine/state/doors.h"
#include "engine/state/lasting.h"
#include "engine/state/memory_write.h"
#include "engine/state/references.h"
#include "engine/state/streams.h"
#include "engine/state/value.h"

enum { MAX_UNKNOWN_CALLS = 256 };

static void log_loan(Frame *frame, Term *pointer, Guard guard, Loan loan) {
    Term *root = pointer->root;
    bool is_callers =
        (root->kind == TERM_INITIAL || root->kind == TERM_CONTENTS) && term_has(root, TERM_IS_ENTRY);
    if (term_has(root, TERM_IS_NUMBER) || pointer->kind == TERM_FIELD ||
        (root->kind != TERM_OBJECT && !is_callers))
        return;
    frame_log(frame, frame_track(frame, root), EVENT_LENT, guard, NULL)->loan = loan;
}

static void lend_contents(Frame *frame, Term *address, Guard guard, Cause cause) {
    const Value *contents = memory_read(frame, address);
    EACH_CHOICE(choice, contents) log_loan(frame, choice->term, both(frame, guard, choice->guard), (Loan){0});
    give_up_contents(frame, address, guard, cause);
}

static void lend_pointer(Frame *frame, Term *pointer, Guard guard, Cause cause, uint32_t index) {
    if (pointer->kind == TERM_FIELD) lend_contents(frame, pointer, guard, cause);
    log_loan(frame, pointer, guard, (Loan){cause.reason == REASON_NO_BODY ? cause.callee : NULL, (int)index});
    give_up(frame, pointer, guard, cause);
}

static Term *unknown_answer(Frame *frame, Cause cause) {
    return frame_vague(frame, reason_is_limit(cause.reason) ? cause.reason : REASON_UNKNOWN_RESULT);
}

// The callee may have left the memory as it was, so what an earlier test said of it may still hold.
static Term *new_contents(Frame *frame, Term *block, Cause cause) {
    Term *old = block->first_child ? NULL : value_single(memory_read(frame, block));
    bool is_untested =
        old && block->kind == TERM_LOCAL && (old->kind == TERM_CONSTANT || term_has(old, TERM_IS_UNSET));
    return term_unary(&frame->terms, TERM_CONTENTS,
                      is_untested ? frame_fresh(frame, 0) : unknown_answer(frame, cause));
}

static bool is_number(const Term *term) {
    return term_has(term->root, TERM_IS_NUMBER) ||
           (term->kind == TERM_OPERATION && term_has(term->left->root, TERM_IS_NUMBER));
}

// A function that hands its own parameter back to itself does no more with it than it does here.
static bool is_passed_to_itself(const Frame *frame, uint32_t index, Cause cause) {
    const Term *argument = value_single(frame->now.arguments[index]),
               *root = argument ? argument->root : NULL;
    return cause.reason == REASON_RECURSION && cause.callee == function_symbol(frame->function) && root &&
           root->kind == TERM_INITIAL && root->left->kind == TERM_LOCAL &&
           root->left->number == IR_FIRST_PARAMETER + index && !call_argument_is_aggregate(frame, index);
}

// Within a circle. Returns whether the callee is known to keep nothing that the argument leads to.
static bool lend_to_circle(Frame *frame, uint32_t index, Cause cause) {
    if (cause.reason != REASON_RECURSION || !frame->group_reaches || !cause.callee) return false;
    Reach reach = frame->group_reaches[cause.callee->function->place_in_group];
    uint64_t bit = argument_bit((int)index);
    if (!bit || (reach.kept & bit) || index >= cause.callee->function->ir->parameter_count) return false;
    if (reach.lasting & bit) lasting_mark_argument(frame, index);
    EACH_CHOICE(choice, frame->now.arguments[index]) {
        if (choice->term->root->kind < TERM_LOCAL) continue;
        if (track_is_counted(choice->term->track))
            references_share(frame, choice->term, on_path(frame, choice->guard), NULL, NULL);
        if (!(reach.written & bit) || call_argument_is_aggregate(frame, index)) continue;
        Term *block = term_block(&frame->terms, choice->term);
        memory_scribble(frame, block, new_contents(frame, block, cause), choice->guard);
    }
    return true;
}

// A function that is too large to follow may still be seen to store no pointer. It may change numbers.
static bool lend_to_reader(Frame *frame, uint32_t index, Cause cause) {
    const Function *callee = cause.reason == REASON_TOO_LARGE && cause.callee ? cause.callee->function : NULL;
    if (!callee || !callee->only_reads || callee->releases || call_argument_is_aggregate(frame, index))
        return false;
    lasting_mark_argument(frame, index);
    EACH_CHOICE(choice, frame->now.arguments[index]) {
        if (choice->term->root->kind < TERM_LOCAL || is_number(choice->term) ||
            call_argument(frame, index)->is_read_only)
            continue;
        Term *block = term_block(&frame->terms, choice->term);
        memory_scribble(frame, block, new_contents(frame, block, cause), choice->guard);
    }
    return true;
}

static bool is_only_inspected(uint32_t index, Cause cause) {
    bool is_limit = cause.reason == REASON_TOO_LARGE || cause.reason == REASON_RECURSION ||
                    cause.reason == REASON_VARIADIC || cause.reason == REASON_ALIASED;
    return is_limit && cause.callee && cause.callee->function &&
           function_only_inspects(cause.callee->function, index);
}

void call_unknown_pass(Frame *frame, uint32_t index, Cause cause) {
    if (is_only_inspected(index, cause)) {
        if (!is_passed_to_itself(frame, index, cause)) lasting_mark_argument(frame, index);
        return;
    }
    if (lend_to_circle(frame, index, cause) || lend_to_reader(frame, index, cause)) return;
    bool has_no_body = cause.reason == REASON_NO_BODY;
    bool may_keep = !has_no_body || !(cause.callee->borrowed & argument_bit((int)index));
    if (has_no_body && (cause.callee->only_looked_at & argument_bit((int)index))) {
        lasting_mark_argument(frame, index);
        return;
    }
    bool is_copy = call_argument_is_aggregate(frame, index),
         is_read_only = call_argument(frame, index)->is_read_only;
    if (!is_passed_to_itself(frame, index, cause)) lasting_mark_argument(frame, index);
    EACH_CHOICE(choice, frame->now.arguments[index]) {
        if (choice->term->root->kind < TERM_LOCAL || (!is_copy && is_number(choice->term))) continue;
        Guard guard = on_path(frame, choice->guard);
        Term *block = is_copy ? choice->term : term_block(&frame->terms, choice->term);
        // A function that only borrows an object may still release what the object holds.
        if (is_copy ? may_keep : !may_keep && !is_read_only)
            lend_contents(frame, block, guard, cause);
        else if (may_keep && !is_read_only)
            lend_pointer(frame, choice->term, guard, cause, index);
        else if (may_keep && (block->is_listed || block->kind != TERM_BLOCK))
            give_up_contents(frame, block, guard, cause);
        if (!is_copy && !is_read_only)
            memory_scribble(frame, block, new_contents(frame, block, cause), choice->guard);
    }
}

// A second call of the same function may well give the same answer as the first.
static bool was_called_before(Frame *frame, const Symbol *callee) {
    if (frame->unknowns->len >= MAX_UNKNOWN_CALLS || g_ptr_array_find(frame->unknowns, callee, NULL))
        return true;
    g_ptr_array_add(frame->unknowns, (void *)callee);
    return false;
}

// It then most likely tells whether that call failed.
static bool is_given_status(const Frame *frame) {
    for (uint32_t i = 0; i < frame->now.instruction->argument_count; i++) {
        EACH_CHOICE(choice, frame->now.arguments[i]) {
            if (term_has(choice->term, TERM_IS_STATUS)) return true;
        }
    }
    return false;
}

// The library is asked about a member object, as in `name == wanted`. Other methods may ask the same,
// and get the same answer.
static bool is_question_about_member(const Frame *frame, const Symbol *callee) {
    const IrInstruction *call = frame->now.instruction;
    bool has_member = false;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const IrExpr *value = &frame->function->ir->exprs[call_argument(frame, i)->value];
        has_member |=
            value->kind == IR_FIELD && frame->function->unit->fields[value->right]->shape == IR_AGGREGATE;
    }
    return has_member && callee->is_system && call->result_shape == IR_INTEGER;
}

void call_unknown(Frame *frame, Reason reason, const Symbol *callee) {
    Cause cause = {reason, true, callee};
    bool has_no_body = reason == REASON_NO_BODY;
    for (uint32_t i = 0; i < frame->now.instruction->argument_count; i++) call_unknown_pass(frame, i, cause);
    if (!has_no_body || !callee->never_waits) streams_note_unknown_code(frame);
    if (has_no_body && !frame->now.target)
        g_array_append_val(frame->blind_calls,
                           ((BlindCall){frame->path, ++frame->order, callee, frame->now.instruction}));
    if (!frame->now.target) return;
    bool is_vague = !has_no_body || is_given_status(frame) || was_called_before(frame, callee) ||
                    is_question_about_member(frame, callee);
    Term *result = is_vague ? unknown_answer(frame, cause) : frame_fresh(frame, 0);
    result->is_unknown_result = has_no_body;
    bool is_aggregate = frame->now.instruction->result_shape == IR_AGGREGATE;
    call_return(frame, is_aggregate ? term_unary(&frame->terms, TERM_CONTENTS, result) : result);
}
