// The functions of the C++ library that move values about, lowered in place since their bodies are not.
#include "frontend/lower/cxx/library.h"

#include "frontend/lower/cxx/algorithms.h"
#include "frontend/lower/cxx/forwarding.h"
#include "frontend/lower/cxx/iterator_objects.h"
#include "frontend/lower/cxx/lambdas.h"
#include "frontend/lower/cxx/map.h"
#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/cxx/optional.h"
#include "frontend/lower/cxx/shared_ptr.h"
#include "frontend/lower/cxx/tuples.h"
#include "frontend/lower/cxx/unique_ptr.h"
#include "frontend/lower/cxx/vector.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/invocations.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/library_records.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"

Operand library_part(Body *b, Operand object, int index) {
    load_members(b->unit, object.type->record);
    return member_of(b, object.id, object.type->record->fields[index]);
}

// Byte for byte, which is what swapping comes to for any class that moves properly.
void swap_places(Body *b, Operand left, Operand right, const Range *range) {
    IrShape shape = type_shape(left.type);
    Local *saved = new_temporary(b, left.type, NULL);
    emit_assign(b, saved->address, make_load(b, left.id, shape), range->span);
    emit_assign(b, left.id, make_load(b, right.id, shape), range->span);
    emit_assign(b, right.id, make_load(b, saved->address, shape), range->span);
    saved->has_destructor = false;
    begin_life(b, saved);
}

Operand lower_place(Body *b, Node *node) {
    Operand operand = lower_expression(b, node, NULL);
    return operand.is_place ? operand
                            : place_operand(address_of(b, operand, node_span(b, node)), operand.type);
}

static Operand lower_exchange(Body *b, const Call *call) {
    Operand target = lower_place(b, call->arguments[0]), next = lower_expression(b, call->arguments[1], NULL);
    IrId before = snapshot(b, value_of(b, target), target.type, &call->range);
    store(b, next, &(Want){target.id, target.type, call->range.span});
    return value_operand(b, before, target.type);
}

static Operand lower_make_unique(Body *b, const Call *call, const Want *want) {
    Slot slot = open_slot(b, want, call->result, &call->range);
    Operand pointer = unique_ptr_pointer(b, place_operand(slot.address, call->result));
    Type *made = pointer.type->inner;
    bool is_array = template_argument(b->unit, call->result->record, 0)->kind == TYPE_ARRAY;
    note_made(b->unit, made->record);
    IrId size = make_integer(b, type_size(made));
    if (is_array && call->argument_count == 1)
        size = make_binary(b, IR_MULTIPLY, lower_value(b, call->arguments[0]), size, b->unit->integer_type);
    emit_new(b, pointer.id, size, is_array, call->range.span);
    if (!is_array) emit_made_as(b, value_of(b, pointer), made->record, call->range.span);
    if (!is_array) construct_from(b, call, &(Want){value_of(b, pointer), made, call->range.span});
    return close_slot(b, slot);
}

static bool is_unique_ptr(const Type *type) {
    return type->record && type->record->kind == RECORD_UNIQUE_PTR;
}

static Operand lower_compared_pointer(Body *b, Node *node) {
    Operand operand = lower_expression(b, node, NULL);
    return operand.is_place && is_smart_ptr(operand.type) ? library_part(b, operand, 0) : operand;
}

static bool lower_utility_of_two(Body *b, const Call *call, Operand *result) {
    Node *first = call->arguments[0], *second = call->arguments[1];
    if (is_named(call, "swap")) {
        Operand left = lower_place(b, first);
        swap_places(b, left, lower_place(b, second), &call->range);
        *result = no_operand(b);
    } else if (is_named(call, "exchange") && type_shape(node_type(b, first)) != IR_AGGREGATE) {
        *result = lower_exchange(b, call);
    } else if (is_named(call, "operator== operator!=") &&
               (is_smart_ptr(node_type(b, first)) || is_smart_ptr(node_type(b, second)))) {
        Operand left = lower_compared_pointer(b, first), right = lower_compared_pointer(b, second);
        *result = apply_operator(b, is_named(call, "operator==") ? CXBinaryOperator_EQ : CXBinaryOperator_NE,
                                 left, right);
    } else {
        return false;
    }
    return true;
}

bool lower_library_constructor(Body *b, const Call *call, Record *record) {
    switch (record->kind) {
    case RECORD_UNIQUE_PTR: return lower_unique_ptr_constructor(b, call);
    case RECORD_SHARED_PTR: return lower_shared_ptr_constructor(b, call);
    case RECORD_OPTIONAL: return lower_optional_constructor(b, call);
    case RECORD_VECTOR: return call->function && lower_vector_constructor(b, call);
    case RECORD_ITERATOR:
    case RECORD_MAP_ITERATOR: return lower_iterator_constructor(b, call);
    default: return lower_tuple_constructor(b, call, record, call->object.id);
    }
}

static bool lower_utility(Body *b, const Call *call, const Want *want, Operand *result) {
    if (is_named(call, "make_unique") && is_unique_ptr(call->result)) {
        *result = lower_make_unique(b, call, want);
    } else if (is_named(call, "make_optional") && is_of_kind(call->result, RECORD_OPTIONAL)) {
        *result = lower_make_optional(b, call, want);
    } else if (call->argument_count == 1 &&
               is_named(call, "move forward move_if_noexcept as_const launder")) {
        *result = lower_expression(b, call->arguments[0], NULL);
        result->is_expiring = call->result->clang.kind != CXType_LValueReference;
    } else if (call->argument_count == 1 && is_named(call, "addressof __addressof")) {
        Operand place = lower_place(b, call->arguments[0]);
        *result = value_operand(b, place.id, pointer_to(b->unit, place.type));
    } else {
        return lower_shared_ptr_utility(b, call, want, result) ||
               lower_tuple_utility(b, call, want, result) || lower_algorithm(b, call, result) ||
               (call->argument_count == 2 && lower_utility_of_two(b, call, result));
    }
    return true;
}

