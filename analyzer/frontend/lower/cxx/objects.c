// Lowers the life of a C++ object: construction, copying, moving, destruction, `new` and `delete`.
#include "frontend/lower/cxx/objects.h"

#include "frontend/lower/cxx/containers.h"
#include "frontend/lower/cxx/library.h"
#include "frontend/lower/cxx/optional.h"
#include "frontend/lower/cxx/shared_ptr.h"
#include "frontend/lower/cxx/unique_ptr.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/control.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/invocations.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

static void apply_to_elements(Body *b, Special special, Type *array, IrId object, IrId source, IrSpan span) {
    if (array->length < 0) {
        emit_lost(b, object, span);
        return;
    }
    CountedLoop loop = begin_counted_loop(b, make_integer(b, 0), make_integer(b, array->length), span);
    IrId to = make_element(b, make_address(b, IR_DECAY, object), loop.index, array->inner);
    IrId from = source == IR_NONE
                    ? IR_NONE
                    : make_element(b, make_address(b, IR_DECAY, source), loop.index, array->inner);
    apply_special(b, special, array->inner, to, from, span);
    end_counted_loop(b, loop);
}

static void call_special(Body *b, Special special, Record *record, IrId object, IrId source,
                         bool may_be_derived, IrSpan span) {
    Call call = call_of(b, special_member(b->unit, record, special), (Range){.span = span});
    call.object = place_operand(object, record->type);
    call.result = new_type(b->unit, TYPE_VOID);
    call.is_implicit = special == SPECIAL_DESTROY;
    call.is_virtual = may_be_derived && call.function->is_virtual;
    IrArgument argument = {.value = source,
                           .is_read_only = call.function->special == SPECIAL_COPY ||
                                           call.function->special == SPECIAL_COPY_ASSIGN,
                           .span = span};
    if (source != IR_NONE && call.type->parameter_count > 0 &&
        call.type->parameters[0]->kind != TYPE_REFERENCE) {
        // `operator=(T other)`
        Local *copy = new_temporary(b, record->type, NULL);
        apply_special(b, special == SPECIAL_MOVE_ASSIGN ? SPECIAL_MOVE : SPECIAL_COPY, record->type,
                      copy->address, source, span);
        argument = (IrArgument){.value = make_load(b, copy->address, IR_AGGREGATE), .span = span};
    }
    emit_call(b, &call, &argument, source != IR_NONE, UNUSED);
}

void apply_special(Body *b, Special special, Type *type, IrId object, IrId source, IrSpan span) {
    if (!needs_special(b->unit, type, special)) {
        if (source != IR_NONE) emit_assign(b, object, make_load(b, source, type_shape(type)), span);
    } else if (b->nesting >= MAX_NESTING) {
        emit_lost(b, object, span);
    } else {
        b->nesting += MAX_NESTING / 10; // the library's types nest through their elements
        if (type->kind == TYPE_ARRAY)
            apply_to_elements(b, special, type, object, source, span);
        else if (type->record->kind == RECORD_UNIQUE_PTR)
            unique_ptr_special(b, special, type->record, object, source, span);
        else if (type->record->kind == RECORD_SHARED_PTR)
            shared_ptr_special(b, special, type->record, object, source, span);
        else if (type->record->kind == RECORD_OPTIONAL)
            optional_special(b, special, type->record, object, source, span);
        else if (type->record->kind == RECORD_VECTOR || type->record->kind == RECORD_MAP)
            container_special(b, special, type->record, object, source, span);
        else
            call_special(b, special, type->record, object, source, false, span);
        b->nesting -= MAX_NESTING / 10;
    }
}

