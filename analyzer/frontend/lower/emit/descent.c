// Hands a node back to the lowering of syntax, which lies above this folder.
#include "frontend/lower/emit/descent.h"

#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/tree/types.h"

Operand lower_expression(Body *b, Node *node, const Want *want) {
    return b->steps->expression(b, node, want);
}

IrId lower_value(Body *b, Node *node) { return value_of(b, lower_expression(b, node, NULL)); }

IrId lower_address(Body *b, Node *node) {
    Operand operand = lower_expression(b, node, NULL);
    return operand.is_place ? operand.id : address_of(b, operand, node_span(b, node));
}

void lower_into(Body *b, Node *node, const Want *want) { store(b, lower_expression(b, node, want), want); }

void lower_effects(Body *b, Node *node) { lower_expression(b, node, UNUSED); }

Operand lower_assignment(Body *b, Operand target, Node *value, IrSpan span) {
    Want want = {target.id, target.type, span};
    // A braced list or a constructor builds in place, and may read what it replaces.
    bool is_built = type_shape(target.type) == IR_AGGREGATE &&
                    (unwrap(b, value)->cursor.kind != CXCursor_CallExpr ||
                     clang_getCursorReferenced(unwrap(b, value)->cursor).kind == CXCursor_Constructor);
    store(b, lower_expression(b, value, is_built ? NULL : &want), &want);
    return target;
}
