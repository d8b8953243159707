// Lowers expressions. Effects are emitted in source order, and what remains is a pure operand.
#include "frontend/lower/syntax/expressions.h"

#include "frontend/lower/cxx/containers.h"
#include "frontend/lower/cxx/lambdas.h"
#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/referents.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/emit/unwinding.h"
#include "frontend/lower/recovery/damage.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/syntax/atomics.h"
#include "frontend/lower/syntax/broken.h"
#include "frontend/lower/syntax/calls.h"
#include "frontend/lower/syntax/casts.h"
#include "frontend/lower/syntax/conditions.h"
#include "frontend/lower/syntax/lists.h"
#include "frontend/lower/syntax/names.h"
#include "frontend/lower/syntax/statements.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

static Operand lower_integer(Body *b, Node *node) {
    int64_t value = 0;
    Type *type = node_type(b, node);
    if (!evaluate_integer(node->cursor, &value)) return opaque_operand(b, type);
    return value_operand(b, make_integer(b, value), type);
}

static Operand lower_real(Body *b, Node *node) {
    CXEvalResult result = clang_Cursor_Evaluate(node->cursor);
    if (!result) return opaque_operand(b, node_type(b, node));
    double real = clang_EvalResult_getAsDouble(result);
    clang_EvalResult_dispose(result);
    int64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    return value_operand(b, bits ? make_literal(b, bits, IR_REAL) : make_constant(b, 0, IR_REAL),
                         node_type(b, node));
}

static Operand lower_string(Body *b, Node *node) {
    CXString text = clang_getCursorSpelling(node->cursor);
    uint64_t hash = 0xcbf29ce484222325U; // FNV-1a
    for (const char *c = clang_getCString(text); c && *c; c++) hash = (hash ^ (uint8_t)*c) * 0x100000001b3U;
    clang_disposeString(text);
    return value_operand(b, make_literal(b, (int64_t)hash, IR_POINTER),
                         pointer_to(b->unit, node_type(b, node)->inner));
}

static Operand update(Body *b, Node *node, enum CXBinaryOperatorKind op, Operand target, Operand change) {
    if (!target.is_place || target.type->record) return lose_node(b, node);
    emit_assign(b, target.id, value_of(b, apply_operator(b, op, target, change)), node_span(b, node));
    return target;
}

static Operand lower_step(Body *b, Node *node, enum CXUnaryOperatorKind kind, const Want *want) {
    bool is_up = kind == CXUnaryOperator_PreInc || kind == CXUnaryOperator_PostInc;
    bool is_postfix = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PostDec;
    enum CXBinaryOperatorKind op = is_up ? CXBinaryOperator_Add : CXBinaryOperator_Sub;
    Operand target = lower_expression(b, node->children, NULL);
    if (!is_postfix || is_unused(want) || target.type->record)
        return update(b, node, op, target, integer_operand(b, 1));
    Range range = node_range(b, node);
    IrId before = snapshot(b, value_of(b, target), target.type, &range);
    update(b, node, op, target, integer_operand(b, 1));
    return value_operand(b, before, target.type);
}

static Operand lower_arithmetic_prefix(Body *b, Node *node, enum CXUnaryOperatorKind kind) {
    Operand operand = lower_expression(b, node->children, NULL);
    Operand zero = value_operand(b, make_constant(b, 0, type_shape(operand.type)), operand.type);
    if (kind == CXUnaryOperator_LNot) return apply_operator(b, CXBinaryOperator_EQ, operand, zero);
    if (kind == CXUnaryOperator_Not)
        return apply_operator(b, CXBinaryOperator_Xor, operand, integer_operand(b, -1));
    if (kind == CXUnaryOperator_Minus) return apply_operator(b, CXBinaryOperator_Sub, zero, operand);
    return value_operand(b, value_of(b, operand), operand.type);
}

static Operand lower_unary(Body *b, Node *node, const Want *want) {
    if (child_count(b, node) != 1) return lose_node(b, node);
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(node->cursor);
    switch (kind) {
    case CXUnaryOperator_PostInc:
    case CXUnaryOperator_PostDec:
    case CXUnaryOperator_PreInc:
    case CXUnaryOperator_PreDec: return lower_step(b, node, kind, want);
    case CXUnaryOperator_AddrOf: {
        Operand operand = lower_expression(b, node->children, NULL);
        Type *type = pointer_to(b->unit, operand.type);
        bool has_address = operand.is_place || operand.type->kind == TYPE_FUNCTION;
        return has_address ? value_operand(b, operand.id, type) : opaque_operand(b, type);
    }
    case CXUnaryOperator_Deref: {
        Operand pointer = lower_expression(b, node->children, NULL);
        return pointer.type->record ? lose_node(b, node) : pointee_of(b, pointer);
    }
    case CXUnaryOperator_Plus:
    case CXUnaryOperator_Minus:
    case CXUnaryOperator_Not:
    case CXUnaryOperator_LNot: return lower_arithmetic_prefix(b, node, kind);
    case CXUnaryOperator_Extension:
    case CXUnaryOperator_Real:
    case CXUnaryOperator_Imag: return lower_expression(b, node->children, want);
    default: return lose_node(b, node);
    }
}

