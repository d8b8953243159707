// Lowers braced lists. libclang shows a list as it is written, so this file walks the object alongside it,
// following designators and descending where braces were left out.
#include "frontend/lower/syntax/lists.h"

#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

enum {
    MAX_NUMBERS = 64, // a longer table of plain numbers is just an opaque value
    MAX_LEVELS = 32,
    MAX_DESIGNATED_RANGE = 64,
};

// An aggregate that is being filled, and the member of it that is next.
typedef struct {
    Type *type;
    IrId address;
    int64_t next;
} Level;

typedef struct {
    Body *body;
    Level levels[MAX_LEVELS];
    int depth;
    bool *is_given; // per field of the outermost record
} Filling;

static void fill(Body *b, Node *list, const Want *want, bool is_zeroed);

static bool holds_only_numbers(Unit *unit, Type *type, int depth) {
    while (type->kind == TYPE_ARRAY) type = type->inner;
    if (!type->record) return type_shape(type) != IR_POINTER;
    load_members(unit, type->record);
    for (uint32_t i = 0; i < type->record->field_count; i++)
        if (depth == 0 || !holds_only_numbers(unit, type->record->fields[i]->type, depth - 1)) return false;
    return type->record->kind == RECORD_PLAIN;
}

static bool can_fill(Unit *unit, const Type *type) {
    if (type->kind == TYPE_ARRAY) return true;
    Record *record = type->record;
    if (!record) return false;
    load_members(unit, record);
    if (record->kind == RECORD_OPAQUE) return clang_isPODType(type->clang);
    return record->kind == RECORD_PLAIN && !record->has_constructor && record->base_count == 0;
}

static bool is_full(const Level *level) {
    const Record *record = level->type->record;
    if (record) return level->next >= record->field_count;
    return level->type->length >= 0 && level->next >= level->type->length;
}

// The next member of the innermost level, which then moves on.
static Want take_member(Filling *f, IrSpan span) {
    Body *b = f->body;
    Level *level = &f->levels[f->depth - 1];
    Record *record = level->type->record;
    int64_t index = level->next++;
    if (!record) {
        IrId first = make_address(b, IR_DECAY, level->address);
        return (Want){make_element(b, first, make_integer(b, index), level->type->inner), level->type->inner,
                      span};
    }
    if (f->depth == 1) f->is_given[index] = true;
    if (record->is_union) level->next = record->field_count;
    return (Want){make_field(b, level->address, record->fields[index]), record->fields[index]->type, span};
}

static bool descend(Filling *f, Want member) {
    if (f->depth == MAX_LEVELS || !can_fill(f->body->unit, member.type)) return false;
    f->levels[f->depth++] = (Level){member.type, member.address, 0};
    return true;
}

static bool designate_field(Filling *f, const char *name) {
    Level *level = &f->levels[f->depth - 1];
    Record *record = level->type->record;
    for (uint32_t i = 0; record && i < record->field_count; i++) {
        const Field *field = record->fields[i];
        level->next = i;
        if (!field->is_anonymous && strcmp(field->name, name) == 0) return true;
        if (field->is_anonymous && find_field(f->body->unit, field->type->record, name))
            return descend(f, take_member(f, NO_SPAN)) && designate_field(f, name);
    }
    return false;
}

static bool designate_index(Filling *f, CXCursor index) {
    Level *level = &f->levels[f->depth - 1];
    return level->type->kind == TYPE_ARRAY && evaluate_integer(index, &level->next) && level->next >= 0;
}

// For a struct that did not parse, the designator is only in the text.
static bool designate_from_text(Filling *f, const Node *item) {
    Reader reader = spelling_reader(f->body->unit, item->cursor);
    for (bool is_first = true; reader_accept(&reader, "."); is_first = false) {
        Name name = token_name(reader_next(&reader));
        if ((!is_first && !descend(f, take_member(f, NO_SPAN))) || !designate_field(f, name.text))
            return false;
        if (reader_accept(&reader, "=")) return true;
    }
    return false;
}

// Moves to what the designators name. Returns how many members they cover, or 0 if they are not understood.
static int64_t designate(Filling *f, const Node *item) {
    Body *b = f->body;
    Cursors parts = cursor_children(b->arena, item->cursor);
    f->depth = 1;
    if (parts.count < 2) return designate_from_text(f, item);
    bool is_first = true;
    for (uint32_t i = 0; i + 1 < parts.count; i++) {
        CXCursor part = parts.items[i];
        const Field *field =
            part.kind == CXCursor_MemberRef ? field_of(b->unit, clang_getCursorReferenced(part)) : NULL;
        if (field && field->is_anonymous) continue;
        const Level *level = &f->levels[f->depth - 1];
        int64_t last = 0;
        if (!field && !is_first && level->type->inner->kind != TYPE_ARRAY &&
            !level->type->record) // `[a ... b]`
            return i + 2 == parts.count && evaluate_integer(part, &last) ? last - level->next + 1 : 0;
        if (!is_first && (is_full(level) || !descend(f, take_member(f, NO_SPAN)))) return 0;
        if (field ? !designate_field(f, field->name) : !designate_index(f, part)) return 0;
        is_first = false;
    }
    return 1;
}

static bool is_designated(Body *b, Node *item) {
    return item->cursor.kind == CXCursor_UnexposedExpr && node_type(b, item)->kind == TYPE_VOID &&
           child_count(b, item);
}