void create_field(Body *b, Field *field, IrId object, IrSpan span) {
    CXCursor initializer = field_initializer(b->unit, field);
    if (!is_present(initializer)) {
        if (!field->owner->is_union && needs_special(b->unit, field->type, SPECIAL_CREATE))
            apply_special(b, SPECIAL_CREATE, field->type, make_field(b, object, field), IR_NONE, span);
        return;
    }
    // The initializer's `this` is the object, whichever function is being lowered.
    Operand outer_object = b->self;
    Local *outer = b->scope;
    b->self = place_operand(object, field->owner->type);
    Want want = {make_field(b, object, field), field->type, cursor_range(b->unit, field->cursor).span};
    lower_into(b, new_node(b, initializer), &want);
    leave_scope(b, outer, want.span);
    b->self = outer_object;
}

static void destroy_members(Body *b, const Record *record, IrId object, IrSpan span) {
    for (uint32_t i = record->is_union ? 0 : record->field_count; i-- > 0;)
        if (needs_special(b->unit, record->fields[i]->type, SPECIAL_DESTROY))
            apply_special(b, SPECIAL_DESTROY, record->fields[i]->type,
                          make_field(b, object, record->fields[i]), IR_NONE, span);
    for (uint32_t i = record->base_count; i-- > 0;)
        apply_special(b, SPECIAL_DESTROY, record->bases[i]->type, object, IR_NONE, span);
}

// A base shares its address with the whole, so copying its bytes would copy the whole.
static void apply_to_base(Body *b, Special special, Record *base, IrId object, IrId source, IrSpan span) {
    if (needs_special(b->unit, base->type, special))
        apply_special(b, special, base->type, object, source, span);
    else if (source != IR_NONE)
        apply_to_members(b, special, base, object, source, span);
}

void apply_to_members(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span) {
    load_members(b->unit, record);
    if (special == SPECIAL_DESTROY) destroy_members(b, record, object, span);
    if (record->has_unknown_base) emit_lost(b, object, span);
    if (record->has_unknown_base && source != IR_NONE) emit_lost(b, source, span);
    if (special == SPECIAL_DESTROY) return;
    for (uint32_t i = 0; i < record->base_count; i++)
        apply_to_base(b, special, record->bases[i], object, source, span);
    for (uint32_t i = 0; i < record->field_count; i++) {
        Field *field = record->fields[i];
        if (special == SPECIAL_CREATE)
            create_field(b, field, object, span);
        else if (field->is_anonymous)
            apply_to_members(b, special, field->type->record, object, source, span);
        else
            apply_special(b, special, field->type, make_field(b, object, field), make_field(b, source, field),
                          span);
    }
}

Operand lower_defaulted_call(Body *b, const Call *call) {
    Special special = call->function->special;
    Type *type = call->function->owner->type;
    bool is_assignment = special == SPECIAL_COPY_ASSIGN || special == SPECIAL_MOVE_ASSIGN;
    bool has_source = special != SPECIAL_CREATE && special != SPECIAL_DESTROY && call->argument_count > 0;
    if (has_source && is_assignment && !needs_special(b->unit, type, special) &&
        !needs_special(b->unit, type, SPECIAL_DESTROY))
        return lower_assignment(b, call->object, call->arguments[0], call->range.span);
    IrId source = has_source ? lower_address(b, call->arguments[0]) : IR_NONE;
    if (has_source && call->object.type->record != type->record)
        apply_to_base(b, special, type->record, call->object.id, source, call->range.span);
    else
        apply_special(b, special, type, call->object.id, source, call->range.span);
    return call->object;
}

static void construct(Body *b, const Call *call) {
    const Function *constructor = call->function;
    RecordKind kind = constructor->owner->kind;
    bool is_copy = constructor->special == SPECIAL_COPY || constructor->special == SPECIAL_MOVE;
    bool is_defaulted = constructor->special != SPECIAL_NONE &&
                        clang_CXXMethod_isDefaulted(clang_getCanonicalCursor(constructor->cursor));
    if (is_defaulted && !is_copy && strchr(")}", last_character(call->range)) &&
        call->object.type->record == constructor->owner)
        emit_assign(b, call->object.id, make_constant(b, 0, IR_AGGREGATE), call->range.span);
    bool is_library = kind != RECORD_OPAQUE && constructor->is_system;
    if (is_defaulted || (is_library && constructor->special != SPECIAL_NONE))
        lower_defaulted_call(b, call);
    else if (!is_library)
        emit_call(b, call, NULL, 0, UNUSED);
    else if (!lower_library_constructor(b, call, constructor->owner))
        lose_call(b, call);
}

