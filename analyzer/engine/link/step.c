// Reads steps back as names and locations.
#include "engine/link/step.h"

#include "engine/link/program.h"

const Step *step_keep(Arena *arena, Step step) {
    return step.instruction ? arena_copy(arena, &step, sizeof step) : NULL;
}

bool step_equal(const Step *a, const Step *b) {
    for (; a != b && a && b && a->instruction == b->instruction; a = a->inner) b = b->inner;
    return a == b;
}

const Step *step_innermost(const Step *step) {
    while (step->inner) step = step->inner;
    return step;
}

Location step_location(const Step *step) {
    return ir_location(step->function->unit->ir, step->instruction->span);
}

const char *step_function_name(const Step *step) { return step->function->name; }

const char *step_callee_name(const Step *step) {
    if (step->inner) return step->inner->function->name;
    if (step->instruction->kind != IR_CALL && step->instruction->kind != IR_LAUNCH) return NULL;
    if (step->instruction->value == IR_NONE) return NULL;
    const IrFunction *ir = step->function->ir;
    // Shared owners are known by their deleter.
    bool is_share = step->instruction->builtin == IR_SHARE;
    const IrExpr *callee = &ir->exprs[is_share ? ir->arguments[step->instruction->first_argument + 1].value
                                               : step->instruction->value];
    if (callee->kind == IR_FUNCTION) return step->function->unit->symbols[callee->left]->name;
    const Field *field = callee->kind == IR_LOAD ? place_field(step->function, callee->left) : NULL;
    return field ? field->name : NULL;
}

bool step_passes_through(const Step *chain, const Step *step) {
    for (; chain; chain = chain->inner)
        if (step_equal(chain, step)) return true;
    return false;
}
