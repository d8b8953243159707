// Lowers the expressions that pick a path. As a condition they become branches and need no temporary.
#include "frontend/lower/syntax/conditions.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/syntax/calls.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/types.h"

static void branch_on_value(Body *b, Node *node, IrId then, IrId otherwise) {
    Local *outer = b->scope;
    Operand operand = lower_expression(b, node, NULL);
    IrId value = operand.shape == IR_AGGREGATE && operand.type->record ? make_opaque(b, IR_INTEGER)
                                                                       : value_of(b, operand);
    IrSpan span = node_span(b, node);
    if (scope_has_action(b, outer)) {
        // The temporaries die before the branch, so the answer must not be read from them.
        Local *answer = new_temporary(b, b->unit->bool_type, NULL);
        store(b, value_operand(b, value, b->unit->integer_type),
              &(Want){answer->address, answer->type, span});
        value = make_load(b, answer->address, IR_INTEGER);
        leave_scope(b, outer, span);
    }
    forget_scope(b, outer);
    end_with_branch(b, value, then, otherwise, span);
}

// The operand that is true exactly when the node is; else NULL.
static Node *same_truth(Body *b, Node *node) {
    switch (node->cursor.kind) {
    case CXCursor_CallExpr: return hinted_value(b, node);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
        return node_type(b, node)->kind == TYPE_BOOL ? last_child(b, node) : NULL;
    default: return wrapped_node(b, node);
    }
}

static bool split_binary(Body *b, Node *node, IrId then, IrId otherwise) {
    enum CXBinaryOperatorKind op = clang_getCursorBinaryOperatorKind(node->cursor);
    if (op != CXBinaryOperator_LAnd && op != CXBinaryOperator_LOr) return false;
    IrId second = new_block(b);
    bool needs_both = op == CXBinaryOperator_LAnd;
    lower_condition(b, &node->children[0], needs_both ? second : then, needs_both ? otherwise : second);
    enter_block(b, second);
    lower_condition(b, &node->children[1], then, otherwise);
    return true;
}

static void split_conditional(Body *b, Node *node, IrId then, IrId otherwise) {
    IrId arms[] = {new_block(b), new_block(b)};
    lower_condition(b, &node->children[0], arms[0], arms[1]);
    for (int i = 0; i < 2; i++) {
        enter_block(b, arms[i]);
        lower_condition(b, &node->children[i + 1], then, otherwise);
    }
}

static void split(Body *b, Node *node, IrId on_true, IrId on_false) {
    enum CXCursorKind kind = node->cursor.kind;
    uint32_t count = child_count(b, node);
    if (kind == CXCursor_UnaryOperator && count == 1 &&
        clang_getCursorUnaryOperatorKind(node->cursor) == CXUnaryOperator_LNot)
        lower_condition(b, node->children, on_false, on_true);
    else if (kind == CXCursor_ConditionalOperator && count == 3)
        split_conditional(b, node, on_true, on_false);
    else if (kind != CXCursor_BinaryOperator || count != 2 || !split_binary(b, node, on_true, on_false))
        branch_on_value(b, node, on_true, on_false);
}

void lower_condition(Body *b, Node *node, IrId then, IrId otherwise) {
    for (Node *inner = same_truth(b, node); inner; inner = same_truth(b, node)) node = inner;
    if (!enter_nested(b, node)) {
        end_with_branch(b, make_opaque(b, IR_INTEGER), then, otherwise, node_span(b, node));
        return;
    }
    split(b, node, then, otherwise);
    b->nesting--;
}

// The span of a store into the slot.
static IrSpan store_span(Body *b, const Node *node, Slot slot, const Want *want) {
    return want && !slot.temporary && slot.address != IR_NONE ? want->span : node_span(b, node);
}

Operand lower_logical(Body *b, Node *node, const Want *want) {
    IrId arms[] = {new_block(b), new_block(b)}, join = new_block(b);
    Slot slot = is_unused(want) ? (Slot){IR_NONE, NULL} : open_slot(b, want, b->unit->bool_type, NULL);
    IrSpan span = store_span(b, node, slot, want);
    lower_condition(b, node, arms[1], arms[0]);
    for (int truth = 0; truth < 2; truth++) {
        enter_block(b, arms[truth]);
        if (slot.address != IR_NONE) emit_assign(b, slot.address, make_integer(b, truth), span);
        end_with_goto(b, join, NO_SPAN);
    }
    enter_block(b, join);
    return close_slot(b, slot);
}