static Operand fill_array(Body *b, const Call *call, Operand array) {
    Operand item = lower_expression(b, call->arguments[0], NULL);
    int64_t constant = 0;
    if (item.id != IR_NONE && !item.is_place && is_constant(b, item.id, &constant) && constant == 0) {
        emit_assign(b, array.id, make_constant(b, 0, IR_AGGREGATE), call->range.span);
    } else {
        lose_operand(b, item, call->range.span);
        lose_operand(b, array, call->range.span);
    }
    return no_operand(b);
}

// The methods of std::array and std::pair, whose fields are followed like any struct's.
static bool lower_plain_method(Body *b, const Call *call, Operand *result) {
    Record *record = call->function->owner;
    load_members(b->unit, record);
    if (record->field_count != 1 || record->fields[0]->type->kind != TYPE_ARRAY) return false;
    Operand array = member_of(b, call->object.id, record->fields[0]);
    if (is_named(call, "operator[] at") && call->argument_count == 1)
        *result = pointee_of(
            b, apply_operator(b, CXBinaryOperator_Add, array, lower_expression(b, call->arguments[0], NULL)));
    else if (is_named(call, "data begin cbegin"))
        *result = value_operand(b, value_of(b, array), pointer_to(b->unit, array.type->inner));
    else if (is_named(call, "end cend"))
        *result = apply_operator(b, CXBinaryOperator_Add, array, integer_operand(b, array.type->length));
    else if (is_named(call, "fill") && call->argument_count == 1)
        *result = fill_array(b, call, array);
    else if (is_named(call, "size"))
        *result = integer_operand(b, array.type->length);
    else
        return false;
    return true;
}

// A std::function is not followed, but the owners that its closure has captured may close a circle.
static bool lower_closure_assignment(Body *b, const Call *call, Operand *result) {
    Record *closure = call->argument_count == 1 ? node_type(b, call->arguments[0])->record : NULL;
    if (!closure || closure->kind != RECORD_CLOSURE || !is_named(call, "operator=") ||
        !g_str_equal(call->function->owner->name, "function"))
        return false;
    Operand value = lower_place(b, call->arguments[0]);
    IrArgument argument = pass_operand(b, call, 0, value, call->range.span);
    load_members(b->unit, closure);
    for (uint32_t i = 0; i < closure->field_count; i++) {
        Field *field = closure->fields[i];
        IrId pointer = is_of_kind(field->type, RECORD_SHARED_PTR)
                           ? value_of(b, library_part(b, member_of(b, value.id, field), 0))
                           : make_constant(b, 0, IR_POINTER);
        emit_builtin(b, IR_CAPTURE, (IrId[]){call->object.id, pointer, IR_NONE}, call->range.span);
    }
    Call rest = *call;
    rest.argument_count = 0;
    emit_call(b, &rest, &argument, 1, UNUSED);
    *result = call->object;
    return true;
}

static bool lower_method(Body *b, const Call *call, const Want *want, Operand *result) {
    const Function *method = call->function;
    RecordKind kind = method->owner->kind;
    bool is_trivial = method->special != SPECIAL_NONE && clang_CXXMethod_isDefaulted(method->cursor);
    if (kind == RECORD_OPAQUE && !is_trivial)
        return lower_shared_from_this(b, call, result) || lower_closure_assignment(b, call, result);
    *result = call->object;
    if (lower_tuple_assignment(b, call)) return true;
    if (method->special != SPECIAL_NONE) {
        *result = lower_defaulted_call(b, call);
        return true;
    }
    bool is_known = kind == RECORD_UNIQUE_PTR && lower_unique_ptr_method(b, call, want, result);
    is_known = is_known || (kind == RECORD_VECTOR && lower_vector_method(b, call, result));
    is_known = is_known || (kind == RECORD_MAP && lower_map_method(b, call, result));
    is_known = is_known || (kind == RECORD_SHARED_PTR && lower_shared_ptr_method(b, call, result));
    is_known = is_known || (kind == RECORD_OPTIONAL && lower_optional_method(b, call, result));
    is_known = is_known || (kind == RECORD_PLAIN && lower_plain_method(b, call, result));
    if (!is_known) *result = lose_call(b, call);
    return true;
}

bool lower_library_call(Body *b, const Call *call, const Want *want, Operand *result) {
    const Function *function = call->function;
    if (!b->unit->is_cxx) return false;
    Record *owner = function->owner;
    if (owner && owner->kind == RECORD_CLOSURE && function->cursor.kind == CXCursor_ConversionFunction) {
        const Function *body = call_operator(b->unit, owner);
        if (body) *result = value_operand(b, make_function(b, without_closure(b->unit, body)), call->result);
        return body != NULL;
    }
    if (!function->is_system) return false;
    if (lower_iterator_operator(b, call, result)) return true;
    if (owner) return function->has_this && call->object.is_place && lower_method(b, call, want, result);
    return g_str_has_prefix(function->name, "std::") && lower_utility(b, call, want, result);
}
