// A depth-first walk over a function's blocks.
#include "fix/paths.h"

#include "engine/summary/summary.h"
#include "fix/places.h"

typedef struct {
    const Function *function;
    const PathQuery *query;
    bool *is_queued;
    GArray *waiting; // of IrId
} Walk;

static void queue(Walk *walk, IrId block) {
    if (walk->is_queued[block]) return;
    walk->is_queued[block] = true;
    g_array_append_val(walk->waiting, block);
}

static bool never_returns(const Function *function, const IrInstruction *instruction) {
    const Function *callee = called_function(function, instruction);
    const Model *model = call_model(function, instruction);
    if (callee) return callee->summary && callee->summary->returns == GUARD_NEVER;
    return model && model->result == RESULT_NEVER;
}

// Where the block goes if it ends by finding that the call's status is not zero; else IR_NONE.
static IrId failure_edge(const Function *function, const IrBlock *block, const IrInstruction *call) {
    if (block->exit != IR_BRANCH || call->target == IR_NONE) return IR_NONE;
    const IrExpr *test = expr_at(function, block->condition);
    if (is_load_of(function, block->condition, call->target)) return block->then;
    if (test->kind != IR_BINARY || (test->op != IR_EQUAL && test->op != IR_NOT_EQUAL)) return IR_NONE;
    if (!is_load_of(function, test->left, call->target) && !is_load_of(function, test->right, call->target))
        return IR_NONE;
    return test->op == IR_EQUAL ? block->otherwise : block->then;
}

static bool arrives_in(Walk *walk, const IrBlock *block, IrId first) {
    const Function *function = walk->function;
    const PathQuery *query = walk->query;
    for (IrId i = first; i < block->first_instruction + block->instruction_count; i++) {
        const IrInstruction *instruction = &function->ir->instructions[i];
        PathStep step = query->at_instruction(function, instruction, query->context);
        IrId failure = step == PATH_ENDS_ON_SUCCESS ? failure_edge(function, block, instruction) : IR_NONE;
        if (failure != IR_NONE) queue(walk, failure);
        if (step != PATH_GOES_ON || never_returns(function, instruction)) return step == PATH_ARRIVES;
    }
    if (block->exit == IR_GOTO || block->exit == IR_BRANCH) queue(walk, block->then);
    if (block->exit == IR_BRANCH) queue(walk, block->otherwise);
    return block->exit == IR_RETURN && query->arrives_at_return &&
           query->arrives_at_return(function, block, query->context);
}

static bool arrives_from(Walk *walk, const IrInstruction *first) {
    const IrFunction *ir = walk->function->ir;
    IrId index = (IrId)(first - ir->instructions);
    for (const IrBlock *block = ir->blocks; block < ir->blocks + ir->block_count; block++)
        if (index >= block->first_instruction && index < block->first_instruction + block->instruction_count)
            return arrives_in(walk, block, index);
    return false;
}

bool path_exists(const Function *function, const IrInstruction *first, const PathQuery *query) {
    g_autofree bool *is_queued = g_new0(bool, function->ir->block_count);
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(IrId));
    Walk walk = {function, query, is_queued, waiting};
    if (first && arrives_from(&walk, first)) return true;
    if (!first && function->ir->block_count) queue(&walk, 0);
    for (guint i = 0; i < waiting->len; i++) {
        const IrBlock *block = &function->ir->blocks[g_array_index(waiting, IrId, i)];
        if (arrives_in(&walk, block, block->first_instruction)) return true;
    }
    return false;
}
