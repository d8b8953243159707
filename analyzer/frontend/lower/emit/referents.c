// What a declaration means inside the function: a variable, a constant, a function, a field or `this`.
#include "frontend/lower/emit/referents.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/stand_ins.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"

Operand function_operand(Body *b, Function *function) {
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
    // It may be a member, or a local whose declaration was dropped. As a global it would tie functions
    // together.
    bool is_constant = type->is_const && !is_record_cursor(clang_getCursorSemanticParent(variable));
    if (type->is_stand_in && !is_constant && is_stand_in(b->unit, variable)) return opaque_operand(b, type);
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