static Operand lower_assign(Body *b, Node *node) {
    Operand target = lower_expression(b, &node->children[0], NULL);
    IrSpan span = node_span(b, node);
    if (target.is_place && !needs_special(b->unit, target.type, SPECIAL_COPY_ASSIGN))
        return lower_assignment(b, target, &node->children[1], span);
    // The value goes somewhere that cannot be followed.
    Operand value = lower_expression(b, &node->children[1], NULL);
    lose_operand(b, target, span);
    lose_operand(b, value, span);
    return value;
}

static Operand lower_binary(Body *b, Node *node, const Want *want) {
    if (child_count(b, node) != 2) return lose_node(b, node);
    enum CXBinaryOperatorKind op = clang_getCursorBinaryOperatorKind(node->cursor);
    switch (op) {
    case CXBinaryOperator_Assign: return lower_assign(b, node);
    case CXBinaryOperator_LAnd:
    case CXBinaryOperator_LOr: return lower_logical(b, node, want);
    case CXBinaryOperator_Comma:
        lower_effects(b, &node->children[0]);
        return lower_expression(b, &node->children[1], want);
    case CXBinaryOperator_PtrMemD:
    case CXBinaryOperator_PtrMemI: return lose_node(b, node);
    default: break;
    }
    Operand left = lower_expression(b, &node->children[0], NULL);
    Operand right = lower_expression(b, &node->children[1], NULL);
    if (node->cursor.kind == CXCursor_CompoundAssignOperator) return update(b, node, op, left, right);
    return apply_operator(b, op, left, right);
}

static Operand lower_subscript(Body *b, Node *node) {
    if (child_count(b, node) != 2) return lose_node(b, node);
    Operand left = lower_expression(b, &node->children[0], NULL);
    Operand right = lower_expression(b, &node->children[1], NULL);
    if (left.is_place && left.type->record && left.type->record->kind == RECORD_VECTOR)
        return container_element(b, left, value_of(b, right));
    if (left.type->kind == TYPE_REAL) return left; // a lane of a SIMD value
    Operand sum = apply_operator(b, CXBinaryOperator_Add, left, right);
    if (sum.type->kind == TYPE_POINTER) return pointee_of(b, sum);
    lose_operand(b, left, node_span(b, node));
    return opaque_operand(b, node_type(b, node));
}

static Operand lower_statement_expression(Body *b, Node *node, const Want *want) {
    Node *block = last_child(b, node);
    if (!block) return lose_node(b, node);
    Type *type = node_type(b, node);
    bool has_value = type->kind != TYPE_VOID && !is_unused(want);
    Slot slot = has_value ? open_slot(b, want, type, NULL) : (Slot){IR_NONE, NULL};
    Want result = {slot.address, type, slot.temporary || !want ? node_span(b, node) : want->span};
    Local *outer = b->scope;
    cover_start(b, block);
    lower_statements(b, block, has_value ? &result : NULL);
    leave_scope(b, outer, closing_brace(b, block));
    return close_slot(b, slot);
}

// libclang does not say which arm `_Generic` chose, but the type usually does.
static Operand lower_generic(Body *b, Node *node, const Want *want) {
    Node *chosen = NULL;
    for (uint32_t i = 1; i < child_count(b, node); i++) {
        if (node_type(b, &node->children[i]) != node_type(b, node)) continue;
        if (chosen) return lose_node(b, node);
        chosen = &node->children[i];
    }
    return chosen ? lower_expression(b, chosen, want) : lose_node(b, node);
}

// A C compound literal lives until its block ends, so no end is marked for it.
static Operand lower_compound_literal(Body *b, Node *node, const Want *want) {
    Node *list = last_child(b, node);
    if (!list) return lose_node(b, node);
    Type *type = node_type(b, node);
    if (want && want->address != IR_NONE && want->type->kind == type->kind)
        return lower_expression(b, list, want);
    Range range = node_range(b, node);
    Local *storage = new_temporary(b, type, &range);
    lower_into(b, list, &(Want){storage->address, type, range.span});
    return place_operand(storage->address, type);
}

static Operand lower_throw(Body *b, Node *node) {
    if (child_count(b, node)) lower_effects(b, node->children);
    emit_throw(b, node_span(b, node));
    return no_operand(b);
}