static bool initializes_whole(Body *b, Node *item, const Type *member) {
    Node *value = unwrap(b, item);
    if (type_shape(member) != IR_AGGREGATE || value->cursor.kind == CXCursor_InitListExpr) return true;
    const Type *type = node_type(b, value);
    if (member->kind == TYPE_ARRAY)
        return value->cursor.kind == CXCursor_StringLiteral && member->inner->kind == TYPE_INTEGER;
    return type->record == member->record || type->kind == TYPE_UNKNOWN;
}

static void fill_member(Body *b, Node *item, const Want *member) {
    if (item->cursor.kind == CXCursor_InitListExpr && type_shape(member->type) == IR_AGGREGATE) {
        fill(b, item, member, true);
        return;
    }
    Operand value = lower_expression(b, item, member);
    int64_t constant = 0;
    bool is_zero =
        value.id != IR_NONE && !value.is_place && is_constant(b, value.id, &constant) && constant == 0;
    if (!is_zero) store(b, value, member);
}

static bool fill_next(Filling *f, Node *item, IrSpan span) {
    for (;;) {
        while (f->depth > 1 && is_full(&f->levels[f->depth - 1])) f->depth--;
        if (is_full(&f->levels[f->depth - 1])) return false;
        Want member = take_member(f, span);
        if (!initializes_whole(f->body, item, member.type) && descend(f, member)) continue;
        fill_member(f->body, item, &member);
        return true;
    }
}

static bool fill_item(Filling *f, Node *item) {
    Body *b = f->body;
    IrSpan span = node_span(b, item);
    if (!is_designated(b, item)) return fill_next(f, item, span);
    int64_t count = designate(f, item);
    if (count < 1 || count > MAX_DESIGNATED_RANGE || (count > 1 && has_effects(item->cursor))) return false;
    for (; count > 0; count--)
        if (!fill_next(f, last_child(b, item), span)) return false;
    return true;
}

static void create_the_rest(const Filling *f, IrSpan span) {
    const Level *whole = &f->levels[0];
    const Record *record = whole->type->record;
    for (uint32_t i = 0; record && !record->is_union && i < record->field_count; i++)
        if (!f->is_given[i]) create_field(f->body, record->fields[i], whole->address, span);
}

static void lose_items(Body *b, Node *list, uint32_t first, const Want *want) {
    for (uint32_t i = first; i < list->child_count; i++)
        lose_operand(b, lower_expression(b, &list->children[i], NULL), want->span);
    if (first == 0)
        emit_assign(b, want->address, make_opaque(b, IR_AGGREGATE), want->span);
    else
        emit_lost(b, want->address, want->span);
}

static void fill_items(Body *b, Node *list, const Want *want) {
    const Record *record = want->type->record;
    Filling *f = ARENA_NEW(b->arena, Filling);
    *f = (Filling){b,
                   {{want->type, want->address, 0}},
                   1,
                   ARENA_ARRAY(b->arena, bool, record ? record->field_count : 0)};
    for (uint32_t i = 0; i < list->child_count; i++) {
        if (fill_item(f, &list->children[i])) continue;
        lose_items(b, list, i, want);
        return;
    }
    if (needs_special(b->unit, want->type, SPECIAL_CREATE)) create_the_rest(f, want->span);
}

static bool is_huge_table(Body *b, Node *list, Type *type) {
    int64_t cells = 1;
    for (const Type *level = type; level->kind == TYPE_ARRAY && cells <= MAX_NUMBERS; level = level->inner)
        cells *= CLAMP(level->length, 1, MAX_NUMBERS + 1);
    return list->child_count > 1 && cells > MAX_NUMBERS && holds_only_numbers(b->unit, type, MAX_LEVELS) &&
           !has_effects(list->cursor);
}

static void fill(Body *b, Node *list, const Want *want, bool is_zeroed) {
    uint32_t count = child_count(b, list);
    Record *record = want->type->record;
    if (count == 1 && record && node_type(b, list->children)->record == record) {
        lower_into(b, list->children, want);
    } else if (is_huge_table(b, list, want->type)) {
        emit_assign(b, want->address, make_opaque(b, IR_AGGREGATE), want->span);
    } else if (count > 0 && !can_fill(b->unit, want->type)) {
        lose_items(b, list, 0, want);
    } else if (enter_nested(b, list)) {
        if (!is_zeroed) emit_assign(b, want->address, make_constant(b, 0, IR_AGGREGATE), want->span);
        if (count > 0)
            fill_items(b, list, want);
        else
            apply_special(b, SPECIAL_CREATE, want->type, want->address, IR_NONE, want->span);
        b->nesting--;
    }
}

Operand lower_list(Body *b, Node *list, const Want *want) {
    Type *type = node_type(b, list);
    bool is_wanted = want && !is_unused(want);
    if (is_wanted && (type->kind == TYPE_VOID || type->kind == TYPE_UNKNOWN))
        type = referred_type(want->type);
    if (type_shape(type) != IR_AGGREGATE) {
        if (child_count(b, list) == 1) return lower_expression(b, list->children, want);
        if (list->child_count > 1) return lose_node(b, list);
        return value_operand(b, make_constant(b, 0, type_shape(type)), type);
    }
    Slot slot = open_slot(b, want, type, NULL);
    fill(b, list, &(Want){slot.address, type, slot.temporary || !want ? node_span(b, list) : want->span},
         false);
    return close_slot(b, slot);
}
