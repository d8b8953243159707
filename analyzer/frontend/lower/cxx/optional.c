// std::optional, as a struct of a value and a flag. An empty one's value is all zero.
#include "frontend/lower/cxx/optional.h"

#include "frontend/lower/cxx/forwarding.h"
#include "frontend/lower/cxx/library.h"
#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/library_records.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/types.h"

enum { VALUE, HAS_VALUE };

static void destroy(Body *b, Operand optional, IrSpan span) {
    Operand value = library_part(b, optional, VALUE);
    if (!needs_special(b->unit, value.type, SPECIAL_DESTROY)) return;
    IrId join = begin_if(b, value_of(b, library_part(b, optional, HAS_VALUE)), span);
    apply_special(b, SPECIAL_DESTROY, value.type, value.id, IR_NONE, span);
    enter_block(b, join);
}

static void set_empty(Body *b, Operand optional, IrSpan span) {
    emit_assign(b, optional.id, make_constant(b, 0, IR_AGGREGATE), span);
}

static void reset(Body *b, Operand optional, IrSpan span) {
    IrId join = begin_if(b, value_of(b, library_part(b, optional, HAS_VALUE)), span);
    emit_builtin(b, IR_DISCARD, (IrId[]){library_part(b, optional, VALUE).id, optional.id, IR_NONE}, span);
    enter_block(b, join);
    destroy(b, optional, span);
}

void optional_special(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span) {
    Operand optional = place_operand(object, record->type), from = place_operand(source, record->type);
    if (source == object) return;
    if (special >= SPECIAL_COPY_ASSIGN) destroy(b, optional, span);
    if (special == SPECIAL_DESTROY) return;
    set_empty(b, optional, span);
    if (special == SPECIAL_CREATE) return;
    Operand value = library_part(b, optional, VALUE);
    bool is_move = special == SPECIAL_MOVE || special == SPECIAL_MOVE_ASSIGN;
    IrId join = begin_if(b, value_of(b, library_part(b, from, HAS_VALUE)), span);
    apply_special(b, is_move ? SPECIAL_MOVE : SPECIAL_COPY, value.type, value.id,
                  library_part(b, from, VALUE).id, span);
    emit_assign(b, library_part(b, optional, HAS_VALUE).id, make_integer(b, 1), span);
    enter_block(b, join);
}

static bool is_tag(Body *b, const Call *call, const char *name) {
    const Record *record = call->argument_count ? node_type(b, call->arguments[0])->record : NULL;
    return record && g_str_equal(record->name, name);
}

static void fill(Body *b, const Call *call, Operand optional) {
    Operand value = library_part(b, optional, VALUE);
    construct_from(b, call, &(Want){value.id, value.type, call->range.span});
    emit_assign(b, library_part(b, optional, HAS_VALUE).id, make_integer(b, 1), call->range.span);
}

bool lower_optional_constructor(Body *b, const Call *call) {
    if (call->argument_count && is_of_kind(node_type(b, call->arguments[0]), RECORD_OPTIONAL)) return false;
    Call rest = *call;
    if (is_tag(b, call, "in_place_t")) {
        rest.arguments++;
        rest.argument_count--;
    }
    if (is_tag(b, call, "nullopt_t"))
        set_empty(b, call->object, call->range.span);
    else
        fill(b, &rest, call->object);
    return true;
}

Operand lower_make_optional(Body *b, const Call *call, const Want *want) {
    Slot slot = open_slot(b, want, call->result, &call->range);
    fill(b, call, place_operand(slot.address, call->result));
    return close_slot(b, slot);
}

// Of a pointer or a handle.
static Operand value_or(Body *b, const Call *call, Operand optional) {
    Slot slot = open_slot(b, NULL, call->result, &call->range);
    Want want = {slot.address, call->result, call->range.span};
    lower_into(b, call->arguments[0], &want);
    IrId join = begin_if(b, value_of(b, library_part(b, optional, HAS_VALUE)), want.span);
    store(b, library_part(b, optional, VALUE), &want);
    enter_block(b, join);
    return close_slot(b, slot);
}

// The new value is made first, since it may be made from the old.
static void assign(Body *b, const Call *call, Operand optional) {
    IrSpan span = call->range.span;
    Operand value = library_part(b, optional, VALUE);
    Slot slot = open_slot(b, NULL, value.type, &call->range);
    construct_from(b, call, &(Want){slot.address, value.type, span});
    reset(b, optional, span);
    store(b, close_slot(b, slot), &(Want){value.id, value.type, span});
    emit_assign(b, library_part(b, optional, HAS_VALUE).id, make_integer(b, 1), span);
}

bool lower_optional_method(Body *b, const Call *call, Operand *result) {
    Operand optional = place_operand(call->object.id, call->function->owner->type);
    Operand value = library_part(b, optional, VALUE);
    bool is_assignment = is_named(call, "operator=") && call->argument_count == 1;
    *result = optional;
    if (is_named(call, "reset") || (is_assignment && is_tag(b, call, "nullopt_t"))) {
        reset(b, optional, call->range.span);
        set_empty(b, optional, call->range.span);
    } else if (is_assignment && !is_of_kind(node_type(b, call->arguments[0]), RECORD_OPTIONAL)) {
        assign(b, call, optional);
    } else if (is_named(call, "emplace")) {
        reset(b, optional, call->range.span);
        fill(b, call, optional);
        *result = value;
    } else if (is_named(call, "operator* value")) {
        *result = value;
        result->is_expiring = call->result->clang.kind == CXType_RValueReference;
    } else if (is_named(call, "value_or") && call->argument_count == 1 && !value.type->record) {
        *result = value_or(b, call, optional);
    } else if (is_named(call, "operator->")) {
        *result = value_operand(b, value.id, call->result);
    } else if (is_named(call, "has_value") || call->function->cursor.kind == CXCursor_ConversionFunction) {
        *result = value_operand(b, value_of(b, library_part(b, optional, HAS_VALUE)), call->result);
    } else {
        return false;
    }
    return true;
}
