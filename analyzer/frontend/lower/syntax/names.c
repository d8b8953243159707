// Lowers the names in expressions: variables, constants, functions and members.
#include "frontend/lower/syntax/names.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/referents.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/syntax/calls.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/stand_ins.h"

static Operand constant_or_declaration(Body *b, Node *node, CXCursor declaration) {
    Type *type = declaration.kind == CXCursor_VarDecl ? node_type(b, node) : b->unit->unknown_type;
    int64_t value = 0;
    bool may_be_constant = type->is_const && (type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL);
    if (may_be_constant && !clang_isInvalidDeclaration(declaration) && evaluate_integer(node->cursor, &value))
        return value_operand(b, make_integer(b, value), type);
    return declaration_operand(b, declaration);
}

Operand lower_name(Body *b, Node *node) {
    CXCursor declaration = clang_getCursorReferenced(node->cursor);
    if (declaration.kind == CXCursor_OverloadedDeclRef)
        return function_operand(b, resolve_overloads(b, node, -1));
    bool may_be_substituted =
        declaration.kind == CXCursor_NonTypeTemplateParameter || !is_present(declaration);
    if (may_be_substituted && child_count(b, node) == 1) return lower_expression(b, node->children, NULL);
    return constant_or_declaration(b, node, declaration);
}

// The tree does not tell `.` from `->`, but the type does.
Operand lower_member_object(Body *b, Node *member) {
    Node *base = child_at(b, member, 0);
    if (!base) return this_object(b);
    Operand object = lower_expression(b, base, NULL);
    if (object.type->kind == TYPE_POINTER || object.type->kind == TYPE_ARRAY) return pointee_of(b, object);
    return object.is_place ? object : place_operand(address_of(b, object, node_span(b, base)), object.type);
}

// In a template, or next to an error, clang leaves the member's name unresolved.
static Operand lower_unresolved_member(Body *b, Node *node) {
    Range range = cursor_range(b->unit, node->cursor);
    uint32_t begin = range.end;
    while (begin > range.begin && is_name_character(range.source->text[begin - 1])) begin--;
    if (begin == range.end) return lose_node(b, node);
    Operand object = lower_member_object(b, node);
    Name name = token_name((Token){WORD_NAME, range.source->text + begin, begin, range.end});
    Field *field = object.type->record ? find_field(b->unit, object.type->record, name.text) : NULL;
    return field ? member_of(b, object.id, field) : lose_node(b, node);
}

Operand lower_member(Body *b, Node *node) {
    CXCursor member = clang_getCursorReferenced(node->cursor);
    if (member.kind == CXCursor_FieldDecl) {
        Operand object = lower_member_object(b, node);
        Operand result = member_of(b, object.id, own_field(b, member));
        result.is_temporary = object.is_temporary;
        result.is_expiring = object.is_expiring;
        return result;
    }
    if (!clang_isDeclaration(member.kind)) return lower_unresolved_member(b, node);
    // A member of an unknown class may be any buffer that another file put into the object.
    bool is_of_this = child_count(b, node) && unwrap(b, node->children)->cursor.kind == CXCursor_CXXThisExpr;
    if (node->child_count && !is_of_this && is_stand_in(b->unit, member))
        lose_value(b, lower_expression(b, node->children, NULL), node_span(b, node));
    else if (node->child_count)
        lower_effects(b, node->children);
    return constant_or_declaration(b, node, member);
}