static bool is_elvis(Body *b, Node *node) {
    return child_count(b, node) == 4 && cursor_identity(unwrap(b, &node->children[0])->cursor) ==
                                            cursor_identity(unwrap(b, &node->children[1])->cursor);
}

// The arm that `__builtin_choose_expr` chooses; else NULL.
static Node *chosen_arm(Body *b, Node *node) {
    int64_t choice = 0;
    if (child_count(b, node) != 3 || node_type(b, node->children)->kind == TYPE_POINTER) return NULL;
    if (!evaluate_integer(node->children->cursor, &choice)) return NULL;
    Node *arm = &node->children[choice ? 1 : 2];
    return node_type(b, arm) == node_type(b, node) ? arm : NULL;
}

// An expression with no operands that libclang has no kind for, such as `T()`.
Operand lower_unexposed_leaf(Body *b, Node *node) {
    Type *type = node_type(b, node);
    if (type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL || type_shape(type) == IR_AGGREGATE ||
        is_omitted(b, node))
        return opaque_operand(b, type);
    return value_operand(b, make_constant(b, 0, type_shape(type)), type);
}

static Operand lower_unexposed(Body *b, Node *node, const Want *want) {
    Node *operand = wrapped_node(b, node);
    if (operand) return lower_cast(b, node, operand, want);
    uint32_t count = child_count(b, node);
    int64_t value = 0;
    if (is_elvis(b, node)) return lower_elvis(b, node, want);
    if ((count == 0 || node->names_member) && evaluate_integer(node->cursor, &value))
        return lower_integer(b, node);
    Operand result;
    if (count >= 2 && lower_atomic(b, node, &result)) return result;
    if (chosen_arm(b, node)) return lower_expression(b, chosen_arm(b, node), want);
    if (count == 1 && is_argument_list(node_type(b, node->children)))
        return opaque_operand(b, node_type(b, node));
    if (b->damage.is_suspect || node_type(b, node)->kind == TYPE_UNKNOWN) return lower_broken(b, node, want);
    return count == 0 ? lower_unexposed_leaf(b, node) : lose_node(b, node);
}

static Operand lower_leaf(Body *b, Node *node) {
    switch (node->cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_SizeOfPackExpr:
    case CXCursor_UnaryExpr: return lower_integer(b, node);
    case CXCursor_FloatingLiteral: return lower_real(b, node);
    case CXCursor_StringLiteral: return lower_string(b, node);
    case CXCursor_GNUNullExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
        return value_operand(b, make_constant(b, 0, IR_POINTER), pointer_to(b->unit, b->unit->unknown_type));
    case CXCursor_CXXThisExpr: {
        Operand object = this_object(b);
        return value_operand(b, object.id, pointer_to(b->unit, object.type));
    }
    case CXCursor_ImaginaryLiteral:
    case CXCursor_AddrLabelExpr:
    case CXCursor_CXXTypeidExpr: return opaque_operand(b, node_type(b, node));
    default: return lose_node(b, node);
    }
}

static Operand dispatch(Body *b, Node *node, const Want *want) {
    switch (node->cursor.kind) {
    case CXCursor_UnexposedExpr: return lower_unexposed(b, node, want);
    case CXCursor_DeclRefExpr: return lower_name(b, node);
    case CXCursor_MemberRefExpr: return lower_member(b, node);
    case CXCursor_CallExpr: return lower_call(b, node, want);
    case CXCursor_ParenExpr:
        return child_count(b, node) ? lower_expression(b, last_child(b, node), want) : lose_node(b, node);
    case CXCursor_UnaryOperator: return lower_unary(b, node, want);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: return lower_binary(b, node, want);
    case CXCursor_ArraySubscriptExpr: return lower_subscript(b, node);
    case CXCursor_ConditionalOperator: return lower_conditional(b, node, want);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXDynamicCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_BuiltinBitCastExpr:
        return child_count(b, node) ? lower_cast(b, node, last_child(b, node), want) : lose_node(b, node);
    case CXCursor_InitListExpr: return lower_list(b, node, want);
    case CXCursor_CompoundLiteralExpr: return lower_compound_literal(b, node, want);
    case CXCursor_StmtExpr: return lower_statement_expression(b, node, want);
    case CXCursor_GenericSelectionExpr: return lower_generic(b, node, want);
    case CXCursor_CXXNewExpr: return lower_new(b, node, want);
    case CXCursor_CXXDeleteExpr: return lower_delete(b, node);
    case CXCursor_CXXThrowExpr: return lower_throw(b, node);
    case CXCursor_LambdaExpr: return lower_lambda(b, node, want);
    default: return lower_leaf(b, node);
    }
}

Operand lower_any_expression(Body *b, Node *node, const Want *want) {
    if (!enter_nested(b, node)) return opaque_operand(b, node_type(b, node));
    Operand result = dispatch(b, node, want);
    b->nesting--;
    return result;
}
