// An element's index is a function of its key, so two lookups of one key meet, and those of two keys may.
// Whether a key is there is not known, and one that is inserted is taken to be new.
#include "frontend/lower/cxx/map.h"

#include "frontend/lower/cxx/containers.h"
#include "frontend/lower/cxx/iterator_objects.h"
#include "frontend/lower/cxx/library.h"
#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/cxx/tuples.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/library_records.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

static bool has_values(Operand map) { return g_str_has_suffix(map.type->record->name, "map"); }

// The key of an element, or with `index` 1 its value.
static Operand half(Body *b, Operand map, Operand element, int index) {
    return has_values(map) ? library_part(b, element, index) : element;
}

static uint32_t written_count(Body *b, Node *call) {
    uint32_t count = 0;
    while (count < child_count(b, call) && !is_omitted(b, child_at(b, call, count))) count++;
    return count;
}

// The literal that the key is, or that it is made from as a string; else IR_NONE.
static IrId literal_of(Body *b, Node *key) {
    key = unwrap(b, key);
    if (key->cursor.kind == CXCursor_CallExpr && written_count(b, key) == 1 &&
        clang_getCursorReferenced(key->cursor).kind == CXCursor_Constructor)
        key = unwrap(b, key->children);
    if (key->cursor.kind != CXCursor_StringLiteral) return IR_NONE;
    return make_literal(b, g_str_hash(keep_string(b->arena, clang_getCursorSpelling(key->cursor))),
                        IR_INTEGER);
}

// No number, so that it is none of the indices that a loop counts through. `written` may be NULL.
static IrId index_of(Body *b, Operand map, Operand key, Node *written, IrSpan span) {
    Type *integer = b->unit->integer_type;
    bool is_unique = !strstr(map.type->record->name, "multi");
    IrId literal = written && is_unique ? literal_of(b, written) : IR_NONE;
    if (literal != IR_NONE) return literal;
    IrId index = !is_unique || key.id == IR_NONE || key.shape == IR_AGGREGATE || key.shape == IR_REAL
                     ? make_opaque(b, IR_INTEGER)
                     : make_binary(b, IR_BIT_XOR, value_of(b, key), make_literal(b, 1, IR_INTEGER), integer);
    return snapshot(b, index, integer, &(Range){.span = span});
}

static void grow(Body *b, Operand map, IrSpan span) {
    Operand size = container_size(b, map);
    emit_assign(b, size.id, value_of(b, apply_operator(b, CXBinaryOperator_Add, size, integer_operand(b, 1))),
                span);
}

static IrId is_empty(Body *b, Operand map) {
    return value_of(b, apply_operator(b, CXBinaryOperator_LE, container_size(b, map), integer_operand(b, 0)));
}

// An iterator, or a pair of one and whether the key was new.
static Operand insertion_result(Body *b, const Call *call, Operand map, IrId index) {
    if (is_iterator_record(call->result->record))
        return make_iterator(b, call, map, index, make_integer(b, 1));
    Slot slot = open_slot(b, NULL, call->result, &call->range);
    Operand result = place_operand(slot.address, call->result);
    emit_assign(b, slot.address, make_opaque(b, IR_AGGREGATE), call->range.span);
    set_iterator(b, library_part(b, result, 0), map, index, make_integer(b, 1), call->range.span);
    return close_slot(b, slot);
}

// `emplace(key, arguments...)`, and a set's `insert(key)`.
static IrId emplace(Body *b, const Call *call, Operand map) {
    IrSpan span = call->range.span;
    Operand key = lower_expression(b, call->arguments[0], NULL);
    IrId index = index_of(b, map, key, call->arguments[0], span);
    Operand element = container_element(b, map, index), own_key = half(b, map, element, 0);
    store(b, key, &(Want){own_key.id, own_key.type, span});
    Call rest = *call;
    rest.arguments++;
    rest.argument_count--;
    if (has_values(map)) container_build(b, &rest, half(b, map, element, 1));
    return index;
}