Operand lower_construction(Body *b, const Call *call, const Want *want) {
    Slot slot = open_slot(b, want, call->result, &call->range);
    Call building = *call;
    building.result = new_type(b->unit, TYPE_VOID);
    if (call->result->kind == TYPE_ARRAY) {
        apply_special(b, SPECIAL_CREATE, call->result, slot.address, IR_NONE, call->range.span);
    } else {
        building.object =
            place_operand(slot.address, slot.temporary || !want->type->record ? call->result : want->type);
        construct(b, &building);
    }
    return close_slot(b, slot);
}

typedef struct {
    Node *place, *count, *initializer;
} NewParts;

// The children are the placement arguments, the array's size and the initializer, each only if written.
static NewParts split_new(Body *b, Node *node, const Type *allocated) {
    NewParts parts = {0};
    uint32_t count = child_count(b, node);
    if (count > 0) {
        Node *last = last_child(b, node);
        const Type *type = node_type(b, last);
        bool is_size = type->kind == TYPE_INTEGER && last->cursor.kind != CXCursor_InitListExpr &&
                       (type != allocated || last_character(cursor_range(b->unit, node->cursor)) == ']');
        bool is_same = type->kind == allocated->kind && type->record == allocated->record;
        if (!is_size && (is_same || type->kind == TYPE_ARRAY || type->kind == TYPE_UNKNOWN))
            parts.initializer = &node->children[--count];
    }
    if (count > 0 && type_shape(node_type(b, &node->children[count - 1])) == IR_INTEGER)
        parts.count = &node->children[--count];
    if (count > 0 && node_type(b, node->children)->kind == TYPE_POINTER) parts.place = node->children;
    return parts;
}

static void initialize_new(Body *b, NewParts parts, IrId pointer, IrId count, Type *allocated, IrSpan span) {
    if (!parts.count) {
        lower_into(b, parts.initializer, &(Want){pointer, allocated, span});
    } else if (parts.initializer->cursor.kind == CXCursor_InitListExpr &&
               child_count(b, parts.initializer) > 0) {
        for (uint32_t i = 0; i < parts.initializer->child_count; i++)
            lower_into(b, &parts.initializer->children[i],
                       &(Want){make_element(b, pointer, make_integer(b, i), allocated), allocated, span});
    } else if (needs_special(b->unit, allocated, SPECIAL_CREATE)) {
        CountedLoop loop = begin_counted_loop(b, make_integer(b, 0), count, span);
        apply_special(b, SPECIAL_CREATE, allocated, make_element(b, pointer, loop.index, allocated), IR_NONE,
                      span);
        end_counted_loop(b, loop);
    }
}

void emit_new(Body *b, IrId target, IrId size, bool is_array, IrSpan span) {
    emit_simple_call(b, named_function(b->unit, is_array ? "operator new[]" : "operator new", true), target,
                     size, IR_NONE, span);
}

static bool is_polymorphic(Unit *unit, Record *record) {
    load_members(unit, record);
    bool found = false;
    for (uint32_t i = 0; i < record->methods.count; i++)
        found |= clang_CXXMethod_isVirtual(record->methods.items[i]);
    for (uint32_t i = 0; i < record->base_count && !found; i++)
        found = is_polymorphic(unit, record->bases[i]);
    return found;
}

void emit_made_as(Body *b, IrId pointer, Record *record, IrSpan span) {
    if (record && record->kind == RECORD_PLAIN && is_polymorphic(b->unit, record))
        emit_builtin(b, IR_MADE_AS,
                     (IrId[]){pointer, make_integer(b, (int64_t)record_id(b->unit, record) + 1), IR_NONE},
                     span);
}

