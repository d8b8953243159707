// std::unique_ptr, as a struct of a pointer and a deleter.
#include "frontend/lower/cxx/unique_ptr.h"

#include "frontend/lower/cxx/lambdas.h"
#include "frontend/lower/cxx/library.h"
#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/invocations.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/records.h"

#include <string.h>

enum { POINTER, DELETER };

static Operand part(Body *b, Record *record, IrId object, int index) {
    load_members(b->unit, record);
    return member_of(b, object, record->fields[index]);
}

Operand unique_ptr_pointer(Body *b, Operand owner) { return part(b, owner.type->record, owner.id, POINTER); }

bool is_default_deleter(const Type *type) {
    return type->record && strcmp(type->record->name, "default_delete") == 0 &&
           is_in_system_header(type->record->cursor);
}

static void call_deleter(Body *b, Record *record, IrId object, Operand pointer, IrSpan span) {
    Operand deleter = part(b, record, object, DELETER);
    if (is_default_deleter(deleter.type)) {
        bool is_array = template_argument(b->unit, record, 0)->kind == TYPE_ARRAY;
        emit_delete(b, value_of(b, pointer), pointer.type->inner, is_array, span);
        return;
    }
    Function *function = deleter.type->record ? call_operator(b->unit, deleter.type->record) : NULL;
    if (deleter.type->record && !function) {
        emit_lost(b, pointer.id, span);
        return;
    }
    Call call = call_of(b, function, (Range){.span = span});
    call.object = deleter;
    call.callee = function ? IR_NONE : value_of(b, deleter);
    call.is_implicit = true;
    IrId join = begin_if(b, value_of(b, pointer), span);
    IrArgument argument = pass_operand(b, &call, 0, pointer, span);
    emit_call(b, &call, &argument, 1, UNUSED);
    enter_block(b, join);
}

static IrId null_pointer(Body *b) { return make_constant(b, 0, IR_POINTER); }

static void reset(Body *b, Record *record, IrId object, IrId next, IrSpan span) {
    Operand pointer = part(b, record, object, POINTER);
    call_deleter(b, record, object, pointer, span);
    emit_assign(b, pointer.id, next, span);
}

static IrId release(Body *b, Operand pointer, const Range *range) {
    IrId held = snapshot(b, value_of(b, pointer), pointer.type, range);
    emit_assign(b, pointer.id, null_pointer(b), range->span);
    return held;
}

// A deleter with no state is not worth a store.
static bool has_state(Body *b, const Type *deleter) {
    if (!deleter->record) return true;
    load_members(b->unit, deleter->record);
    return deleter->record->field_count > 0 || deleter->record->base_count > 0;
}

static void take_over(Body *b, Operand owner, Operand source, bool is_assignment, IrSpan span) {
    Record *record = owner.type->record;
    Operand from = unique_ptr_pointer(b, source), deleter = part(b, record, owner.id, DELETER);
    if (is_assignment) {
        // The source may live in the object that is deleted.
        Local *outer = b->scope;
        reset(b, record, owner.id, release(b, from, &(Range){.span = span}), span);
        leave_scope(b, outer, span);
    } else {
        emit_assign(b, unique_ptr_pointer(b, owner).id, value_of(b, from), span);
        emit_assign(b, from.id, null_pointer(b), span);
    }
    if (has_state(b, deleter.type))
        emit_assign(b, deleter.id, value_of(b, part(b, source.type->record, source.id, DELETER)), span);
}

void unique_ptr_special(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span) {
    Operand pointer = part(b, record, object, POINTER);
    if (special == SPECIAL_CREATE)
        emit_assign(b, pointer.id, null_pointer(b), span);
    else if (special == SPECIAL_DESTROY)
        call_deleter(b, record, object, pointer, span);
    else
        take_over(b, place_operand(object, record->type), place_operand(source, record->type),
                  special >= SPECIAL_COPY_ASSIGN, span);
}

static bool is_unique_ptr(const Type *type) {
    return type->record && type->record->kind == RECORD_UNIQUE_PTR;
}

bool lower_unique_ptr_constructor(Body *b, const Call *call) {
    if (!is_unique_ptr(call->object.type) || call->argument_count > 2) return false;
    Record *record = call->object.type->record;
    Operand pointer = unique_ptr_pointer(b, call->object);
    IrSpan span = call->range.span;
    if (call->argument_count == 0) {
        emit_assign(b, pointer.id, null_pointer(b), span);
    } else if (is_unique_ptr(node_type(b, call->arguments[0]))) {
        Node *source = call->arguments[0];
        take_over(b, call->object, place_operand(lower_address(b, source), node_type(b, source)), false,
                  span);
    } else {
        lower_into(b, call->arguments[0], &(Want){pointer.id, pointer.type, span});
    }
    if (call->argument_count == 2)
        lower_into(b, call->arguments[1],
                   &(Want){make_field(b, call->object.id, record->fields[DELETER]),
                           record->fields[DELETER]->type, span});
    return true;
}

static bool lower_observer(Body *b, const Call *call, Operand object, Operand *result) {
    Operand pointer = unique_ptr_pointer(b, object);
    if (is_named(call, "get operator->"))
        *result = value_operand(b, value_of(b, pointer), pointer.type);
    else if (is_named(call, "operator*"))
        *result = pointee_of(b, pointer);
    else if (is_named(call, "operator[]") && call->argument_count == 1)
        *result = pointee_of(b, apply_operator(b, CXBinaryOperator_Add, pointer,
                                               lower_expression(b, call->arguments[0], NULL)));
    else if (is_named(call, "get_deleter"))
        *result = part(b, object.type->record, object.id, DELETER);
    else if (call->function->cursor.kind == CXCursor_ConversionFunction)
        *result = convert(b, pointer, b->unit->bool_type);
    else
        return false;
    return true;
}

bool lower_unique_ptr_method(Body *b, const Call *call, const Want *want, Operand *result) {
    Record *record = call->function->owner;
    Operand object = place_operand(call->object.id, record->type), pointer = unique_ptr_pointer(b, object);
    Node *argument =
        call->argument_count == 1 && !is_omitted(b, call->arguments[0]) ? call->arguments[0] : NULL;
    *result = object;
    if (is_named(call, "release") && is_unused(want))
        emit_builtin(b, IR_DISCARD, (IrId[]){pointer.id, object.id, IR_NONE}, call->range.span);
    if (is_named(call, "release"))
        *result = value_operand(b, release(b, pointer, &call->range), pointer.type);
    else if (argument && is_named(call, "swap"))
        swap_places(b, object, place_operand(lower_address(b, argument), record->type), &call->range);
    else if (argument && is_named(call, "operator=") && is_unique_ptr(node_type(b, argument)))
        take_over(b, object, place_operand(lower_address(b, argument), node_type(b, argument)), true,
                  call->range.span);
    else if (is_named(call, "reset operator="))
        reset(b, record, object.id, argument ? lower_value(b, argument) : null_pointer(b), call->range.span);
    else
        return lower_observer(b, call, object, result);
    return true;
}
