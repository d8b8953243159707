// Lowers one function: its parameters, a constructor's initializers, its body and the return that ends it.
#include "frontend/lower/functions.h"

#include "frontend/lower/cxx/lambdas.h"
#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/referents.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/emit/tidy.h"
#include "frontend/lower/recovery/damage.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/syntax/expressions.h"
#include "frontend/lower/syntax/statements.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/throws.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

static CXCursor find_body(Cursors children) {
    for (uint32_t i = children.count; i-- > 0;)
        if (clang_isStatement(children.items[i].kind)) return children.items[i];
    return clang_getNullCursor();
}

// The cursor whose text is the function: its definition, or its template if it could not be instantiated.
static CXCursor find_definition(Body *b, Cursors *children) {
    CXCursor cursor = b->function->cursor;
    for (int level = 0; level < 3 && is_present(cursor); level++) {
        *children = cursor_children(b->arena, cursor);
        if (is_present(find_body(*children))) return cursor;
        if (clang_CXXMethod_isDefaulted(cursor)) return cursor;
        // Another unit instantiates what this one has not tried to.
        if (level == 0 && !clang_isInvalidDeclaration(cursor)) break;
        CXCursor pattern = clang_getSpecializedCursorTemplate(cursor);
        cursor =
            is_present(clang_getCursorDefinition(pattern)) ? clang_getCursorDefinition(pattern) : pattern;
    }
    return clang_getNullCursor();
}

static void add_parameter(Body *b, CXCursor cursor, Type *type) {
    Local *local = new_local(b, keep_string(b->unit->arena, clang_getCursorSpelling(cursor)), type);
    bind_local(b, local, cursor);
    begin_life(b, local);
}

static void add_parameters(Body *b, Cursors children) {
    const Function *function = b->function;
    new_temporary(b, b->result_type, NULL);
    if (function->has_this) {
        const Local *self = new_local(b, "this", pointer_to(b->unit, function->owner->type));
        b->self = pointee_of(b, place_operand(self->address, self->type));
    }
    int count = clang_Cursor_getNumArguments(b->definition);
    uint32_t index = 0;
    for (uint32_t i = 0; i < (count < 0 ? children.count : (uint32_t)count); i++) {
        CXCursor parameter = count < 0 ? children.items[i] : clang_Cursor_getArgument(b->definition, i);
        if (parameter.kind != CXCursor_ParmDecl) continue;
        Type *type = cursor_type(b->unit, parameter);
        bool is_stand_in = cursor_identity(b->definition) != cursor_identity(function->cursor);
        if (is_stand_in && index < function->type->parameter_count) type = function->type->parameters[index];
        add_parameter(b, parameter, type);
        index++;
    }
}

static void initialize_with(Body *b, CXCursor value, IrId address, Type *type, CXCursor name) {
    Range range = cursor_range(b->unit, value), start = cursor_token_range(b->unit, name);
    if (start.source == range.source && start.begin < range.begin) {
        range.span.line = start.span.line;
        range.span.column = start.span.column;
    }
    Local *outer = b->scope;
    lower_into(b, new_node(b, value), &(Want){address, type, range.span});
    leave_scope(b, outer, range.span);
}

// The initializers that are written follow the parameters, each an expression after the name of its target.
static bool initialize_base(Body *b, Cursors children, Record *base) {
    for (uint32_t i = 1; i < children.count; i++) {
        CXCursor value = children.items[i], name = children.items[i - 1];
        if (!clang_isExpression(value.kind) || name.kind == CXCursor_MemberRef) continue;
        const Record *built = cursor_type(b->unit, value)->record;
        if ((built ? built : cursor_type(b->unit, name)->record) != base) continue;
        // The whole object is wanted, so that a trivial base is not taken for all of it.
        initialize_with(b, value, b->self.id, built ? b->self.type : base->type, value);
        return true;
    }
    return false;
}

static bool initialize_field(Body *b, Cursors children, Field *field) {
    bool found = false;
    for (uint32_t i = 1; i < children.count; i++) {
        if (children.items[i - 1].kind != CXCursor_MemberRef || !clang_isExpression(children.items[i].kind))
            continue;
        Field *named = own_field(b, clang_getCursorReferenced(children.items[i - 1]));
        if (named != field && !(field->is_anonymous && named->owner == field->type->record)) continue;
        initialize_with(b, children.items[i], make_field(b, b->self.id, named), named->type,
                        children.items[i - 1]);
        found = true;
    }
    return found;
}

