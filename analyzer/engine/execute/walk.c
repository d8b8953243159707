// Runs the blocks in order, each once for all the paths that reach it.
//
// A loop is run twice: as it is entered, and then with its counters standing for "any later iteration". That
// is enough to see a buffer lost to, or released again by, the next iteration.
#include "engine/execute/walk.h"

#include "engine/execute/evaluate.h"
#include "engine/execute/instructions.h"
#include "engine/execute/loops.h"
#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/holders.h"
#include "engine/state/memory_read.h"
#include "engine/state/tangles.h"
#include "engine/state/value.h"

// Adds to `other` what `path` knows of unknowns that `other` never met, such as "the call in that branch
// succeeded". It changes no meaning, and keeps a check inside a branch from doubling the condition after it.
static Guard share_checks(const Frame *frame, Guard path, Guard other) {
    Guard shared = other, top, rest;
    uint32_t oldest = guard_node(frame->guards, other).symbol;
    for (unsigned past = 0; past < 8 && guard_split_top(frame->guards, path, &top, &rest); path = rest) {
        uint32_t symbol = guard_node(frame->guards, path).symbol;
        Guard born = frame->terms.all[symbol]->born;
        if (born && !overlap(frame, born, other))
            shared = both(frame, shared, top);
        else
            past += symbol < oldest;
    }
    return shared;
}

// When every path that met the latest unknown agrees about it, the waiting paths may as well agree too.
static void share_latest_check(Frame *frame) {
    Guard check, rest,
        born = frame->path > GUARD_ALWAYS
                   ? frame->terms.all[guard_node(frame->guards, frame->path).symbol]->born
                   : GUARD_NEVER;
    if (!born || !guard_split_top(frame->guards, frame->path, &check, &rest) || check == frame->shared_check)
        return;
    if (overlap(frame, born, frame->returned)) return;
    // The latest is the likeliest to have met it.
    for (guint i = frame->waiting_blocks->len; i-- > 0;)
        if (overlap(frame, born, frame->waiting[g_array_index(frame->waiting_blocks, IrId, i)])) return;
    for (guint i = 0; i < frame->waiting_blocks->len; i++) {
        Guard *waiting = &frame->waiting[g_array_index(frame->waiting_blocks, IrId, i)];
        *waiting = both(frame, *waiting, check);
    }
    frame->returned = both(frame, frame->returned, check);
    frame->shared_check = check;
}

static void tidy_path(Frame *frame) {
    share_latest_check(frame);
    tangles_loosen_path(frame);
}

static Guard join(const Frame *frame, Guard a, Guard b) {
    if (!a || !b) return a ? a : b;
    return either(frame, share_checks(frame, b, a), share_checks(frame, a, b));
}

static void send(Frame *frame, IrId block, Guard path) {
    if (!path) return;
    if (!frame->waiting[block]) g_array_append_val(frame->waiting_blocks, block);
    frame->waiting[block] = join(frame, frame->waiting[block], path);
}

static Guard take(Frame *frame, IrId block) {
    Guard path = frame->waiting[block];
    frame->waiting[block] = GUARD_NEVER;
    for (guint i = frame->waiting_blocks->len; path && i-- > 0;) {
        if (g_array_index(frame->waiting_blocks, IrId, i) != block) continue;
        g_array_remove_index(frame->waiting_blocks, i);
        break;
    }
    frame_set_path(frame, path);
    return path;
}

// A process that ends here has not lost what its variables still hold.
static void halt(Frame *frame, Guard path) {
    if (frame->waiting_blocks->len || !frame->buffer_order) return;
    holders_find(frame, GUARD_ALWAYS);
    RAISE(frame, on_process_end, &(Ending){path, GUARD_ALWAYS, NULL});
}

static bool run_instructions(Frame *frame, const IrBlock *block) {
    const IrInstruction *instructions = frame->function->ir->instructions + block->first_instruction;
    for (uint32_t i = 0; i < block->instruction_count && frame->path && !guards_exhausted(frame->guards);
         i++) {
        Guard before = frame->path;
        instruction_run(frame, &instructions[i]);
        if (!frame->path)
            halt(frame, before);
        else if (frame->path != before)
            tidy_path(frame);
    }
    return frame->path != GUARD_NEVER;
}

