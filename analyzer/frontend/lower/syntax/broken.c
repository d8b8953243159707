// Lowers an expression that clang kept after an error, or that depends on a template's parameters.
#include "frontend/lower/syntax/broken.h"

#include "frontend/lower/cxx/forwarding.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/invocations.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/recovery/reread.h"
#include "frontend/lower/syntax/calls.h"
#include "frontend/lower/syntax/expressions.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/types.h"

// The `(a, b)` of `T x(a, b)` where the type is not known.
static Operand lower_arguments_in_brackets(Body *b, Node *node, const Want *want) {
    Call call = call_of(b, NULL, node_range(b, node));
    call.arguments = ARENA_ARRAY(b->arena, Node *, node->child_count);
    for (uint32_t i = 0; i < node->child_count; i++)
        call.arguments[call.argument_count++] = &node->children[i];
    if (want->type->kind == TYPE_UNKNOWN && call.argument_count > 0) {
        call.object = place_operand(want->address, want->type);
        return lose_call(b, &call);
    }
    construct_from(b, &call, want);
    return no_operand(b);
}

static bool is_broken_call(Body *b, Node *node, Range range) {
    if (node->child_count == 0 || last_character(range) != ')' || !names_function(b, node->children))
        return false;
    return node_range(b, node->children).begin == range.begin;
}

static Operand lose_expression(Body *b, Node *node, Range range) {
    // What only reads has no effect to lose, unless its value, which may be a pointer, goes somewhere.
    Type *type = node_type(b, node);
    if (type->kind != TYPE_BOOL || text_has_any(b, range, "( = ++ -- += -=")) return lose_node(b, node);
    note_damage(b, range);
    return opaque_operand(b, type);
}

Operand lower_broken(Body *b, Node *node, const Want *want) {
    Range range = node_range(b, node);
    Operand result;
    if (clang_getCursorType(node->cursor).kind == CXType_Invalid && want && !is_unused(want))
        return lower_arguments_in_brackets(b, node, want);
    if (is_omitted(b, node)) return opaque_operand(b, node_type(b, node));
    if (is_broken_call(b, node, range)) return lower_unchecked_call(b, node, want);
    if (node->child_count == 1 && node->children->cursor.kind == CXCursor_InitListExpr)
        return lower_expression(b, node->children, want);
    if (!b->borrowed_range && reread_expression(b, range, want, &result)) return result;
    Reader text = source_reader(b->unit, range.source, range.begin, range.end);
    bool is_empty_value = reader_skip_past(&text, "(") && reader_accept(&text, ")") && text.at == text.end;
    if (node->child_count == 0 && is_empty_value && type_shape(node_type(b, node)) != IR_INTEGER)
        return lower_unexposed_leaf(b, node);
    return lose_expression(b, node, range);
}
