// std::vector, std::deque, std::list, std::queue and std::stack: containers whose elements have positions.
#include "frontend/lower/cxx/vector.h"

#include "frontend/lower/cxx/algorithms.h"
#include "frontend/lower/cxx/containers.h"
#include "frontend/lower/cxx/iterator_objects.h"
#include "frontend/lower/cxx/iterators.h"
#include "frontend/lower/cxx/library.h"
#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/control.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/invocations.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"

enum { MAX_LISTED_ITEMS = 64 };

static void fill_items(Body *b, Operand vector, IrId from, Node *value, IrSpan span) {
    if (!value) {
        container_apply(b, SPECIAL_CREATE, vector, no_operand(b), from, span);
        return;
    }
    Operand item = lower_expression(b, value, NULL);
    int64_t constant = 0;
    if (item.id == IR_NONE || holds_plain_numbers(b, vector)) return;
    if (!item.is_place && is_constant(b, item.id, &constant) && constant == 0) return;
    item.is_expiring = false;
    CountedLoop loop = begin_counted_loop(b, from, value_of(b, container_size(b, vector)), span);
    store(b, item,
          &(Want){container_element(b, vector, loop.index).id, container_element_type(b, vector), span});
    end_counted_loop(b, loop);
}

bool lower_vector_constructor(Body *b, const Call *call) {
    uint32_t count = written_arguments(b, call);
    Operand vector = place_operand(call->object.id, call->function->owner->type);
    Node *first = count ? unwrap(b, call->arguments[0]) : NULL;
    IrSpan span = call->range.span;
    if (count == 1 && first->cursor.kind == CXCursor_InitListExpr &&
        child_count(b, first) <= MAX_LISTED_ITEMS) {
        container_allocate(b, vector, make_integer(b, first->child_count), span);
        for (uint32_t i = 0; i < first->child_count; i++)
            lower_into(b, &first->children[i],
                       &(Want){container_element(b, vector, make_integer(b, i)).id,
                               container_element_type(b, vector), span});
        return true;
    }
    if (count < 1 || count > 2 || node_type(b, call->arguments[0])->kind != TYPE_INTEGER) return false;
    container_allocate(b, vector, lower_value(b, call->arguments[0]), span);
    fill_items(b, vector, make_integer(b, 0), count == 2 ? call->arguments[1] : NULL, span);
    return true;
}

static IrId size_plus(Body *b, Operand vector, int64_t change) {
    return make_binary(b, change < 0 ? IR_SUBTRACT : IR_ADD, value_of(b, container_size(b, vector)),
                       make_integer(b, ABS(change)), b->unit->integer_type);
}

static bool lower_observer(Body *b, const Call *call, Operand vector, Operand *result) {
    if (is_named(call, "operator[] at") && call->argument_count == 1)
        *result = container_element(b, vector, lower_value(b, call->arguments[0]));
    else if (is_named(call, "data"))
        *result = value_operand(b, value_of(b, container_data(b, vector)), call->result);
    else if (is_named(call, "size"))
        *result = value_operand(b, value_of(b, container_size(b, vector)), call->result);
    else if (is_named(call, "empty"))
        *result = apply_operator(b, CXBinaryOperator_EQ, container_size(b, vector), integer_operand(b, 0));
    else if (is_named(call, "front"))
        *result = container_element(b, vector, make_integer(b, 0));
    else if (is_named(call, "back top"))
        *result = container_element(b, vector, size_plus(b, vector, -1));
    else if (is_named(call, "capacity max_size shrink_to_fit") ||
             (holds_plain_numbers(b, vector) && is_named(call, "begin end cbegin cend rbegin rend")))
        *result = opaque_operand(b, call->result);
    else if (is_named(call, "begin cbegin"))
        *result = make_iterator(b, call, vector, make_integer(b, 0), IR_NONE);
    else if (is_named(call, "end cend"))
        *result = make_iterator(b, call, vector, value_of(b, container_size(b, vector)), IR_NONE);
    else
        return false;
    return true;
}

// Whether it grows or shrinks is not known, so elements with a destructor are given up.
static void resize(Body *b, const Call *call, Operand vector) {
    IrSpan span = call->range.span;
    IrId count = lower_value(b, call->arguments[0]);
    int64_t constant = 0;
    if (is_constant(b, count, &constant) && constant == 0) {
        container_clear(b, vector, span);
        return;
    }
    IrId before =
        snapshot(b, value_of(b, container_size(b, vector)), b->unit->integer_type, &(Range){.span = span});
    if (needs_special(b->unit, container_element_type(b, vector), SPECIAL_DESTROY))
        emit_lost(b, vector.id, span);
    emit_assign(b, container_size(b, vector).id, count, span);
    fill_items(b, vector, before, written_arguments(b, call) == 2 ? call->arguments[1] : NULL, span);
}