// An arm's temporaries exist on its path alone, so they must end with it, which is earlier than in truth.
// Where the result may point into them they are given up instead.
static void lower_arm(Body *b, Node *arm, const Want *result, IrId join) {
    Local *outer = b->scope;
    lower_into(b, arm, result);
    if (result->address != IR_NONE && type_shape(result->type) == IR_POINTER) {
        for (const Local *local = b->scope; local != outer; local = local->outer)
            if (local->has_destructor) emit_lost(b, local->address, result->span);
        forget_scope(b, outer);
    }
    leave_scope(b, outer, result->span);
    end_with_goto(b, join, NO_SPAN);
}

static bool is_place(Body *b, Node *node) {
    while (node->cursor.kind == CXCursor_ParenExpr && child_count(b, node)) node = node->children;
    if (node->cursor.kind == CXCursor_UnexposedExpr && node_type(b, node)->record) node = unwrap(b, node);
    switch (node->cursor.kind) {
    case CXCursor_DeclRefExpr:
        return clang_getCursorReferenced(node->cursor).kind != CXCursor_EnumConstantDecl;
    case CXCursor_MemberRefExpr:
    case CXCursor_ArraySubscriptExpr: return true;
    case CXCursor_UnaryOperator:
        return clang_getCursorUnaryOperatorKind(node->cursor) == CXUnaryOperator_Deref;
    default: return false;
    }
}

static Type *result_type(Body *b, Node *node) {
    Type *type = node_type(b, node);
    if (type->kind == TYPE_FUNCTION) return pointer_to(b->unit, type);
    return type->kind == TYPE_ARRAY ? pointer_to(b->unit, type->inner) : type;
}

// In C++ a choice between two places is a place. It is built as a reference unless its value is wanted.
static bool chooses_place(Body *b, Node *node, const Want *want) {
    if (!b->unit->is_cxx || (want && (is_unused(want) || want->type->kind != TYPE_REFERENCE))) return false;
    return node_type(b, node) == result_type(b, node) && is_place(b, &node->children[1]) &&
           is_place(b, &node->children[2]);
}

Operand lower_conditional(Body *b, Node *node, const Want *want) {
    if (child_count(b, node) != 3) return lose_node(b, node);
    Type *type = result_type(b, node);
    int64_t constant = 0;
    if (evaluate_integer(node->children->cursor, &constant) && !has_effects(node->children->cursor))
        return lower_expression(b, &node->children[constant ? 1 : 2], want);
    if (chooses_place(b, node, want)) {
        Type *reference = new_type(b->unit, TYPE_REFERENCE);
        reference->inner = type;
        type = reference;
    }
    bool has_value = type->kind != TYPE_VOID && !is_unused(want);
    Slot slot = has_value ? open_slot(b, want, type, NULL) : (Slot){IR_NONE, NULL};
    Want result = {slot.address, type, store_span(b, node, slot, want)};
    IrId arms[] = {new_block(b), new_block(b)}, join = new_block(b);
    lower_condition(b, node->children, arms[0], arms[1]);
    for (int i = 0; i < 2; i++) {
        enter_block(b, arms[i]);
        lower_arm(b, &node->children[i + 1], &result, join);
    }
    enter_block(b, join);
    return close_slot(b, slot);
}

// `a ?: b`, whose first operand libclang shows three times.
Operand lower_elvis(Body *b, Node *node, const Want *want) {
    Type *type = result_type(b, node);
    Operand first = lower_expression(b, node->children, NULL);
    Slot slot = open_slot(b, want, type, NULL);
    Want result = {slot.address, type, store_span(b, node, slot, want)};
    IrId join = new_block(b);
    IrId otherwise = begin_if(b, value_of(b, first), node_span(b, node->children));
    store(b, first, &result);
    end_with_goto(b, join, NO_SPAN);
    enter_block(b, otherwise);
    lower_arm(b, last_child(b, node), &result, join);
    enter_block(b, join);
    return close_slot(b, slot);
}
