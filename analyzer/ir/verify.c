// Checks every index of a unit, so that code which walks the IR need not.
#include "ir/verify.h"

static bool is_none_or_below(IrId id, uint32_t count) { return id == IR_NONE || id < count; }

static bool is_range_within(IrId first, uint32_t length, uint32_t count) {
    return (uint64_t)first + length <= count;
}

static bool is_valid_span(const IrUnit *unit, IrSpan span) {
    return is_none_or_below(span.file, unit->file_count);
}

static bool is_valid_expr(const IrUnit *unit, const IrFunction *function, IrId id) {
    const IrExpr *expr = &function->exprs[id];
    if (expr->shape > IR_AGGREGATE || expr->op > IR_LESS_EQUAL) return false;
    switch (expr->kind) {
    case IR_CONSTANT:
    case IR_LITERAL:
    case IR_OPAQUE: return true;
    case IR_VARIABLE: return expr->left < function->variable_count;
    case IR_GLOBAL:
    case IR_FUNCTION: return expr->left < unit->symbol_count;
    case IR_FIELD:
    case IR_CONTAINER: return expr->left < id && expr->right < unit->field_count;
    case IR_DECAY:
    case IR_LOAD: return expr->left < id;
    case IR_ELEMENT:
    case IR_BINARY: return expr->left < id && expr->right < id;
    default: return false;
    }
}

static bool is_valid_instruction(const IrUnit *unit, const IrFunction *function, const IrInstruction *step) {
    uint32_t exprs = function->expr_count;
    if (step->result_shape > IR_AGGREGATE || !is_valid_span(unit, step->span)) return false;
    if (!is_range_within(step->first_argument, step->argument_count, function->argument_count)) return false;
    switch (step->kind) {
    case IR_ASSIGN: return step->target < exprs && step->value < exprs;
    case IR_CALL: return is_none_or_below(step->target, exprs) && step->value < exprs;
    case IR_END_LIFE: return step->target < function->variable_count && is_none_or_below(step->value, exprs);
    case IR_LAUNCH:
    case IR_LOST: return is_none_or_below(step->target, exprs) && is_none_or_below(step->value, exprs);
    default: return false;
    }
}

static bool is_valid_block(const IrUnit *unit, const IrFunction *function, const IrBlock *block) {
    uint32_t blocks = function->block_count;
    if (!is_valid_span(unit, block->span)) return false;
    if (!is_range_within(block->first_instruction, block->instruction_count, function->instruction_count))
        return false;
    if (block->exit == IR_BRANCH)
        return block->condition < function->expr_count && block->then < blocks && block->otherwise < blocks;
    if (block->condition != IR_NONE || block->otherwise != IR_NONE) return false;
    if (block->exit == IR_GOTO) return block->then < blocks;
    return block->exit <= IR_HALT && block->then == IR_NONE;
}

static bool is_valid_builtin(const IrInstruction *instruction) {
    static const IrId ARGUMENTS[] = {
        [IR_SHARE] = 3,    [IR_HAS_NO_OWNER] = 2, [IR_EACH_INDEX] = 0, [IR_DISCARD] = 2,
        [IR_RELOCATE] = 2, [IR_CAPTURE] = 2,      [IR_MADE_AS] = 2};
    if (instruction->builtin == IR_NO_BUILTIN) return true;
    return instruction->kind == IR_CALL && instruction->builtin <= IR_MADE_AS &&
           instruction->argument_count == ARGUMENTS[instruction->builtin] &&
           (instruction->builtin != IR_HAS_NO_OWNER || instruction->target != IR_NONE);
}

static bool is_valid_heading(const IrUnit *unit, const IrFunction *function) {
    bool has_symbol = function->symbol < unit->symbol_count;
    if (function->role == IR_INITIALIZER ? function->symbol != IR_NONE : !has_symbol) return false;
    return function->role <= IR_INITIALIZER && function->block_count > 0 &&
           function->parameter_count < function->variable_count && is_valid_span(unit, function->span) &&
           is_valid_span(unit, function->end);
}

static bool is_valid_function(const IrUnit *unit, const IrFunction *function) {
    bool valid = is_valid_heading(unit, function);
    for (IrId i = 0; valid && i < function->instruction_count; i++)
        valid = is_valid_builtin(&function->instructions[i]);
    for (IrId i = 0; valid && i < function->variable_count; i++) {
        const IrVariable *variable = &function->variables[i];
        valid = variable->name && variable->shape <= IR_AGGREGATE &&
                is_none_or_below(variable->record, unit->record_count);
    }
    for (IrId i = 0; valid && i < function->expr_count; i++) valid = is_valid_expr(unit, function, i);
    for (IrId i = 0; valid && i < function->argument_count; i++)
        valid = function->arguments[i].value < function->expr_count &&
                is_valid_span(unit, function->arguments[i].span);
    for (IrId i = 0; valid && i < function->instruction_count; i++)
        valid = is_valid_instruction(unit, function, &function->instructions[i]);
    for (IrId i = 0; valid && i < function->block_count; i++)
        valid = is_valid_block(unit, function, &function->blocks[i]);
    return valid;
}

static bool has_valid_declarations(const IrUnit *unit) {
    bool valid = true;
    for (IrId i = 0; valid && i < unit->symbol_count; i++) {
        const IrSymbol *symbol = &unit->symbols[i];
        valid = symbol->key && symbol->name && is_none_or_below(symbol->record, unit->record_count);
    }
    for (IrId i = 0; valid && i < unit->annotation_count; i++)
        valid = unit->annotations[i].text && unit->annotations[i].symbol < unit->symbol_count;
    for (IrId i = 0; valid && i < unit->record_count; i++)
        valid = unit->records[i].key && unit->records[i].name &&
                is_none_or_below(unit->records[i].bare_base, unit->record_count);
    for (IrId i = 0; valid && i < unit->field_count; i++) {
        const IrField *field = &unit->fields[i];
        valid = field->name && field->shape <= IR_AGGREGATE && field->kind <= IR_SHARED &&
                field->owner < unit->record_count && is_none_or_below(field->record, unit->record_count);
    }
    return valid;
}

bool ir_unit_is_valid(const IrUnit *unit) {
    bool valid = unit->file_count > 0 && has_valid_declarations(unit);
    for (IrId i = 0; valid && i < unit->file_count; i++) valid = unit->files[i] != NULL;
    for (IrId i = 0; valid && i < unit->inclusion_count; i++) valid = unit->inclusions[i].path;
    for (IrId i = 0; valid && i < unit->skipped_count; i++) valid = unit->skipped[i].path;
    for (IrId i = 0; valid && i < unit->gap_count; i++) valid = unit->gaps[i].kind <= GAP_BUDGET;
    for (IrId i = 0; valid && i < unit->function_count; i++)
        valid = is_valid_function(unit, &unit->functions[i]);
    return valid;
}
