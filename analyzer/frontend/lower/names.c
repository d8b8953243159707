// Lowers the names in expressions: variables, constants, functions, fields and `this`.
#include "frontend/lower/body.h"

static Operand function_operand(Body *b, Function *function) {
    Type *type = function->type->kind == TYPE_FUNCTION ? function->type : new_type(b->unit, TYPE_FUNCTION);
    return value_operand(b, make_function(b, function), type);
}

// A template's parameter is unknown but the same at each use, like a global that another unit defines.
static Operand template_parameter(Body *b, CXCursor parameter) {
    const char *name = keep_string(b->arena, clang_getCursorSpelling(parameter));
    const char *key = arena_printf(b->arena, "%s<%s>", b->function ? b->function->key : "", name);
    IrId address = make_address(b, IR_GLOBAL, hidden_global(b->unit, key, name, false));
    return place_operand(address, cursor_type(b->unit, parameter));
}

static Operand variable_named(Body *b, CXCursor variable) {
    Local *local = g_hash_table_lookup(b->local_by_decl, cursor_identity(variable));
    if (local) return variable_operand(b, local->address, local->type);
    Type *type = cursor_type(b->unit, variable);
    if (is_global_variable(variable))
        return variable_operand(b, make_address(b, IR_GLOBAL, global_symbol(b->unit, variable)), type);
    // Its declaration is not in the tree, though it may have been read from the text.
    const char *name = keep_string(b->unit->arena, clang_getCursorSpelling(variable));
    local = find_local(b, name);
    if (local) return variable_operand(b, local->address, local->type);
    local = new_local(b, name, type);
    bind_local(b, local, variable);
    emit_assign(b, local->address, make_opaque(b, type_shape(type)),
                cursor_token_range(b->unit, variable).span);
    return variable_operand(b, local->address, type);
}

Operand declaration_operand(Body *b, CXCursor declaration) {
    switch (declaration.kind) {
    case CXCursor_VarDecl:
    case CXCursor_ParmDecl:
    case CXCursor_UnexposedDecl: return variable_named(b, declaration);
    case CXCursor_EnumConstantDecl: return integer_operand(b, clang_getEnumConstantDeclValue(declaration));
    case CXCursor_NonTypeTemplateParameter: return template_parameter(b, declaration);
    default:
        if (is_function_cursor(declaration)) return function_operand(b, function_of(b->unit, declaration));
        return opaque_operand(b, b->unit->unknown_type);
    }
}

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

Operand this_object(Body *b) {
    return b->self.id == IR_NONE ? place_operand(make_opaque(b, IR_POINTER), b->unit->unknown_type) : b->self;
}

Field *own_field(Body *b, CXCursor field) {
    Field *written = field_of(b->unit, field);
    if (written->owner != b->pattern) return written;
    Field *instantiated = find_field(b->unit, b->function->owner, written->name);
    if (instantiated) return instantiated;
    // An instance that did not parse lists no fields, though its other members name them.
    instantiated = arena_copy(b->unit->scratch, written, sizeof *written);
    instantiated->owner = b->function->owner;
    instantiated->id = IR_NONE;
    return instantiated;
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
    Name name = token_name((Token){TOKEN_NAME, range.source->text + begin, begin, range.end});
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
    if (child_count(b, node)) lower_effects(b, node->children);
    return constant_or_declaration(b, node, member);
}