static IrId insert_pair(Body *b, const Call *call, Operand map) {
    Operand pair = lower_place(b, call->arguments[0]);
    IrId index = index_of(b, map, library_part(b, pair, 0), NULL, call->range.span);
    Operand element = container_element(b, map, index);
    store_converted(b, pair, &(Want){element.id, element.type, call->range.span});
    return index;
}

static bool lower_insertion(Body *b, const Call *call, Operand map, Operand *result) {
    Record *answer = call->result->record;
    if (!(is_pair(b, answer) || is_iterator_record(answer)) || call->argument_count == 0) return false;
    Type *first = node_type(b, call->arguments[0]);
    if (is_iterator_record(first->record)) return false; // a hint
    bool is_whole = has_values(map) && call->argument_count == 1 && is_named(call, "insert emplace");
    if (is_whole ? !is_pair(b, first->record)
                 : first->record && g_str_equal(first->record->name, "piecewise_construct_t"))
        return false;
    if (!has_values(map) &&
        (call->argument_count > 1 || first->record != container_element_type(b, map)->record))
        return false;
    IrId index = is_whole ? insert_pair(b, call, map) : emplace(b, call, map);
    grow(b, map, call->range.span);
    *result = insertion_result(b, call, map, index);
    return true;
}

static Operand erase(Body *b, const Call *call, Operand map) {
    IrSpan span = call->range.span;
    Operand which = lower_expression(b, call->arguments[0], NULL);
    bool is_iterator = is_iterator_record(which.type->record);
    IrId index =
        is_iterator ? iterator_index(b, which, span) : index_of(b, map, which, call->arguments[0], span);
    container_remove(b, map, container_element(b, map, index), span);
    Operand size = container_size(b, map);
    emit_assign(b, size.id, value_of(b, apply_operator(b, CXBinaryOperator_Sub, size, integer_operand(b, 1))),
                span);
    return is_iterator ? next_iterator(b, call, which) : opaque_operand(b, call->result);
}

static bool lower_lookup(Body *b, const Call *call, Operand map, Operand *result) {
    IrSpan span = call->range.span;
    if (!is_named(call, "operator[] at find lower_bound upper_bound count contains")) return false;
    IrId index = index_of(b, map, lower_expression(b, call->arguments[0], NULL), call->arguments[0], span);
    if (is_named(call, "operator[]")) grow(b, map, span);
    if (is_named(call, "lower_bound upper_bound")) index = index_of(b, map, no_operand(b), NULL, span);
    if (is_named(call, "find lower_bound upper_bound"))
        *result = make_iterator(b, call, map, index, make_opaque(b, IR_INTEGER));
    else if (is_named(call, "count contains"))
        *result = opaque_operand(b, call->result);
    else
        *result = half(b, map, container_element(b, map, index), 1);
    return true;
}

static bool lower_observer(Body *b, const Call *call, Operand map, Operand *result) {
    if (is_named(call, "begin cbegin"))
        *result =
            make_iterator(b, call, map, each_index(b, call->range.span), value_of(b, container_size(b, map)));
    else if (is_named(call, "end cend"))
        *result = make_iterator(b, call, map, make_opaque(b, IR_INTEGER), make_integer(b, 0));
    else if (is_named(call, "empty"))
        *result = value_operand(b, is_empty(b, map), call->result);
    else if (is_named(call, "size max_size"))
        *result = opaque_operand(b, call->result);
    else
        return false;
    return true;
}

bool lower_map_method(Body *b, const Call *call, Operand *result) {
    Operand map = place_operand(call->object.id, call->function->owner->type);
    if (has_values(map) && !is_pair(b, container_element_type(b, map)->record)) return false;
    *result = no_operand(b);
    if (is_named(call, "insert emplace try_emplace insert_or_assign"))
        return lower_insertion(b, call, map, result);
    if (call->argument_count == 1 && is_named(call, "erase")) {
        *result = erase(b, call, map);
        return true;
    }
    return lower_container_method(b, call, map) ||
           (call->argument_count == 1 && lower_lookup(b, call, map, result)) ||
           (call->argument_count == 0 && lower_observer(b, call, map, result));
}
