// std::vector, as a struct of a pointer to zeroed host memory and a count. The memory never moves. A deque or
// a list is the same for as long as it changes only at its back.
#include "frontend/lower/cxx/vector.h"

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

enum { DATA, SIZE };
enum { MAX_LISTED_ITEMS = 64 };

static Operand part(Body *b, Operand vector, int index) {
    load_members(b->unit, vector.type->record);
    return member_of(b, vector.id, vector.type->record->fields[index]);
}

static Type *element_type(Body *b, Operand vector) { return part(b, vector, DATA).type->inner; }

Operand vector_size(Body *b, Operand vector) { return part(b, vector, SIZE); }

Operand vector_element(Body *b, Operand vector, IrId index) {
    Type *element = element_type(b, vector);
    return place_operand(make_element(b, value_of(b, part(b, vector, DATA)), index, element), element);
}

// Numbers narrower than an address hold no buffer, so their values are not followed.
static bool holds_plain_numbers(Body *b, Operand vector) {
    Type *element = element_type(b, vector);
    return element->kind == TYPE_REAL ||
           (element->kind == TYPE_INTEGER && type_size(element) < (int64_t)sizeof(void *));
}

static void allocate(Body *b, Operand vector, IrId count, IrSpan span) {
    Operand size = vector_size(b, vector);
    emit_assign(b, size.id, count, span);
    if (holds_plain_numbers(b, vector))
        emit_simple_call(b, named_function(b->unit, "malloc", true), part(b, vector, DATA).id,
                         make_opaque(b, IR_INTEGER), IR_NONE, span);
    else
        emit_simple_call(b, named_function(b->unit, "calloc", true), part(b, vector, DATA).id,
                         make_opaque(b, IR_INTEGER), make_integer(b, type_size(element_type(b, vector))),
                         span);
}

// Applies it to the elements from `from` to the end. `source` has the id IR_NONE unless they are copied.
static void apply_to_items(Body *b, Special special, Operand vector, Operand source, IrId from, IrSpan span) {
    Type *element = element_type(b, vector);
    bool is_copy = source.id != IR_NONE;
    if (is_copy ? holds_plain_numbers(b, vector) : !needs_special(b->unit, element, special)) return;
    CountedLoop loop = begin_counted_loop(b, from, value_of(b, vector_size(b, vector)), span);
    apply_special(b, special, element, vector_element(b, vector, loop.index).id,
                  is_copy ? vector_element(b, source, loop.index).id : IR_NONE, span);
    end_counted_loop(b, loop);
}

void vector_special(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span) {
    Operand vector = place_operand(object, record->type), from = place_operand(source, record->type);
    IrId zero = make_integer(b, 0);
    if (special >= SPECIAL_COPY_ASSIGN && source != object) {
        apply_to_items(b, SPECIAL_DESTROY, vector, no_operand(b), zero, span);
        emit_simple_call(b, named_function(b->unit, "free", true), IR_NONE,
                         value_of(b, part(b, vector, DATA)), IR_NONE, span);
    }
    if (special == SPECIAL_DESTROY || source == object) return;
    if (special == SPECIAL_MOVE || special == SPECIAL_MOVE_ASSIGN) {
        emit_assign(b, object, value_of(b, from), span);
        allocate(b, from, zero, span);
    } else if (special == SPECIAL_CREATE) {
        allocate(b, vector, zero, span);
    } else {
        allocate(b, vector, value_of(b, vector_size(b, from)), span);
        apply_to_items(b, SPECIAL_COPY, vector, from, zero, span);
    }
}

static uint32_t written_arguments(Body *b, const Call *call) {
    uint32_t count = 0;
    while (count < call->argument_count && !is_omitted(b, call->arguments[count])) count++;
    return count;
}

static void fill_items(Body *b, Operand vector, IrId from, Node *value, IrSpan span) {
    if (!value) {
        apply_to_items(b, SPECIAL_CREATE, vector, no_operand(b), from, span);
        return;
    }
    Operand item = lower_expression(b, value, NULL);
    int64_t constant = 0;
    if (item.id == IR_NONE || holds_plain_numbers(b, vector)) return;
    if (!item.is_place && is_constant(b, item.id, &constant) && constant == 0) return;
    item.is_expiring = false;
    CountedLoop loop = begin_counted_loop(b, from, value_of(b, vector_size(b, vector)), span);
    store(b, item, &(Want){vector_element(b, vector, loop.index).id, element_type(b, vector), span});
    end_counted_loop(b, loop);
}

