// Lowers the declarations of variables: locals, static locals, structured bindings and globals.
#include "frontend/lower/syntax/declarations.h"

#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/recovery/damage.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

// The attribute has no children, so its argument is read from the printed declaration.
static Function *cleanup_function(Body *b, CXCursor variable) {
    if (!clang_Cursor_hasAttrs(variable)) return NULL;
    g_autofree char *text = print_declaration(variable, false);
    const char *attribute = strstr(text, "cleanup(");
    if (!attribute) return NULL;
    Reader reader = {.text = attribute + strlen("cleanup("),
                     .end = (uint32_t)strlen(attribute + strlen("cleanup("))};
    Name name = token_name(reader_next(&reader));
    CXCursor declaration = find_declaration(b->unit, name.text);
    return is_function_cursor(declaration) ? function_of(b->unit, declaration)
                                           : named_function(b->unit, name.text, false);
}

// From the variable's name to the end of its initializer.
static IrSpan declarator_span(Body *b, CXCursor variable) {
    Range name = cursor_token_range(b->unit, variable), whole = cursor_range(b->unit, variable);
    if (whole.source == name.source && whole.end > name.end) {
        name.span.end_line = whole.span.end_line;
        name.span.end_column = whole.span.end_column;
    }
    return name.span;
}

static Type *variable_type(Body *b, CXCursor variable, Node *initializer) {
    Type *type = cursor_type(b->unit, variable);
    if (type->kind != TYPE_ARRAY || !initializer) return type;
    // `auto p = a`, where `a` is a parameter that was written as an array, looks like an array too.
    enum CXCursorKind kind = unwrap(b, initializer)->cursor.kind;
    bool is_pointer = variable.kind == CXCursor_VarDecl &&
                      (kind == CXCursor_DeclRefExpr || kind == CXCursor_BinaryOperator);
    return is_pointer ? pointer_to(b->unit, type->inner) : type;
}

static Node *initializer_of(Body *b, CXCursor variable) {
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(variable);
    return is_present(initializer) ? new_node(b, initializer) : NULL;
}

static Local *declare(Body *b, CXCursor variable, Type *type) {
    Local *local = new_local(b, keep_string(b->unit->arena, clang_getCursorSpelling(variable)), type);
    local->cleanup = cleanup_function(b, variable);
    bind_local(b, local, variable);
    return local;
}

// The children are the bindings, then the initializer.
static void bind_members(Body *b, Node *declaration, Operand whole) {
    Record *record = whole.type->record;
    if (record) load_members(b->unit, record);
    bool is_known =
        record ? record->kind == RECORD_PLAIN && !record->base_count : whole.type->kind == TYPE_ARRAY;
    if (!is_known) lose_operand(b, whole, declarator_span(b, declaration->cursor));
    for (uint32_t i = 0; is_known && i < child_count(b, declaration); i++) {
        CXCursor binding = declaration->children[i].cursor;
        if (binding.kind != CXCursor_UnexposedDecl || (record && i >= record->field_count)) break;
        Operand member =
            record ? member_of(b, whole.id, record->fields[i])
                   : pointee_of(b, apply_operator(b, CXBinaryOperator_Add, whole, integer_operand(b, i)));
        bind_alias(b, keep_string(b->arena, clang_getCursorSpelling(binding)), binding, member.id,
                   member.type);
    }
}

static void finish_declaration(Body *b, Node *declaration, Local *local) {
    begin_life(b, local);
    if (declaration->cursor.kind == CXCursor_UnexposedDecl)
        bind_members(b, declaration, variable_operand(b, local->address, local->type));
}

void declare_with(Body *b, Node *declaration, Operand value) {
    Local *local = declare(b, declaration->cursor, cursor_type(b->unit, declaration->cursor));
    if (local->type->kind == TYPE_UNKNOWN) local->type = value.type;
    store(b, value,
          &(Want){local->address, local->type, cursor_token_range(b->unit, declaration->cursor).span});
    finish_declaration(b, declaration, local);
}