Operand lower_new(Body *b, Node *node, const Want *want) {
    Type *type = node_type(b, node), *allocated = type->inner;
    Range range = node_range(b, node);
    if (type->kind != TYPE_POINTER) return lose_node(b, node);
    NewParts parts = split_new(b, node, allocated);
    if (!parts.place) note_made(b->unit, allocated->record);
    IrId place = parts.place ? lower_value(b, parts.place) : IR_NONE;
    IrId count = parts.count ? lower_value(b, parts.count) : make_integer(b, 1);
    IrId size =
        make_binary(b, IR_MULTIPLY, count, make_integer(b, type_size(allocated)), b->unit->integer_type);
    // An initializer may read what the result replaces. The loop over an array's elements has none.
    bool has_loop =
        parts.count && parts.initializer && parts.initializer->cursor.kind != CXCursor_InitListExpr;
    Slot slot = open_slot(b, parts.initializer && !has_loop ? NULL : want, type, &range);
    // A temporary pointer keeps nothing alive from one iteration to the next.
    if (slot.temporary) count = make_integer(b, 1);
    if (parts.place)
        emit_assign(b, slot.address, place, range.span);
    else
        emit_new(b, slot.address, size, parts.count != NULL, range.span);
    if (!parts.place && !parts.count)
        emit_made_as(b, make_load(b, slot.address, IR_POINTER), allocated->record, range.span);
    if (parts.initializer)
        initialize_new(b, parts, make_load(b, slot.address, IR_POINTER), count, allocated, range.span);
    return close_slot(b, slot);
}

// Nothing here knows how many elements there are.
static void destroy_array(Body *b, IrId pointer, Type *element, IrSpan span) {
    CountedLoop loop = begin_counted_loop(b, make_integer(b, 0), make_opaque(b, IR_INTEGER), span);
    apply_special(b, SPECIAL_DESTROY, element, make_element(b, pointer, loop.index, element), IR_NONE, span);
    end_counted_loop(b, loop);
}

void emit_delete(Body *b, IrId pointer, Type *pointee, bool is_array, IrSpan span) {
    bool has_destructor = needs_special(b->unit, pointee, SPECIAL_DESTROY);
    note_deleted(b->unit, pointee->record, false);
    // Nothing here knows what an unknown class releases.
    if (pointee->kind == TYPE_UNKNOWN || pointee->is_stand_in ||
        (pointee->kind == TYPE_RECORD && !clang_isCursorDefinition(pointee->record->cursor))) {
        emit_lost(b, pointer, span);
    } else if (has_destructor) {
        IrId join = begin_if(b, pointer, span);
        if (is_array)
            destroy_array(b, pointer, pointee, span);
        else if (pointee->kind == TYPE_RECORD && pointee->record->kind == RECORD_PLAIN)
            call_special(b, SPECIAL_DESTROY, pointee->record, pointer, IR_NONE, true, span);
        else
            apply_special(b, SPECIAL_DESTROY, pointee, pointer, IR_NONE, span);
        enter_block(b, join);
    }
    emit_simple_call(b, named_function(b->unit, is_array ? "operator delete[]" : "operator delete", true),
                     IR_NONE, pointer, IR_NONE, span);
}

Operand lower_delete(Body *b, Node *node) {
    if (child_count(b, node) != 1) return lose_node(b, node);
    Operand pointer = lower_expression(b, node->children, NULL);
    Reader reader = spelling_reader(b->unit, node->cursor);
    reader_accept(&reader, "::");
    bool is_single = reader_accept(&reader, "delete") && !reader_accept(&reader, "[");
    note_deleted(b->unit, pointer.type->inner->record, true);
    emit_delete(b, value_of(b, pointer), pointer.type->inner, !is_single, node_span(b, node));
    return no_operand(b);
}
