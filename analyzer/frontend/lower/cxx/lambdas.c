// Lowers a lambda to a struct of its captures. Its body is that struct's `operator()`.
#include "frontend/lower/cxx/lambdas.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/referents.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/symbols.h"

#include <string.h>

Function *call_operator(Unit *unit, Record *record) {
    load_members(unit, record);
    Function *found = NULL;
    for (uint32_t i = 0; i < record->methods.count; i++) {
        CXCursor method = record->methods.items[i];
        if (strcmp(keep_string(unit->scratch, clang_getCursorSpelling(method)), "operator()") != 0) continue;
        if (found) return NULL;
        found = method_of(unit, record, method);
    }
    return found;
}

// A closure's fields have no names, but each lies where its variable is first mentioned.
static enum CXChildVisitResult match_capture(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    const Record *closure = data;
    if (cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_VariableRef)
        return CXChildVisit_Recurse;
    CXCursor variable = clang_getCursorReferenced(cursor);
    for (uint32_t i = 0; clang_isDeclaration(variable.kind) && i < closure->field_count; i++) {
        Field *field = closure->fields[i];
        if (!is_present(field->captured) &&
            clang_equalLocations(clang_getCursorLocation(field->cursor), clang_getCursorLocation(cursor)))
            field->captured = variable;
    }
    return CXChildVisit_Continue;
}

static bool captures_this(const Field *field) {
    return !is_present(field->captured) && (field->type->record || field->type->inner->record);
}

// As in `[p = make()]`.
static bool is_declared_by_capture(const Field *field) {
    return clang_equalLocations(clang_getCursorLocation(field->captured),
                                clang_getCursorLocation(field->cursor));
}

static void capture(Body *b, Field *field, IrId closure, IrSpan span) {
    bool is_this = captures_this(field);
    field->name = is_this ? "this" : keep_string(b->unit->scratch, clang_getCursorSpelling(field->captured));
    Want want = {make_field(b, closure, field), field->type, span};
    if (is_this) {
        Operand object = this_object(b);
        store(b, field->type->record ? object : value_operand(b, object.id, field->type), &want);
    } else if (is_present(field->captured) && is_declared_by_capture(field)) {
        CXCursor initializer = clang_Cursor_getVarDeclInitializer(field->captured);
        if (is_present(initializer)) lower_into(b, new_node(b, initializer), &want);
    } else if (is_present(field->captured)) {
        store(b, declaration_operand(b, field->captured), &want);
    }
}

Operand lower_lambda(Body *b, Node *node, const Want *want) {
    Type *type = node_type(b, node);
    Record *closure = type->record;
    if (!closure || closure->kind != RECORD_CLOSURE) return lose_node(b, node);
    load_members(b->unit, closure);
    // In a template the captures are worked out only when it is instantiated.
    if (clang_Type_getSizeOf(type->clang) < 0) return lose_node(b, node);
    clang_visitChildren(node->cursor, match_capture, closure);
    IrSpan span = node_span(b, node);
    Slot slot = open_slot(b, want, type, NULL);
    for (uint32_t i = 0; i < closure->field_count; i++) capture(b, closure->fields[i], slot.address, span);
    Function *body = call_operator(b->unit, closure);
    if (body && body->cursor.kind != CXCursor_FunctionTemplate) function_symbol(b->unit, body);
    return close_slot(b, slot);
}

void bind_captures(Body *b) {
    Record *closure = b->function->owner;
    IrId object = b->self.id;
    b->self.id = IR_NONE;
    load_members(b->unit, closure);
    for (uint32_t i = 0; object != IR_NONE && i < closure->field_count; i++) {
        Field *field = closure->fields[i];
        Operand member = member_of(b, object, field);
        if (captures_this(field))
            b->self = field->type->record ? member : pointee_of(b, member);
        else if (is_present(field->captured))
            bind_alias(b, field->name, field->captured, member.id, member.type);
    }
}