bool lower_vector_constructor(Body *b, const Call *call) {
    uint32_t count = written_arguments(b, call);
    Operand vector = place_operand(call->object.id, call->function->owner->type);
    Node *first = count ? unwrap(b, call->arguments[0]) : NULL;
    IrSpan span = call->range.span;
    if (count == 1 && first->cursor.kind == CXCursor_InitListExpr &&
        child_count(b, first) <= MAX_LISTED_ITEMS) {
        allocate(b, vector, make_integer(b, first->child_count), span);
        for (uint32_t i = 0; i < first->child_count; i++)
            lower_into(
                b, &first->children[i],
                &(Want){vector_element(b, vector, make_integer(b, i)).id, element_type(b, vector), span});
        return true;
    }
    if (count < 1 || count > 2 || node_type(b, call->arguments[0])->kind != TYPE_INTEGER) return false;
    allocate(b, vector, lower_value(b, call->arguments[0]), span);
    fill_items(b, vector, make_integer(b, 0), count == 2 ? call->arguments[1] : NULL, span);
    return true;
}

static IrId size_plus(Body *b, Operand vector, int64_t change) {
    return make_binary(b, change < 0 ? IR_SUBTRACT : IR_ADD, value_of(b, vector_size(b, vector)),
                       make_integer(b, ABS(change)), b->unit->integer_type);
}

static bool lower_observer(Body *b, const Call *call, Operand vector, Operand *result) {
    if (is_named(call, "operator[] at") && call->argument_count == 1)
        *result = vector_element(b, vector, lower_value(b, call->arguments[0]));
    else if (is_named(call, "data"))
        *result = value_operand(b, value_of(b, part(b, vector, DATA)), call->result);
    else if (is_named(call, "size"))
        *result = value_operand(b, value_of(b, vector_size(b, vector)), call->result);
    else if (is_named(call, "empty"))
        *result = apply_operator(b, CXBinaryOperator_EQ, vector_size(b, vector), integer_operand(b, 0));
    else if (is_named(call, "front"))
        *result = vector_element(b, vector, make_integer(b, 0));
    else if (is_named(call, "back"))
        *result = vector_element(b, vector, size_plus(b, vector, -1));
    else if (is_named(call, "capacity max_size shrink_to_fit") ||
             (holds_plain_numbers(b, vector) && is_named(call, "begin end cbegin cend rbegin rend")))
        *result = opaque_operand(b, call->result);
    else
        return false;
    return true;
}

// Whether it grows or shrinks is not known, so elements with a destructor are given up.
static void resize(Body *b, const Call *call, Operand vector) {
    IrSpan span = call->range.span;
    IrId count = lower_value(b, call->arguments[0]);
    IrId before =
        snapshot(b, value_of(b, vector_size(b, vector)), b->unit->integer_type, &(Range){.span = span});
    if (needs_special(b->unit, element_type(b, vector), SPECIAL_DESTROY)) emit_lost(b, vector.id, span);
    emit_assign(b, vector_size(b, vector).id, count, span);
    fill_items(b, vector, before, written_arguments(b, call) == 2 ? call->arguments[1] : NULL, span);
}

// An object that is given is copied or moved, and then destroyed. Where the class writes that step itself, it
// comes to the same as building the object in place.
static void append(Body *b, const Call *call, const Want *want) {
    Record *record = want->type->record;
    bool is_copied_by_compiler = record && record->kind == RECORD_PLAIN && call->argument_count == 1 &&
                                 node_type(b, call->arguments[0])->record == record &&
                                 needs_special(b->unit, want->type, SPECIAL_DESTROY) &&
                                 !is_present(special_member(b->unit, record, SPECIAL_MOVE)->cursor);
    if (is_copied_by_compiler)
        store(b, lower_expression(b, call->arguments[0], NULL), want);
    else
        construct_from(b, call, want);
}

bool lower_vector_method(Body *b, const Call *call, Operand *result) {
    Operand vector = place_operand(call->object.id, call->function->owner->type),
            size = vector_size(b, vector);
    IrSpan span = call->range.span;
    Type *element = element_type(b, vector);
    *result = no_operand(b);
    if (is_named(call, "push_back emplace_back")) {
        append(b, call, &(Want){vector_element(b, vector, value_of(b, size)).id, element, span});
        emit_assign(b, size.id, size_plus(b, vector, 1), span);
        *result = vector_element(b, vector, size_plus(b, vector, -1));
    } else if (is_named(call, "pop_back")) {
        emit_assign(b, size.id, size_plus(b, vector, -1), span);
        apply_special(b, SPECIAL_DESTROY, element, vector_element(b, vector, value_of(b, size)).id, IR_NONE,
                      span);
    } else if (is_named(call, "clear")) {
        vector_special(b, SPECIAL_DESTROY, vector.type->record, vector.id, IR_NONE, span);
        allocate(b, vector, make_integer(b, 0), span);
    } else if (call->argument_count > 0 && is_named(call, "resize")) {
        resize(b, call, vector);
    } else if (call->argument_count == 1 && is_named(call, "reserve")) {
        lower_effects(b, call->arguments[0]);
    } else if (call->argument_count == 1 && is_named(call, "swap")) {
        swap_places(b, vector, place_operand(lower_address(b, call->arguments[0]), vector.type),
                    &call->range);
    } else {
        return lower_observer(b, call, vector, result);
    }
    return true;
}
