// Each is the loop that it stands for, where it is given a whole container.
#include "frontend/lower/cxx/algorithms.h"

#include "frontend/lower/cxx/containers.h"
#include "frontend/lower/cxx/iterator_objects.h"
#include "frontend/lower/cxx/iterators.h"
#include "frontend/lower/cxx/lambdas.h"
#include "frontend/lower/cxx/library.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/library_records.h"
#include "frontend/lower/tree/specials.h"

typedef enum { VISIT, REMOVE } Action;

static bool is_container(const Type *type) {
    return is_of_kind(type, RECORD_VECTOR) || is_of_kind(type, RECORD_MAP);
}

// The type of the function that calling such a value runs, or NULL.
static Type *signature_of(Body *b, Type *callable) {
    const Function *body = callable->record ? call_operator(b->unit, callable->record) : NULL;
    if (body) return body->type;
    Type *type = callable->kind == TYPE_POINTER ? callable->inner : callable;
    return type->kind == TYPE_FUNCTION ? type : NULL;
}

// It takes an element by reference, or as a value that needs no constructor.
static bool can_be_called(Body *b, Node *callable, Type *container) {
    const Type *signature = signature_of(b, node_type(b, callable));
    if (!is_container(container) || !signature || signature->parameter_count != 1) return false;
    const Type *element = container_element_type(b, place_operand(make_opaque(b, IR_POINTER), container));
    const Type *parameter = signature->parameters[0];
    return parameter->kind == TYPE_REFERENCE || !element->record ||
           (parameter->record && !needs_special(b->unit, parameter, SPECIAL_DESTROY));
}

static Operand call_with(Body *b, Operand callable, Operand element, const Range *range, const Want *want) {
    Function *body = callable.type->record ? call_operator(b->unit, callable.type->record) : NULL;
    Call call = call_of(b, body, *range);
    call.object = callable;
    call.callee = body ? IR_NONE : value_of(b, callable);
    call.type = signature_of(b, callable.type);
    call.result = call.type->inner;
    IrArgument argument = pass_operand(b, &call, 0, element, range->span);
    return emit_call(b, &call, &argument, 1, want);
}

static void walk(Body *b, Operand container, Node *function, Action action, const Range *range) {
    Operand callable =
        node_type(b, function)->record ? lower_place(b, function) : lower_expression(b, function, NULL);
    IrId index;
    CountedLoop loop = begin_walk(b, container, make_integer(b, 0), range->span, &index);
    Local *outer = b->scope;
    Operand element = container_element(b, container, index);
    Operand answer = call_with(b, callable, element, range, action == VISIT ? UNUSED : NULL);
    if (action == REMOVE) {
        IrId join = begin_if(b, value_of(b, answer), range->span);
        container_remove(b, container, element, range->span);
        enter_block(b, join);
    }
    leave_scope(b, outer, range->span);
    end_counted_loop(b, loop);
    if (action == REMOVE)
        emit_assign(b, container_size(b, container).id, make_opaque(b, IR_INTEGER), range->span);
}

static bool is_given_whole(Body *b, Node *first, Node *last, Node *callable) {
    Node *container = spanned_container(b, first, last);
    return container && can_be_called(b, callable, node_type(b, container));
}

bool lower_removal(Body *b, const Call *call, Operand container) {
    Node *test = NULL;
    if (call->argument_count == 1 && is_named(call, "remove_if")) {
        if (can_be_called(b, call->arguments[0], container.type)) test = call->arguments[0];
    } else if (call->argument_count == 2 && is_named(call, "erase") &&
               is_call_named(b, call->arguments[0], "remove_if") &&
               is_call_named(b, call->arguments[1], "end cend")) {
        Node *inner = bare_iterator(b, call->arguments[0]); // its name, and then its arguments
        if (child_count(b, inner) == 4 &&
            is_given_whole(b, child_at(b, inner, 1), child_at(b, inner, 2), child_at(b, inner, 3)))
            test = child_at(b, inner, 3);
    }
    if (!test || holds_plain_numbers(b, container)) return false;
    walk(b, container, test, REMOVE, &call->range);
    return true;
}

// What it calls may release each element, or take it.
static bool lose_range(Body *b, const Call *call, Operand *result) {
    if (!is_named(call, "for_each for_each_n remove_if transform move generate") ||
        call->argument_count < 3 || !is_iterator_record(node_type(b, call->arguments[0])->record))
        return false;
    lose_iterated(b, lower_expression(b, call->arguments[0], NULL), call->range.span);
    Call rest = *call;
    rest.arguments++;
    rest.argument_count--;
    *result = lose_call(b, &rest);
    return true;
}

bool lower_algorithm(Body *b, const Call *call, Operand *result) {
    Node **arguments = call->arguments;
    if (call->argument_count == 3 && is_named(call, "for_each") &&
        is_given_whole(b, arguments[0], arguments[1], arguments[2]))
        walk(b, lower_place(b, spanned_container(b, arguments[0], arguments[1])), arguments[2], VISIT,
             &call->range);
    else if (call->argument_count == 2 && is_named(call, "erase_if") &&
             can_be_called(b, arguments[1], node_type(b, arguments[0])))
        walk(b, lower_place(b, arguments[0]), arguments[1], REMOVE, &call->range);
    else
        return lose_range(b, call, result);
    *result = opaque_operand(b, call->result);
    return true;
}
