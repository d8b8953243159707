// std::shared_ptr, as a bare pointer that is copied freely and is cleared when its owner is destroyed. No
// count is kept: an object lives while one of these points to it, and the engine sees which do. A weak_ptr is
// a class that is not followed, so what it is given may live on.
#include "frontend/lower/cxx/shared_ptr.h"

#include "frontend/lower/cxx/forwarding.h"
#include "frontend/lower/cxx/lambdas.h"
#include "frontend/lower/cxx/library.h"
#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/cxx/unique_ptr.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/library_records.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"

typedef struct Shared {
    Record *record;
    const struct Shared *next;
} Shared;

static Operand pointer_of(Body *b, Operand owner) { return library_part(b, owner, 0); }

static IrId null_pointer(Body *b) { return make_constant(b, 0, IR_POINTER); }

static IrId tag_of(Body *b, Record *record) {
    return make_integer(b, record ? (int64_t)record_id(b->unit, record) + 1 : 0);
}

static bool was_made_here(const Body *b, const Record *record) {
    const Shared *made = b->shared;
    while (made && made->record != record) made = made->next;
    return made != NULL;
}

// Only the function that made an object can see its last owner go, and so only there is it destroyed.
static void point_to(Body *b, Operand owner, IrId next, IrSpan span) {
    Operand pointer = pointer_of(b, owner);
    Type *pointee = pointer.type->inner;
    if (!was_made_here(b, pointee->record)) {
        emit_assign(b, pointer.id, next, span);
        return;
    }
    Local *outer = b->scope;
    IrId old = snapshot(b, value_of(b, pointer), pointer.type, &(Range){.span = span});
    emit_assign(b, pointer.id, next, span);
    IrId join = begin_if(
        b, emit_builtin(b, IR_HAS_NO_OWNER, (IrId[]){old, tag_of(b, pointee->record), IR_NONE}, span), span);
    emit_delete(b, old, pointee, false, span);
    enter_block(b, join);
    forget_scope(b, outer);
}

// `delete` of a class is left to the owner table, which knows what its destructor leaves out.
static IrId default_deleter(Body *b, const Type *pointee) {
    return pointee->record ? null_pointer(b)
                           : make_function(b, named_function(b->unit, "operator delete", true));
}

static IrId deleter_function(Body *b, Operand deleter, const Type *pointee, IrSpan span) {
    if (is_default_deleter(deleter.type)) return default_deleter(b, pointee);
    if (!deleter.type->record) return value_of(b, deleter);
    lose_value(b, deleter, span);
    Function *function = call_operator(b->unit, deleter.type->record);
    return function ? make_function(b, function) : null_pointer(b);
}

static void share(Body *b, Operand owner, IrId deleter, Record *made, IrSpan span) {
    emit_builtin(b, IR_SHARE, (IrId[]){value_of(b, pointer_of(b, owner)), deleter, tag_of(b, made)}, span);
    if (made) b->shared = arena_copy(b->arena, &(Shared){made, b->shared}, sizeof(Shared));
}

void shared_ptr_convert(Body *b, Operand owner, Operand source, bool is_assignment, IrSpan span) {
    Operand from = pointer_of(b, source);
    bool is_unique = is_of_kind(source.type, RECORD_UNIQUE_PTR);
    if (source.id == owner.id) return;
    if (is_assignment)
        point_to(b, owner, value_of(b, from), span);
    else
        emit_assign(b, pointer_of(b, owner).id, value_of(b, from), span);
    if (is_unique || source.is_expiring) emit_assign(b, from.id, null_pointer(b), span);
    if (is_unique)
        share(b, owner, deleter_function(b, library_part(b, source, 1), from.type->inner, span), NULL, span);
}

void shared_ptr_special(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span) {
    Operand owner = place_operand(object, record->type), from = place_operand(source, record->type);
    from.is_expiring = special == SPECIAL_MOVE || special == SPECIAL_MOVE_ASSIGN;
    if (special == SPECIAL_CREATE)
        emit_assign(b, pointer_of(b, owner).id, null_pointer(b), span);
    else if (special == SPECIAL_DESTROY)
        point_to(b, owner, null_pointer(b), span);
    else
        shared_ptr_convert(b, owner, from, special >= SPECIAL_COPY_ASSIGN, span);
}

// `(pointer)` or `(pointer, deleter)`, for a constructor or for `reset`.
static void take_pointer(Body *b, const Call *call, Operand owner, bool is_assignment) {
    IrSpan span = call->range.span;
    Operand pointer = pointer_of(b, owner);
    if (is_assignment)
        point_to(b, owner, lower_value(b, call->arguments[0]), span);
    else
        lower_into(b, call->arguments[0], &(Want){pointer.id, pointer.type, span});
    IrId deleter =
        call->argument_count > 1
            ? deleter_function(b, lower_expression(b, call->arguments[1], NULL), pointer.type->inner, span)
            : default_deleter(b, pointer.type->inner);
    Node *source = unwrap(b, call->arguments[0]);
    bool is_new = call->argument_count == 1 && source->cursor.kind == CXCursor_CXXNewExpr &&
                  node_type(b, source)->inner->record == pointer.type->inner->record;
    share(b, owner, deleter, is_new ? pointer.type->inner->record : NULL, span);
}