static void assign(Body *b, const Call *call, Operand vector) {
    IrSpan span = call->range.span;
    IrId count =
        snapshot(b, lower_value(b, call->arguments[0]), b->unit->integer_type, &(Range){.span = span});
    container_clear(b, vector, span);
    emit_assign(b, container_size(b, vector).id, count, span);
    fill_items(b, vector, make_integer(b, 0), call->arguments[1], span);
}

static void move_start(Body *b, Operand vector, IrId distance, IrSpan span) {
    emit_assign(b, container_data(b, vector).id, container_element(b, vector, distance).id, span);
}

static Operand add(Body *b, const Call *call, Operand vector, bool is_at_front) {
    IrSpan span = call->range.span;
    Operand size = container_size(b, vector);
    Operand element = container_element(b, vector, is_at_front ? make_integer(b, -1) : value_of(b, size));
    container_build(b, call, element);
    if (is_named(call, "emplace_back")) container_grow(b, vector, element, span);
    if (is_at_front) move_start(b, vector, make_integer(b, -1), span);
    emit_assign(b, size.id, size_plus(b, vector, 1), span);
    return container_element(b, vector, is_at_front ? make_integer(b, 0) : size_plus(b, vector, -1));
}

// The elements after it move up by `shift`. For one in the middle that is not known, since those before it
// stay where they are.
static void take_out(Body *b, Operand vector, IrId index, IrId shift, IrSpan span) {
    container_remove(b, vector, container_element(b, vector, index), span);
    if (shift != IR_NONE) move_start(b, vector, shift, span);
    emit_assign(b, container_size(b, vector).id, size_plus(b, vector, -1), span);
}

static Operand erase(Body *b, const Call *call, Operand vector) {
    IrSpan span = call->range.span;
    IrId index = iterator_index(b, lower_expression(b, call->arguments[0], NULL), span);
    bool is_first = is_call_named(b, call->arguments[0], "begin cbegin");
    take_out(b, vector, index, is_first ? make_integer(b, 1) : make_opaque(b, IR_INTEGER), span);
    return make_iterator(b, call, vector, index, IR_NONE);
}

// Of one element, at either end.
static bool lower_insertion(Body *b, const Call *call, Operand vector, Operand *result) {
    if (!is_named(call, "insert emplace") || call->argument_count < 2 || holds_plain_numbers(b, vector) ||
        !is_call_named(b, call->arguments[0], "begin cbegin end cend"))
        return false;
    const Record *second = node_type(b, call->arguments[1])->record;
    if (is_named(call, "insert") &&
        (call->argument_count > 2 || second != container_element_type(b, vector)->record))
        return false;
    bool is_at_front = is_call_named(b, call->arguments[0], "begin cbegin");
    Call rest = *call;
    rest.arguments++;
    rest.argument_count--;
    add(b, &rest, vector, is_at_front);
    *result =
        make_iterator(b, call, vector, is_at_front ? make_integer(b, 0) : size_plus(b, vector, -1), IR_NONE);
    return true;
}

bool lower_vector_method(Body *b, const Call *call, Operand *result) {
    Operand vector = place_operand(call->object.id, call->function->owner->type);
    IrSpan span = call->range.span;
    *result = no_operand(b);
    bool is_stack = g_str_equal(vector.type->record->name, "stack");
    bool is_adaptor = is_stack || g_str_equal(vector.type->record->name, "queue");
    if (is_named(call, is_adaptor ? "push emplace" : "push_back emplace_back push_front emplace_front"))
        *result = add(b, call, vector, is_named(call, "push_front emplace_front"));
    else if (is_named(call, is_stack ? "pop" : "pop_back"))
        take_out(b, vector, size_plus(b, vector, -1), IR_NONE, span);
    else if (is_named(call, "pop_front pop"))
        take_out(b, vector, make_integer(b, 0), make_integer(b, 1), span);
    else if (call->argument_count == 1 && is_named(call, "erase") && !holds_plain_numbers(b, vector))
        *result = erase(b, call, vector);
    else if (call->argument_count > 0 && is_named(call, "resize"))
        resize(b, call, vector);
    else if (call->argument_count == 2 && is_named(call, "assign") &&
             node_type(b, call->arguments[0])->kind == TYPE_INTEGER)
        assign(b, call, vector);
    else
        return lower_container_method(b, call, vector) || lower_insertion(b, call, vector, result) ||
               lower_removal(b, call, vector) || lower_observer(b, call, vector, result);
    return true;
}