// A use inside a condition is reported at the condition.
static Guard test(Frame *frame, const IrBlock *block) {
    frame->condition =
        (IrInstruction){.kind = IR_ASSIGN, .target = IR_NONE, .value = block->condition, .span = block->span};
    frame->now = (Operands){.instruction = &frame->condition, .touched = IR_NONE};
    return tangles_cut_test(frame, evaluate_condition(frame, block->condition));
}

static void log_exit(Frame *frame, const IrBlock *block, Guard then, Guard otherwise) {
    g_array_append_val(frame->branches, ((Branch){block, then, otherwise, ++frame->order}));
}

static void run_block(Frame *frame, IrId id);

static void branch(Frame *frame, const IrBlock *block, bool is_loop_test) {
    frame->is_in_loop_test = is_loop_test;
    Guard condition = test(frame, block);
    frame->is_in_loop_test = false;
    Guard then = on_path(frame, condition), otherwise = unless(frame, frame->path, condition);
    if (then && otherwise) log_exit(frame, block, then, otherwise);
    send(frame, block->then, then);
    send(frame, block->otherwise, otherwise);
    // A loop's failed checks would otherwise wait for its end, and weigh on every store until then.
    const IrBlock *blocks = frame->function->ir->blocks;
    if (frame->loop && blocks[block->then].exit == IR_HALT) run_block(frame, block->then);
    if (frame->loop && blocks[block->otherwise].exit == IR_HALT) run_block(frame, block->otherwise);
}

static void run_block(Frame *frame, IrId id) {
    const IrBlock *block = &frame->function->ir->blocks[id];
    if (!take(frame, id)) return;
    frame->ran_at[id] = frame->order;
    tidy_path(frame);
    if (!run_instructions(frame, block)) return;
    switch ((IrExitKind)block->exit) {
    case IR_GOTO: send(frame, block->then, frame->path); break;
    case IR_BRANCH: branch(frame, block, frame->loop && frame->loop->header == id); break;
    case IR_HALT: halt(frame, frame->path); break;
    case IR_RETURN:
        RAISE(frame, on_return, block);
        log_exit(frame, block, frame->path, GUARD_NEVER);
        frame->returned = join(frame, frame->returned, frame->path);
        break;
    }
}

static void run_loop(Frame *frame, const Loop *loop);

static void run_pass(Frame *frame, const Loop *loop) {
    for (uint32_t i = 0; i < loop->block_count && !guards_exhausted(frame->guards); i++) {
        const Loop *inner = frame->flow->loop_of[loop->blocks[i]];
        if (inner == loop)
            run_block(frame, loop->blocks[i]);
        else
            run_loop(frame, inner);
    }
}

// The paths that would go round again leave by the loop's test. Where the test says otherwise, they are in
// doubt.
static void leave_loop(Frame *frame, const LoopRun *run) {
    const Loop *loop = run->loop;
    const IrBlock *header = &frame->function->ir->blocks[loop->header];
    loop_forget_counters(frame, run);
    if (loop->exit == IR_NONE) return;
    Guard unwilling = frame->path;
    if (header->exit == IR_BRANCH && (header->then == loop->exit || header->otherwise == loop->exit) &&
        header->then != loop->header) {
        uint32_t first_track = frame->tracks->len;
        if (!run_instructions(frame, header)) return;
        Guard condition = test(frame, header);
        Guard leaves =
            header->then == loop->exit ? on_path(frame, condition) : unless(frame, frame->path, condition);
        unwilling = frame_certain(frame, unless(frame, frame->path, leaves), leaves);
        // What the test itself acquires for a further iteration is that iteration's business.
        for (Track *made = frame_track_at(frame, first_track); made;
             made = frame_track_at(frame, made->index + 1))
            if (track_is_object(made)) hand_over(frame, made->term, unless(frame, frame->path, leaves));
    }
    loop_cut_short(frame, run, unwilling);
    send(frame, loop->exit, frame->path);
}

// The paths that run the body only once keep their exact counters. Returns whether any others are left.
static bool leave_after_one_pass(Frame *frame, const Loop *loop) {
    const IrBlock *header = &frame->function->ir->blocks[loop->header];
    if (header->exit != IR_BRANCH || header->instruction_count || header->otherwise != loop->exit)
        return true;
    Guard stays = test(frame, header);
    send(frame, loop->exit, unless(frame, frame->path, stays));
    frame_set_path(frame, on_path(frame, stays));
    return frame->path != GUARD_NEVER;
}

