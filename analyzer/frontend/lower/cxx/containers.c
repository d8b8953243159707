#include "frontend/lower/cxx/containers.h"

#include "frontend/lower/cxx/forwarding.h"
#include "frontend/lower/cxx/library.h"
#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/library_records.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"

enum { DATA, SIZE, CAPACITY };

Operand container_data(Body *b, Operand container) { return library_part(b, container, DATA); }

Operand container_size(Body *b, Operand container) { return library_part(b, container, SIZE); }

Type *container_element_type(Body *b, Operand container) { return container_data(b, container).type->inner; }

Operand container_element(Body *b, Operand container, IrId index) {
    Type *element = container_element_type(b, container);
    return place_operand(make_element(b, value_of(b, container_data(b, container)), index, element), element);
}

bool holds_plain_numbers(Body *b, Operand container) {
    Type *element = container_element_type(b, container);
    return element->kind == TYPE_REAL ||
           (element->kind == TYPE_INTEGER && type_size(element) < (int64_t)sizeof(void *));
}

IrId each_index(Body *b, IrSpan span) {
    return emit_builtin(b, IR_EACH_INDEX, (IrId[]){IR_NONE, IR_NONE, IR_NONE}, span);
}

CountedLoop begin_walk(Body *b, Operand container, IrId from, IrSpan span, IrId *index) {
    CountedLoop loop = begin_counted_loop(b, from, value_of(b, container_size(b, container)), span);
    *index = is_of_kind(container.type, RECORD_MAP) ? each_index(b, span) : loop.index;
    return loop;
}

// A vector that grows copies such elements byte for byte, and then runs the old ones' destructors.
static bool is_hurt_by_growth(Body *b, Operand container) {
    Record *element = container_element_type(b, container)->record;
    return g_str_equal(container.type->record->name, "vector") && element && element->kind == RECORD_PLAIN &&
           !is_in_system_header(element->cursor) && !element->has_unknown_base &&
           is_present(special_member(b->unit, element, SPECIAL_DESTROY)->cursor) &&
           !is_present(special_member(b->unit, element, SPECIAL_MOVE)->cursor);
}

void container_grow(Body *b, Operand container, Operand element, IrSpan span) {
    if (!is_hurt_by_growth(b, container)) return;
    IrId join = begin_if(b, value_of(b, container_size(b, container)), span);
    emit_builtin(b, IR_RELOCATE, (IrId[]){element.id, library_part(b, container, CAPACITY).id, IR_NONE},
                 span);
    enter_block(b, join);
}

void container_allocate(Body *b, Operand container, IrId count, IrSpan span) {
    IrId data = container_data(b, container).id, unknown = make_opaque(b, IR_INTEGER);
    emit_assign(b, container_size(b, container).id, count, span);
    if (holds_plain_numbers(b, container))
        emit_new(b, data, unknown, false, span);
    else
        emit_simple_call(b, named_function(b->unit, "__container_storage", true), data, unknown,
                         make_integer(b, type_size(container_element_type(b, container))), span);
}

void container_apply(Body *b, Special special, Operand container, Operand source, IrId from, IrSpan span) {
    Type *element = container_element_type(b, container);
    bool is_copy = source.id != IR_NONE;
    if (is_copy ? holds_plain_numbers(b, container) : !needs_special(b->unit, element, special)) return;
    IrId index;
    CountedLoop loop = begin_walk(b, container, from, span, &index);
    apply_special(b, special, element, container_element(b, container, index).id,
                  is_copy ? container_element(b, source, index).id : IR_NONE, span);
    end_counted_loop(b, loop);
}

void container_special(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span) {
    Operand container = place_operand(object, record->type), from = place_operand(source, record->type);
    IrId zero = make_integer(b, 0);
    if (special >= SPECIAL_COPY_ASSIGN && source != object) {
        container_apply(b, SPECIAL_DESTROY, container, no_operand(b), zero, span);
        emit_simple_call(b, named_function(b->unit, "operator delete", true), IR_NONE,
                         value_of(b, container_data(b, container)), IR_NONE, span);
    }
    if (special == SPECIAL_DESTROY || source == object) return;
    if (special == SPECIAL_MOVE || special == SPECIAL_MOVE_ASSIGN) {
        emit_assign(b, object, value_of(b, from), span);
        container_allocate(b, from, zero, span);
    } else if (special == SPECIAL_CREATE) {
        container_allocate(b, container, zero, span);
    } else {
        container_allocate(b, container, value_of(b, container_size(b, from)), span);
        container_apply(b, SPECIAL_COPY, container, from, zero, span);
    }
}

// An object that is given is copied or moved, and then destroyed. Where the class writes that step itself, it
// comes to the same as building the object in place.
void container_build(Body *b, const Call *call, Operand element) {
    Want want = {element.id, element.type, call->range.span};
    Record *record = element.type->record;
    bool is_copied_by_compiler = record && record->kind == RECORD_PLAIN && call->argument_count == 1 &&
                                 node_type(b, call->arguments[0])->record == record &&
                                 needs_special(b->unit, element.type, SPECIAL_DESTROY) &&
                                 !is_present(special_member(b->unit, record, SPECIAL_MOVE)->cursor);
    if (is_copied_by_compiler)
        store(b, lower_expression(b, call->arguments[0], NULL), &want);
    else
        construct_from(b, call, &want);
}

void container_remove(Body *b, Operand container, Operand element, IrSpan span) {
    if (holds_plain_numbers(b, container)) return;
    emit_builtin(b, IR_DISCARD, (IrId[]){element.id, container.id, IR_NONE}, span);
    apply_special(b, SPECIAL_DESTROY, element.type, element.id, IR_NONE, span);
    emit_assign(b, element.id, make_constant(b, 0, type_shape(element.type)), span);
}

void container_clear(Body *b, Operand container, IrSpan span) {
    if (!holds_plain_numbers(b, container))
        emit_builtin(b, IR_DISCARD,
                     (IrId[]){value_of(b, container_data(b, container)), container.id, IR_NONE}, span);
    container_special(b, SPECIAL_DESTROY, container.type->record, container.id, IR_NONE, span);
    container_allocate(b, container, make_integer(b, 0), span);
}

// As in `blocks = {}`.
static bool assigns_empty_list(Body *b, const Call *call) {
    Node *list =
        call->argument_count == 1 && is_named(call, "operator=") ? unwrap(b, call->arguments[0]) : NULL;
    return list && child_count(b, list) == 0 &&
           (list->cursor.kind == CXCursor_InitListExpr ||
            clang_getCursorReferenced(list->cursor).kind == CXCursor_Constructor);
}

bool lower_container_method(Body *b, const Call *call, Operand container) {
    IrSpan span = call->range.span;
    if (is_named(call, "clear") || assigns_empty_list(b, call)) {
        container_clear(b, container, span);
    } else if (call->argument_count == 1 && is_named(call, "reserve")) {
        lower_effects(b, call->arguments[0]);
        if (is_hurt_by_growth(b, container))
            emit_assign(b, library_part(b, container, CAPACITY).id, make_opaque(b, IR_INTEGER), span);
    } else if (call->argument_count == 1 && is_named(call, "swap")) {
        swap_places(b, container, place_operand(lower_address(b, call->arguments[0]), container.type),
                    &call->range);
    } else {
        return false;
    }
    return true;
}
