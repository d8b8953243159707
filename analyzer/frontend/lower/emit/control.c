// Control flow that is not lowered from a statement of its own: the cases of a switch, and counted loops.
#include "frontend/lower/emit/control.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/scopes.h"

void add_case(Body *b, IrId low, IrId high, IrSpan span) {
    Case label = {low, high, new_block(b), span};
    if (b->in_switch) g_array_append_val(b->in_switch->cases, label);
    enter_block(b, label.block);
}

CountedLoop begin_counted_loop(Body *b, IrId from, IrId limit, IrSpan span) {
    Type *integer = b->unit->integer_type;
    CountedLoop loop = {
        .counter = new_temporary(b, integer, NULL)->address, .header = new_block(b), .span = span};
    loop.index = make_load(b, loop.counter, IR_INTEGER);
    emit_assign(b, loop.counter, from, span);
    enter_block(b, loop.header);
    loop.exit = begin_if(b, make_binary(b, IR_LESS, loop.index, limit, integer), span);
    return loop;
}

void end_counted_loop(Body *b, CountedLoop loop) {
    emit_assign(b, loop.counter,
                make_binary(b, IR_ADD, loop.index, make_integer(b, 1), b->unit->integer_type), loop.span);
    end_with_goto(b, loop.header, NO_SPAN);
    enter_block(b, loop.exit);
}