// Only some paths go round a third time; a new unknown tells them from those that leave now.
static bool run_third_pass(Frame *frame, LoopRun *run) {
    Guard goes_on = term_at_most(&frame->terms, frame_fresh(frame, 0), 0), parked = frame->parked;
    Guard stops = unless(frame, frame->path, goes_on);
    frame->parked = either(frame, parked, stops);
    send(frame, run->loop->header, on_path(frame, goes_on));
    run_pass(frame, run->loop);
    if (take(frame, run->loop->header)) loop_end_iteration(frame, run);
    frame->parked = parked;
    frame_set_path(frame, either(frame, frame->path, stops));
    return frame->path != GUARD_NEVER;
}

static void run_passes(Frame *frame, LoopRun *run) {
    const Loop *loop = run->loop;
    run_pass(frame, loop);
    if (!take(frame, loop->header)) return;
    run->repeats = frame->path;
    if (loop_is_worth_repeating(frame, run)) {
        if (!leave_after_one_pass(frame, loop)) return;
        loop_widen_counters(frame, run);
        send(frame, loop->header, frame->path);
        run_pass(frame, loop);
        if (!take(frame, loop->header)) return;
        run->repeats = either(frame, run->repeats, frame->path);
        loop_end_iteration(frame, run);
        if (!loop_can_run_out(frame, run) ||
            (loop_needs_third_pass(frame, run) && !run_third_pass(frame, run)))
            return;
    } else {
        loop_skip_iterations(frame, run);
    }
    leave_loop(frame, run);
}

// How often a loop ran is of no interest after one that only computes.
static void forget_iterations(Frame *frame, const LoopRun *run, uint32_t first_term) {
    const Loop *loop = run->loop;
    if (!run->second_order || loop->has_side_exit || loop->exit == IR_NONE ||
        MAX(frame->event_order, frame->buffer_order) > run->first_order || !take(frame, loop->exit))
        return;
    tangles_forget_since(frame, first_term);
    send(frame, loop->exit, frame->path);
}

static void run_loop(Frame *frame, const Loop *loop) {
    const Loop *outer = frame->loop;
    uint32_t first_term = frame->terms.count;
    LoopRun run = loop_start(frame, loop);
    frame->loop = loop;
    frame->loop_depth++;
    run_passes(frame, &run);
    frame->loop_depth--;
    frame->loop = outer;
    loop_finish(frame, &run);
    forget_iterations(frame, &run, first_term);
}

// A `main` that reports failure has not lost what its variables still hold.
static Guard failing_ends(Frame *frame) {
    Term *result = term_local(&frame->terms, IR_RESULT);
    if (!frame->function->is_main || !result->cell) return GUARD_NEVER;
    return unless(frame, frame->returned, value_is_zero(frame, memory_load(frame, result)));
}

// No call passes a value that has no case.
static void rule_out_other_cases(Frame *frame) {
    const Function *function = frame->function;
    Terms *terms = &frame->terms;
    Term *selector = term_unary(terms, TERM_INITIAL, term_local(terms, function->selector));
    Guard other = GUARD_ALWAYS;
    for (int value = 0; value <= IR_MAX_POSSIBLE; value++)
        if (function->cases >> value & 1U)
            other = unless(frame, other,
                           term_compare(terms, IR_EQUAL, false, selector, term_constant(terms, value)));
    g_array_append_val(frame->made_up, other);
}

Ending walk_function(Frame *frame) {
    if (frame->function->cases) rule_out_other_cases(frame);
    send(frame, 0, GUARD_ALWAYS);
    run_pass(frame, &frame->flow->body);
    g_array_set_size(frame->waiting_blocks, 0);
    frame_set_path(frame, frame->returned);
    frame->now = (Operands){.touched = IR_NONE};
    Ending ending = {frame->returned, failing_ends(frame), NULL};
    frame->in_variables = ending.in_variables;
    if (guards_exhausted(frame->guards)) return ending;
    doors_flush(frame);
    holders_find(frame, ending.in_variables);
    RAISE(frame, on_function_end, &ending);
    return ending;
}