// An initializer that did not parse is not in the tree.
static void lose_broken_initializers(Body *b, CXCursor body) {
    Range name = cursor_token_range(b->unit, b->definition), start = cursor_outer_start(b->unit, body);
    if (!b->damage.is_suspect || name.source != start.source) return;
    Reader reader = source_reader(b->unit, name.source, name.end, start.begin);
    if (!reader_skip_past(&reader, ":")) return;
    if (first_error(name.source, reader.at, reader.end) || b->function->owner->has_unknown_base)
        lose_text(b, text_range(name.source, reader.at, reader.end));
}

static bool is_known_base(const Record *record, const Record *base) {
    for (uint32_t i = 0; i < record->base_count; i++)
        if (record->bases[i] == base) return true;
    return false;
}

// A base class that could not be worked out may keep whatever its initializer is given.
static void lose_unknown_initializers(Body *b, Cursors children) {
    for (uint32_t i = 1; i < children.count; i++) {
        CXCursor value = children.items[i];
        if (!clang_isExpression(value.kind) || children.items[i - 1].kind == CXCursor_MemberRef) continue;
        if (cursor_type(b->unit, value)->is_stand_in)
            lower_effects(b, new_node(b, value));
        else if (!is_known_base(b->function->owner, cursor_type(b->unit, value)->record))
            lose_node(b, new_node(b, value));
    }
}

// Returns false if it delegates to another constructor.
static bool initialize_members(Body *b, Cursors children, IrSpan span) {
    Record *record = b->function->owner;
    if (initialize_base(b, children, record)) return false;
    load_members(b->unit, record);
    b->made_object = b->self.id;
    for (uint32_t i = 0; i < record->base_count; i++, b->made_members++)
        if (!initialize_base(b, children, record->bases[i]))
            apply_special(b, SPECIAL_CREATE, record->bases[i]->type, b->self.id, IR_NONE, span);
    for (uint32_t i = 0; i < record->field_count; i++, b->made_members++)
        if (!initialize_field(b, children, record->fields[i]))
            create_field(b, record->fields[i], b->self.id, span);
    if (record->has_unknown_base || record->has_stand_in_base) lose_unknown_initializers(b, children);
    lose_broken_initializers(b, find_body(children));
    return true;
}

static IrRole role_of(const Function *function) {
    if (function->special == SPECIAL_DESTROY) return IR_DESTRUCTOR;
    bool constructs = function->special <= SPECIAL_MOVE || function->cursor.kind == CXCursor_Constructor ||
                      clang_getTemplateCursorKind(function->cursor) == CXCursor_Constructor;
    return constructs && function->owner ? IR_CONSTRUCTOR : IR_PLAIN_FUNCTION;
}

static void lower_written(Body *b, Cursors children, IrFunction *heading) {
    const Function *function = b->function;
    Node *body = new_node(b, find_body(children));
    CXCursor parent = clang_getCursorSemanticParent(b->definition);
    if (function->owner && is_record_cursor(parent) && record_of(b->unit, parent) != function->owner)
        b->pattern = record_of(b->unit, parent);
    heading->end = closing_brace(b, body);
    add_parameters(b, children);
    heading->parameter_count = b->variables->len - IR_FIRST_PARAMETER;
    begin_damage_check(b, b->definition);
    if (function->owner && function->owner->kind == RECORD_CLOSURE) bind_captures(b);
    bool is_constructor = heading->role == IR_CONSTRUCTOR;
    if (function->only_throws && (!is_constructor || (function->cursor.kind == CXCursor_Constructor &&
                                                      body->cursor.kind == CXCursor_CompoundStmt)))
        b->catcher.kind = CATCHER_CALLER;
    // After delegating, an exception would run the whole destructor.
    if (is_constructor && !initialize_members(b, children, heading->span)) b->catcher.kind = CATCHER_NONE;
    cover_start(b, body);
    if (body->cursor.kind == CXCursor_CompoundStmt)
        lower_statements(b, body, NULL);
    else
        lower_statement(b, body);
    if (strcmp(function->key, "main") == 0)
        emit_assign(b, make_address(b, IR_VARIABLE, IR_RESULT), make_integer(b, 0), heading->end);
}

