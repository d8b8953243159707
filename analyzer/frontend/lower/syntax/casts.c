// Lowers conversions. Nearly all vanish; those that move between a struct and one of its members do not,
// since C spells inheritance and `container_of` that way.
#include "frontend/lower/syntax/casts.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/types.h"

enum { MAX_FIRST_MEMBERS = 8 };

static Field *first_member(Unit *unit, Record *record) {
    load_members(unit, record);
    if (record->field_count == 0 || record->base_count > 0 || record->kind != RECORD_PLAIN) return NULL;
    return record->fields[0]->type->record ? record->fields[0] : NULL;
}

// Fills `path` with the first members that lead from `outer` down to `inner`, and returns how many.
static uint32_t first_member_path(Unit *unit, Record *outer, const Record *inner, Field **path) {
    for (uint32_t length = 0; length < MAX_FIRST_MEMBERS; length++) {
        path[length] = first_member(unit, outer);
        if (!path[length]) break;
        outer = path[length]->type->record;
        if (outer == inner) return length + 1;
    }
    return 0;
}

static IrId cast_between_records(Body *b, IrId pointer, Record *from, Record *to) {
    Field *path[MAX_FIRST_MEMBERS];
    uint32_t down = first_member_path(b->unit, from, to, path);
    for (uint32_t i = 0; i < down; i++) pointer = make_field(b, pointer, path[i]);
    if (down) return pointer;
    for (uint32_t up = first_member_path(b->unit, to, from, path); up-- > 0;)
        pointer = make_container(b, pointer, path[up]);
    return pointer;
}

// `(T *)((char *)member - offsetof(T, field))`
static IrId cast_to_container(Body *b, IrId pointer, Record *to) {
    const IrExpr moved = *expr_at(b, pointer);
    int64_t offset = 0;
    if (moved.kind != IR_ELEMENT || moved.value != 1 || !is_constant(b, moved.right, &offset)) return pointer;
    if (offset > 0 || offset < INT32_MIN || clang_isInvalidDeclaration(to->cursor)) return pointer;
    load_members(b->unit, to);
    for (uint32_t i = 0; i < to->field_count; i++)
        if (clang_Cursor_getOffsetOfField(to->fields[i]->cursor) == -offset * 8)
            return offset || to->fields[i]->type->record ? make_container(b, moved.left, to->fields[i])
                                                         : pointer;
    return pointer;
}

static Operand cast_to_record_pointer(Body *b, Operand operand, Type *type) {
    Record *from = operand.type->inner->record, *to = type->inner->record;
    if (operand.id == IR_NONE || from == to) return convert(b, operand, type);
    IrId pointer = value_of(b, operand);
    IrId cast = from ? cast_between_records(b, pointer, from, to) : cast_to_container(b, pointer, to);
    return cast == pointer ? convert(b, operand, type) : value_operand(b, cast, type);
}

// The array behind a std::initializer_list is read by code that is not followed.
static Operand lose_list(Body *b, Node *node, Node *operand) {
    Operand array = lower_expression(b, operand, NULL);
    if (type_shape(array.type->inner) >= IR_POINTER) lose_operand(b, array, node_span(b, node));
    return opaque_operand(b, node_type(b, node));
}

Operand lower_cast(Body *b, Node *node, Node *operand, const Want *want) {
    Type *to = node_type(b, node);
    const Type *from = node_type(b, operand);
    if (to->kind == TYPE_VOID) {
        lower_effects(b, operand);
        return no_operand(b);
    }
    if (to->kind == TYPE_RECORD && from->kind == TYPE_ARRAY) return lose_list(b, node, operand);
    if (to->kind == TYPE_BOOL && from->kind != TYPE_BOOL)
        return convert(b, lower_expression(b, operand, NULL), to);
    if (to->kind == TYPE_POINTER && to->inner->record) {
        bool may_move =
            from->kind == TYPE_POINTER && from->inner->record && from->inner->record != to->inner->record;
        return cast_to_record_pointer(b, lower_expression(b, operand, may_move ? NULL : want), to);
    }
    // Building an array or a derived object in the wanted place would not convert it.
    bool changes_object =
        type_shape(from) == IR_AGGREGATE && (to->kind != from->kind || to->record != from->record);
    return convert(b, lower_expression(b, operand, changes_object && to->kind != TYPE_UNKNOWN ? NULL : want),
                   to);
}