static enum CXChildVisitResult find_local_use(CXCursor cursor, CXCursor parent, CXClientData found) {
    (void)parent;
    if (cursor.kind == CXCursor_DeclRefExpr)
        *(bool *)found = is_local_variable(clang_getCursorReferenced(cursor));
    if (cursor.kind == CXCursor_UnaryExpr) return CXChildVisit_Continue;
    return *(bool *)found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

// Whether a static local is initialized when control first reaches it, not before the program starts.
static bool is_initialized_late(const Unit *unit, CXCursor variable) {
    if (!unit->is_cxx || !is_function_cursor(clang_getCursorSemanticParent(variable))) return false;
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(variable);
    if (!is_present(initializer)) return false;
    bool uses_local = false;
    clang_visitChildren(variable, find_local_use, &uses_local);
    return uses_local || has_effects(initializer);
}

static void initialize_once(Body *b, CXCursor variable, IrId symbol) {
    const IrSymbol *global = symbol_at(b->unit, symbol);
    IrId flag = hidden_global(b->unit, arena_printf(b->arena, "%s made", global->key),
                              arena_printf(b->arena, "%s made", global->name), true);
    IrId guard = make_address(b, IR_GLOBAL, flag);
    Want want = {make_address(b, IR_GLOBAL, symbol), cursor_type(b->unit, variable),
                 declarator_span(b, variable)};
    IrId is_first =
        make_binary(b, IR_EQUAL, make_load(b, guard, IR_INTEGER), make_integer(b, 0), b->unit->integer_type);
    IrId join = begin_if(b, is_first, want.span);
    emit_assign(b, guard, make_integer(b, 1), want.span);
    Local *outer = b->scope;
    lower_into(b, initializer_of(b, variable), &want);
    leave_scope(b, outer, want.span);
    enter_block(b, join);
}

static void declare_static(Body *b, CXCursor variable) {
    IrId symbol = global_symbol(b->unit, variable);
    bind_alias(b, keep_string(b->arena, clang_getCursorSpelling(variable)), variable,
               make_address(b, IR_GLOBAL, symbol), cursor_type(b->unit, variable));
    if (is_initialized_late(b->unit, variable)) initialize_once(b, variable, symbol);
}

// A class that is not known may own what it is given, and may release it at any time.
static bool may_be_unknown_class(const Body *b, CXCursor variable, const Type *type) {
    if (!b->unit->is_cxx) return false;
    return type->kind == TYPE_UNKNOWN || (type->kind == TYPE_INTEGER && clang_isInvalidDeclaration(variable));
}

static void initialize_local(Body *b, CXCursor variable, Local *local, Node *initializer) {
    Want want = {local->address, local->type, declarator_span(b, variable)};
    Local *outer = b->scope;
    Operand value = lower_expression(b, initializer, &want);
    if (clang_getCursorType(variable).kind == CXType_Auto && local->type->kind == TYPE_UNKNOWN &&
        value.id != IR_NONE)
        want.type = local->type =
            value.type->kind == TYPE_ARRAY ? pointer_to(b->unit, value.type->inner) : value.type;
    store(b, value, &want);
    if (may_be_unknown_class(b, variable, local->type) && value.shape >= IR_POINTER)
        emit_lost(b, local->address, want.span);
    // A reference keeps the temporary that it is bound to alive.
    if (local->type->kind != TYPE_REFERENCE || (value.is_place && !value.is_temporary))
        leave_scope(b, outer, want.span);
}

void lower_declaration(Body *b, Node *declaration) {
    CXCursor variable = declaration->cursor;
    if (is_global_variable(variable)) declare_static(b, variable);
    if (!is_local_variable(variable)) return;
    Node *initializer = initializer_of(b, variable);
    Local *local = declare(b, variable, variable_type(b, variable, initializer));
    if (initializer) {
        initialize_local(b, variable, local, initializer);
    } else if (b->damage.is_suspect || needs_special(b->unit, local->type, SPECIAL_CREATE)) {
        Want want = {local->address, local->type, declarator_span(b, variable)};
        if (!check_initializer(b, declaration, &want))
            apply_special(b, SPECIAL_CREATE, local->type, local->address, IR_NONE, want.span);
    }
    finish_declaration(b, declaration, local);
}

void initialize_global(Body *b, CXCursor variable) {
    IrId symbol = global_symbol(b->unit, variable);
    symbol_at(b->unit, symbol)->is_defined = true;
    Node *initializer = is_initialized_late(b->unit, variable) ? NULL : initializer_of(b, variable);
    Want want = {make_address(b, IR_GLOBAL, symbol), variable_type(b, variable, NULL),
                 declarator_span(b, variable)};
    begin_damage_check(b, variable);
    if (b->block == IR_NONE) enter_block(b, new_block(b));
    if (initializer && (!want.type->record || unwrap(b, initializer)->cursor.kind != CXCursor_CallExpr)) {
        lower_into(b, initializer, &want);
    } else if (initializer || !check_initializer(b, new_node(b, variable), &want)) {
        emit_assign(b, want.address, make_constant(b, 0, type_shape(want.type)), want.span);
        if (initializer) lower_into(b, initializer, &want);
    }
    leave_scope(b, NULL, want.span);
}