// A member that the compiler writes does the same to each base and field.
static void lower_implicit(Body *b, IrFunction *heading) {
    Special special = b->function->special;
    Record *record = b->function->owner;
    add_parameters(b, (Cursors){0});
    if (special != SPECIAL_CREATE && special != SPECIAL_DESTROY &&
        b->variables->len == IR_FIRST_PARAMETER + 1)
        new_local(b, "other", pointer_to(b->unit, record->type));
    heading->parameter_count = b->variables->len - IR_FIRST_PARAMETER;
    heading->end = heading->span;
    if (special == SPECIAL_DESTROY) return; // every destructor ends by destroying the members
    IrId source = special == SPECIAL_CREATE
                      ? IR_NONE
                      : make_load(b, make_address(b, IR_VARIABLE, IR_FIRST_PARAMETER + 1), IR_POINTER);
    apply_to_members(b, special, record, b->self.id, source, heading->span);
    if (b->result_type->kind == TYPE_REFERENCE)
        emit_assign(b, make_address(b, IR_VARIABLE, IR_RESULT), b->self.id, heading->span);
}

// A class's destructor and virtual methods can run without this unit naming them.
static void request_hidden_methods(Unit *unit, Record *record) {
    if (record->has_requested_methods || record->kind != RECORD_PLAIN || is_in_system_header(record->cursor))
        return;
    record->has_requested_methods = true;
    load_members(unit, record);
    if (needs_special(unit, record->type, SPECIAL_DESTROY))
        function_symbol(unit, special_member(unit, record, SPECIAL_DESTROY));
    for (uint32_t i = 0; i < record->methods.count; i++)
        if (record->methods.items[i].kind == CXCursor_CXXMethod &&
            clang_CXXMethod_isVirtual(record->methods.items[i]))
            function_symbol(unit, method_of(unit, record, record->methods.items[i]));
}

// `using Base::Base` declares constructors that are named after the base, and whose work is not shown.
static bool is_inherited_constructor(const Function *function) {
    size_t length = strcspn(function->short_name, "<");
    return function->cursor.kind == CXCursor_Constructor && function->owner &&
           (strlen(function->owner->name) != length ||
            strncmp(function->owner->name, function->short_name, length) != 0);
}

// Another unit may call it under a handler.
static void request_twin(Unit *unit, Function *function) {
    if (!unit->is_cxx || function->only_throws || !is_present(function->cursor) ||
        !strchr(function->key, '#'))
        return;
    bool is_exported = !function->is_internal && !clang_Cursor_isFunctionInlined(function->cursor);
    if ((is_exported || function->is_virtual) && body_may_throw(unit, function))
        function_symbol(unit, throwing_twin(unit, function));
}

static void finish_function(Body *b, IrFunction heading) {
    const Function *function = b->function;
    emit_return(b, NULL, heading.end);
    resolve_gotos(b);
    if (is_over_budget(b)) {
        add_gap(b->unit, GAP_BUDGET, heading.span, function->name,
                arena_printf(b->arena, "more than %d steps", MAX_STEPS));
        return;
    }
    if (!function->only_throws) report_damage(b, function->name, heading.span);
    symbol_at(b->unit, heading.symbol)->is_defined = true;
    heading.is_assignment =
        function->special == SPECIAL_COPY_ASSIGN || function->special == SPECIAL_MOVE_ASSIGN;
    heading.has_unwinding = b->has_unwinding;
    heading.only_throws = function->only_throws;
    if (heading.only_throws) heading.role = IR_PLAIN_FUNCTION;
    add_function(b, heading);
    if (function->owner) request_hidden_methods(b->unit, function->owner);
    request_twin(b->unit, b->function);
}

void open_function(Body *b, Unit *unit, Function *function) {
    static const Steps steps = {lower_any_expression, apply_special, apply_to_members};
    open_body(b, unit, function, &steps);
}

void lower_function(Unit *unit, Function *function) {
    bool is_implicit = !is_present(function->cursor);
    bool may_have_body = is_implicit || clang_isCursorDefinition(function->cursor) ||
                         clang_isInvalidDeclaration(function->cursor);
    if (!may_have_body || symbol_at(unit, function->symbol)->is_defined) return;
    Body body;
    Body *b = &body;
    open_function(b, unit, function);
    Cursors children = {0};
    b->definition = find_definition(b, &children);
    b->result_type = function->type->inner;
    bool is_defaulted =
        function->special != SPECIAL_NONE && (is_implicit || clang_CXXMethod_isDefaulted(b->definition));
    if (is_defaulted || (is_present(find_body(children)) && is_present(b->definition) &&
                         !is_inherited_constructor(function))) {
        IrFunction heading = {.symbol = function->symbol, .role = role_of(function)};
        heading.span =
            cursor_token_range(unit, is_implicit ? record_home(function->owner) : b->definition).span;
        if (is_defaulted)
            lower_implicit(b, &heading);
        else
            lower_written(b, children, &heading);
        finish_function(b, heading);
    }
    close_body(b);
}
