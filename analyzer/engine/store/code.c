// The members of a function's IR. What the unit's tables number is named by its key instead, so the rest of
// the file is of no account.
#include "engine/store/members.h"

LIST(IrArgument, M(value), M(is_read_only), M(is_transient), M(span));
LIST(IrInstruction, M(kind), M(builtin), M(result_shape), M(is_virtual), M(is_implicit), M(has_stream),
     M(may_jump), M(target), M(value), M(first_argument), M(argument_count), M(span));
LIST(IrBlock, M(first_instruction), M(instruction_count), M(exit), M(condition), M(then), M(otherwise),
     M(span));

// Its struct is passed with the function.
LIST(IrVariable, M(name), APART(record), M(shape), M(is_temporary), M(is_reference), M(is_number),
     M(leads_to_reals));

static void pass_expr(Stream *stream, const Unit *unit, IrExpr *it) {
    MEMBERS(IrExpr, M(kind), M(shape), M(op), M(is_unsigned), APART(left), APART(right), M(value));
    if (it->kind == IR_GLOBAL || it->kind == IR_FUNCTION)
        stream_entity(stream, (void *)&unit->symbols[it->left]);
    else
        stream_number(stream, it->left + 1);
    if (it->kind == IR_FIELD || it->kind == IR_CONTAINER)
        stream_entity(stream, (void *)&unit->fields[it->right]);
    else
        stream_number(stream, it->right + 1);
}

static void pass_function(Stream *stream, const Function *function, IrFunction *it) {
    const Unit *unit = function->unit;
    stream->unit = unit->ir;
    MEMBERS(IrFunction, APART(symbol), M(role), M(is_assignment), M(has_unwinding), M(only_throws), M(span),
            M(end), M(parameter_count), M(variable_count), M(expr_count), M(argument_count),
            M(instruction_count), M(block_count), ARRAY(variables, variable_count), APART(exprs),
            ARRAY(arguments, argument_count), ARRAY(instructions, instruction_count),
            ARRAY(blocks, block_count));
    stream_entity(stream, (void *)&(const Symbol *){function_symbol(function)});
    for (IrId i = 0; i < it->expr_count; i++) pass_expr(stream, unit, &it->exprs[i]);
    for (IrId i = 0; i < it->variable_count; i++) {
        IrId record = it->variables[i].record;
        stream_entity(stream, (void *)&(Record *){record == IR_NONE ? NULL : unit->records[record]});
    }
}

void pass_code(Stream *stream, void *function) {
    pass_function(stream, function, (IrFunction *)((const Function *)function)->ir);
}

void pass_heading(Stream *stream, void *function) {
    IrFunction heading = *((const Function *)function)->ir;
    if (!function_is_implicit(function)) heading.end = (IrSpan){0};
    heading.variable_count = MIN(heading.variable_count, IR_FIRST_PARAMETER + heading.parameter_count);
    heading.expr_count = heading.argument_count = heading.instruction_count = heading.block_count = 0;
    pass_function(stream, function, &heading);
}
