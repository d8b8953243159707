// Reads where an argument came from, and writes a result.
#include "engine/execute/operands.h"

#include "engine/execute/evaluate.h"
#include "engine/state/memory_write.h"
#include "engine/state/value.h"

Term *call_argument_source(Frame *frame, uint32_t index) {
    if (index >= frame->now.instruction->argument_count) return NULL;
    const IrExpr *expr = &frame->function->ir->exprs[call_argument(frame, index)->value];
    return expr->kind == IR_LOAD ? value_single(evaluate(frame, expr->left)) : NULL;
}

void call_return(Frame *frame, Term *result) {
    if (frame->now.target) memory_assign(frame, frame->now.target, result->alone, GUARD_ALWAYS);
}