bool lower_shared_ptr_constructor(Body *b, const Call *call) {
    IrSpan span = call->range.span;
    const Type *first = call->argument_count ? node_type(b, call->arguments[0]) : NULL;
    if (!first || !is_of_kind(call->object.type, RECORD_SHARED_PTR)) return false;
    if (is_smart_ptr(first) && call->argument_count == 1) {
        shared_ptr_convert(b, call->object, lower_place(b, call->arguments[0]), false, span);
    } else if (first->record) {
        // From a weak_ptr, or as an alias that keeps another object alive.
        for (uint32_t i = 0; i < call->argument_count; i++)
            lose_value(b, lower_expression(b, call->arguments[i], NULL), span);
        emit_assign(b, pointer_of(b, call->object).id, make_opaque(b, IR_POINTER), span);
    } else {
        take_pointer(b, call, call->object, false);
    }
    return true;
}

static bool lower_observer(Body *b, const Call *call, Operand pointer, Operand *result) {
    if (is_named(call, "get operator->"))
        *result = value_operand(b, value_of(b, pointer), pointer.type);
    else if (is_named(call, "operator*"))
        *result = pointee_of(b, pointer);
    else if (is_named(call, "operator[]") && call->argument_count == 1)
        *result = pointee_of(b, apply_operator(b, CXBinaryOperator_Add, pointer,
                                               lower_expression(b, call->arguments[0], NULL)));
    else if (is_named(call, "use_count unique"))
        *result = opaque_operand(b, call->result);
    else if (call->function->cursor.kind == CXCursor_ConversionFunction)
        *result = convert(b, pointer, b->unit->bool_type);
    else
        return false;
    return true;
}

bool lower_shared_ptr_method(Body *b, const Call *call, Operand *result) {
    Operand owner = place_operand(call->object.id, call->function->owner->type);
    Node *argument = call->argument_count ? call->arguments[0] : NULL;
    *result = call->object;
    if (is_named(call, "reset") && argument)
        take_pointer(b, call, owner, true);
    else if (is_named(call, "reset"))
        point_to(b, owner, null_pointer(b), call->range.span);
    else if (argument && is_named(call, "swap"))
        swap_places(b, owner, place_operand(lower_address(b, argument), owner.type), &call->range);
    else if (argument && is_named(call, "operator=") && is_smart_ptr(node_type(b, argument)))
        shared_ptr_convert(b, owner, lower_place(b, argument), true, call->range.span);
    else
        return lower_observer(b, call, pointer_of(b, owner), result);
    return true;
}

static void make_shared(Body *b, const Call *call, Operand owner) {
    Operand pointer = pointer_of(b, owner);
    Type *made = pointer.type->inner;
    emit_new(b, pointer.id, make_integer(b, type_size(made)), false, call->range.span);
    share(b, owner, null_pointer(b), made->record, call->range.span);
    emit_made_as(b, value_of(b, pointer), made->record, call->range.span);
    construct_from(b, call, &(Want){value_of(b, pointer), made, call->range.span});
}

bool lower_shared_ptr_utility(Body *b, const Call *call, const Want *want, Operand *result) {
    if (!is_of_kind(call->result, RECORD_SHARED_PTR)) return false;
    bool is_cast =
        is_named(call,
                 "static_pointer_cast const_pointer_cast reinterpret_pointer_cast dynamic_pointer_cast") &&
        call->argument_count == 1 && is_smart_ptr(node_type(b, call->arguments[0]));
    if (!is_cast && (!is_named(call, "make_shared") ||
                     template_argument(b->unit, call->result->record, 0)->kind == TYPE_ARRAY))
        return false;
    Slot slot = open_slot(b, want, call->result, &call->range);
    Operand owner = place_operand(slot.address, call->result);
    if (is_cast)
        shared_ptr_convert(b, owner, lower_place(b, call->arguments[0]), false, call->range.span);
    else
        make_shared(b, call, owner);
    if (is_named(call, "dynamic_pointer_cast")) {
        IrId join = begin_if(b, make_opaque(b, IR_INTEGER), call->range.span);
        emit_assign(b, pointer_of(b, owner).id, null_pointer(b), call->range.span);
        enter_block(b, join);
    }
    *result = close_slot(b, slot);
    return true;
}

bool lower_shared_from_this(Body *b, const Call *call, Operand *result) {
    if (!is_named(call, "shared_from_this") || !is_of_kind(call->result, RECORD_SHARED_PTR)) return false;
    Slot slot = open_slot(b, NULL, call->result, &call->range);
    emit_assign(b, pointer_of(b, place_operand(slot.address, call->result)).id, call->object.id,
                call->range.span);
    *result = close_slot(b, slot);
    return true;
}
