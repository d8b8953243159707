// It points to the container's own pointer, so that code which is given it and is not followed loses the
// whole container.
#include "frontend/lower/cxx/iterator_objects.h"

#include "frontend/lower/cxx/containers.h"
#include "frontend/lower/cxx/iterators.h"
#include "frontend/lower/cxx/library.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/library_records.h"
#include "frontend/lower/tree/types.h"

enum { CONTAINER, INDEX, LEFT };

void set_iterator(Body *b, Operand iterator, Operand container, IrId index, IrId left, IrSpan span) {
    if (!is_iterator_record(iterator.type->record)) {
        emit_lost(b, container.id, span);
        emit_assign(b, iterator.id, make_opaque(b, type_shape(iterator.type)), span);
        return;
    }
    emit_assign(b, library_part(b, iterator, CONTAINER).id, container_data(b, container).id, span);
    emit_assign(b, library_part(b, iterator, INDEX).id, index, span);
    if (left != IR_NONE) emit_assign(b, library_part(b, iterator, LEFT).id, left, span);
}

Operand make_iterator(Body *b, const Call *call, Operand container, IrId index, IrId left) {
    Slot slot = open_slot(b, NULL, call->result, &call->range);
    set_iterator(b, place_operand(slot.address, call->result), container, index, left, call->range.span);
    return close_slot(b, slot);
}

static Operand part(Body *b, Operand iterator, int index, IrSpan span) {
    if (!is_iterator_record(iterator.type->record)) return opaque_operand(b, b->unit->integer_type);
    return library_part(b, place_operand(address_of(b, iterator, span), iterator.type), index);
}

IrId iterator_index(Body *b, Operand iterator, IrSpan span) {
    return snapshot(b, value_of(b, part(b, iterator, INDEX, span)), b->unit->integer_type,
                    &(Range){.span = span});
}

void lose_iterated(Body *b, Operand iterator, IrSpan span) {
    emit_lost(b, value_of(b, part(b, iterator, CONTAINER, span)), span);
}

// All iterators are one record, so a conversion is a copy.
bool lower_iterator_constructor(Body *b, const Call *call) {
    if (call->argument_count != 1 || !is_iterator_record(node_type(b, call->arguments[0])->record))
        return false;
    emit_assign(b, call->object.id, value_of(b, lower_expression(b, call->arguments[0], NULL)),
                call->range.span);
    return true;
}

static Operand lower_access(Body *b, const Call *call, Operand iterator) {
    IrSpan span = call->range.span;
    Type *element = call->result->inner;
    IrId data = make_load(b, value_of(b, part(b, iterator, CONTAINER, span)), IR_POINTER);
    IrId address = make_element(b, data, value_of(b, part(b, iterator, INDEX, span)), element);
    return is_named(call, "operator*") ? place_operand(address, element)
                                       : value_operand(b, address, call->result);
}

static void advance(Body *b, Operand iterator, enum CXBinaryOperatorKind op, Operand distance, IrSpan span) {
    Operand index = part(b, iterator, INDEX, span);
    if (is_of_kind(iterator.type, RECORD_ITERATOR)) {
        emit_assign(b, index.id, value_of(b, apply_operator(b, op, index, distance)), span);
        return;
    }
    Operand left = part(b, iterator, LEFT, span);
    emit_assign(b, index.id, each_index(b, span), span);
    emit_assign(b, left.id,
                value_of(b, apply_operator(
                                b, op == CXBinaryOperator_Add ? CXBinaryOperator_Sub : CXBinaryOperator_Add,
                                left, distance)),
                span);
}

static Operand copy_of(Body *b, const Call *call, Operand iterator) {
    Slot slot = open_slot(b, NULL, iterator.type, &call->range);
    emit_assign(b, slot.address, value_of(b, iterator), call->range.span);
    return close_slot(b, slot);
}

Operand next_iterator(Body *b, const Call *call, Operand iterator) {
    Operand next = copy_of(b, call, iterator);
    advance(b, next, CXBinaryOperator_Add, integer_operand(b, 1), call->range.span);
    return next;
}

static Operand lower_step(Body *b, const Call *call, Operand iterator) {
    enum CXBinaryOperatorKind op =
        is_named(call, "operator++ operator+ operator+=") ? CXBinaryOperator_Add : CXBinaryOperator_Sub;
    bool is_by_one = is_named(call, "operator++ operator--");
    Operand distance = is_by_one ? integer_operand(b, 1) : lower_expression(b, call->arguments[0], NULL);
    Operand result = call->result->kind == TYPE_REFERENCE ? iterator : copy_of(b, call, iterator);
    advance(b, is_named(call, "operator+ operator-") ? result : iterator, op, distance, call->range.span);
    return result;
}

// Against the end, an index is tested as a loop's counter would be.
static Operand lower_comparison(Body *b, const Call *call, Operand left, Node *other) {
    IrSpan span = call->range.span;
    bool is_equal = is_named(call, "operator=="), is_end = is_call_named(b, other, "end cend");
    Operand right = lower_expression(b, other, NULL);
    if (is_of_kind(left.type, RECORD_MAP_ITERATOR))
        return is_end ? apply_operator(b, is_equal ? CXBinaryOperator_LE : CXBinaryOperator_GT,
                                       part(b, left, LEFT, span), integer_operand(b, 0))
                      : opaque_operand(b, b->unit->bool_type);
    enum CXBinaryOperatorKind op = is_equal ? CXBinaryOperator_EQ : CXBinaryOperator_NE;
    if (is_end || is_named(call, "operator<")) op = is_equal ? CXBinaryOperator_GE : CXBinaryOperator_LT;
    if (is_named(call, "operator-")) op = CXBinaryOperator_Sub;
    return apply_operator(b, op, part(b, left, INDEX, span), part(b, right, INDEX, span));
}

bool lower_iterator_operator(Body *b, const Call *call, Operand *result) {
    bool is_method = call->function->has_this;
    uint32_t count = call->argument_count;
    if (!is_method && count != 2) return false;
    Type *type = is_method ? call->object.type : node_type(b, call->arguments[0]);
    if (!is_iterator_record(type->record)) return false;
    Node *last = count ? call->arguments[count - 1] : NULL;
    if (last && is_iterator_record(node_type(b, last)->record)) {
        if (!is_named(call, "operator== operator!= operator< operator-")) return false;
        *result =
            lower_comparison(b, call, is_method ? call->object : lower_place(b, call->arguments[0]), last);
    } else if (is_method && is_named(call, "operator* operator->")) {
        *result = lower_access(b, call, call->object);
    } else if (is_named(call, "operator++ operator-- operator+ operator- operator+= operator-=")) {
        Call step = *call;
        step.arguments += !is_method;
        *result = lower_step(b, &step, is_method ? call->object : lower_place(b, call->arguments[0]));
    } else {
        return false;
    }
    return true;
}
