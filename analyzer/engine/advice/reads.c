// Inside a macro every span is that of the macro's use.
#include "engine/advice/reads.h"

#include "engine/advice/places.h"

// A place, or with none of those, any part of a variable.
typedef struct {
    const Function *function;
    IrId place, variable;
} Wanted;

static bool expr_reads(const Wanted *wanted, IrId id) {
    if (id == IR_NONE) return false;
    const IrExpr *expr = expr_at(wanted->function, id);
    if (expr->kind == IR_VARIABLE) return expr->left == wanted->variable;
    if (expr->kind < IR_FIELD) return false;
    if (is_load_of(wanted->function, id, wanted->place)) return true;
    bool has_right = expr->kind == IR_ELEMENT || expr->kind == IR_BINARY;
    return expr_reads(wanted, expr->left) || (has_right && expr_reads(wanted, expr->right));
}

static bool reads(const Wanted *wanted, const IrInstruction *at) {
    if (at->kind == IR_END_LIFE) return false;
    for (IrId i = 0; i < at->argument_count; i++)
        if (expr_reads(wanted, argument_at(wanted->function, at, i))) return true;
    return at->kind <= IR_CALL && (expr_reads(wanted, at->value) || expr_reads(wanted, at->target));
}

bool instruction_reads(const Function *function, const IrInstruction *instruction, IrId place) {
    return reads(&(Wanted){function, place, IR_NONE}, instruction);
}

static bool starts_before(IrSpan span, uint32_t line, uint32_t column) {
    return span.line < line || (span.line == line && span.column < column);
}

static bool starts_within(IrSpan inner, IrSpan outer) {
    return inner.file == outer.file && !starts_before(inner, outer.line, outer.column) &&
           starts_before(inner, outer.end_line, outer.end_column);
}

static bool is_read_within(const Wanted *wanted, IrSpan span) {
    const IrFunction *ir = wanted->function->ir;
    EACH_INSTRUCTION(at, wanted->function) {
        if (!at->is_implicit && starts_within(at->span, span) && reads(wanted, at)) return true;
    }
    for (const IrBlock *block = ir->blocks; block < ir->blocks + ir->block_count; block++)
        if (block->exit == IR_BRANCH && starts_within(block->span, span) &&
            expr_reads(wanted, block->condition))
            return true;
    return false;
}

bool place_is_read_within(const Function *function, IrId place, IrSpan span) {
    return is_read_within(&(Wanted){function, place, IR_NONE}, span);
}

bool variable_is_read_within(const Function *function, IrId variable, IrSpan span) {
    return is_read_within(&(Wanted){function, IR_NONE, variable}, span);
}

bool place_is_read_beyond(const Function *function, IrId place, const Flow *flow, const Loop *loop,
                          const IrInstruction *store) {
    const IrFunction *ir = function->ir;
    Wanted wanted = {function, place, IR_NONE};
    for (IrId id = 0; id < ir->block_count; id++) {
        const IrBlock *block = &ir->blocks[id];
        const IrInstruction *first = ir->instructions + block->first_instruction;
        bool is_inside = flow->loop_of[id] && loop_contains(flow, loop, id);
        for (const IrInstruction *at = first; at < first + block->instruction_count; at++)
            if ((!is_inside || at <= store) && reads(&wanted, at)) return true;
        if (block->exit == IR_BRANCH && (!is_inside || first + block->instruction_count <= store) &&
            expr_reads(&wanted, block->condition))
            return true;
    }
    return false;
}

bool variable_is_read_after(const Function *function, IrId variable, const IrInstruction *instruction) {
    if (!instruction || function->ir->variables[variable].is_temporary) return false;
    const IrInstruction *last = function->ir->instructions + function->ir->instruction_count;
    for (const IrInstruction *end = instruction; end < last && end->kind == IR_END_LIFE; end++)
        if (end->target == variable && starts_within(end->span, instruction->span)) return false;
    // Being stored into is the only mention that reads nothing.
    const IrFunction *ir = function->ir;
    Wanted wanted = {function, IR_NONE, variable};
    EACH_INSTRUCTION(at, function) {
        IrInstruction sources = *at;
        if (at->target != IR_NONE && at->kind <= IR_CALL &&
            expr_at(function, at->target)->kind == IR_VARIABLE)
            sources.target = IR_NONE;
        if (reads(&wanted, &sources)) return true;
    }
    for (const IrBlock *block = ir->blocks; block < ir->blocks + ir->block_count; block++)
        if (block->exit == IR_BRANCH && expr_reads(&wanted, block->condition)) return true;
    return false;
}

static bool starts_with(IrSpan a, IrSpan b) {
    return a.file == b.file && a.line == b.line && a.column == b.column;
}

// Whether a path from the block gets past the code of the span without leaving there.
static bool goes_on(const IrFunction *ir, IrId id, IrSpan exit, bool *is_seen) {
    while (!is_seen[id]) {
        const IrBlock *block = &ir->blocks[id];
        is_seen[id] = true;
        if (block->exit == IR_HALT || (block->exit != IR_BRANCH && starts_with(block->span, exit)))
            return false;
        if (block->exit == IR_RETURN || (block->span.line && !starts_within(block->span, exit))) return true;
        if (block->exit == IR_BRANCH && goes_on(ir, block->otherwise, exit, is_seen)) return true;
        id = block->then;
    }
    return false;
}

// A plain `return` may have branches too, but leaves on each of them.
bool exit_is_in_macro(const Function *function, IrSpan exit) {
    const IrFunction *ir = function->ir;
    g_autofree bool *is_seen = g_new0(bool, ir->block_count);
    for (IrId id = 0; id < ir->block_count; id++)
        if (ir->blocks[id].exit == IR_BRANCH && starts_within(ir->blocks[id].span, exit) &&
            goes_on(ir, id, exit, is_seen))
            return true;
    return false;
}

static bool is_in_scope(const Function *function, IrId variable, IrSpan span) {
    bool is_declared = false, ends_later = false, ends = false;
    EACH_INSTRUCTION(at, function) {
        bool is_earlier = starts_before(at->span, span.line, span.column);
        bool is_end = at->kind == IR_END_LIFE && at->target == variable;
        is_declared |= is_earlier && reads(&(Wanted){function, IR_NONE, variable}, at);
        ends |= is_end;
        ends_later |= is_end && !is_earlier;
    }
    return is_declared && (ends_later || !ends);
}

bool variable_is_hidden(const Function *function, IrId variable, IrSpan span) {
    const IrVariable *variables = function->ir->variables;
    for (IrId other = variable + 1; other < function->ir->variable_count; other++)
        if (!variables[other].is_temporary && g_str_equal(variables[other].name, variables[variable].name) &&
            is_in_scope(function, other, span))
            return true;
    return false;
}
