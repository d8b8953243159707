// What `std::tie` gives is a tuple of references, so assigning to it stores into the variables.
#include "frontend/lower/cxx/tuples.h"

#include "frontend/lower/cxx/forwarding.h"
#include "frontend/lower/cxx/library.h"
#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/cxx/shared_ptr.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/library_records.h"
#include "frontend/lower/tree/records.h"

// 0 for any other class.
static uint32_t member_count(Body *b, Record *record) {
    if (!record || record->kind != RECORD_PLAIN || !(record->is_tuple || g_str_equal(record->name, "pair")))
        return 0;
    load_members(b->unit, record);
    return record->field_count;
}

bool is_pair(Body *b, Record *record) { return member_count(b, record) == 2; }

static bool are_alike(Body *b, Record *one, Record *other) {
    return member_count(b, one) && member_count(b, one) == member_count(b, other);
}

// What a reference refers to does not expire with the tuple.
static Operand member_at(Body *b, Operand tuple, uint32_t index) {
    Field *field = tuple.type->record->fields[index];
    Operand member = member_of(b, tuple.id, field);
    member.is_expiring = tuple.is_expiring && field->type->kind != TYPE_REFERENCE;
    return member;
}

void store_converted(Body *b, Operand value, const Want *want) {
    Record *to = want->type->record, *from = value.type->record;
    if (is_smart_ptr(value.type) && value.is_place && is_of_kind(want->type, RECORD_SHARED_PTR)) {
        shared_ptr_convert(b, place_operand(want->address, want->type), value, false, want->span);
    } else if (to == from || !value.is_place || !are_alike(b, to, from)) {
        store(b, value, want);
    } else {
        for (uint32_t i = 0; i < to->field_count; i++)
            store_converted(
                b, member_at(b, value, i),
                &(Want){make_field(b, want->address, to->fields[i]), to->fields[i]->type, want->span});
    }
}

bool lower_tuple_constructor(Body *b, const Call *call, Record *record, IrId object) {
    if (call->argument_count == 1 && are_alike(b, record, node_type(b, call->arguments[0])->record)) {
        store_converted(b, lower_place(b, call->arguments[0]),
                        &(Want){object, record->type, call->range.span});
        return true;
    }
    if (!call->argument_count || call->argument_count != member_count(b, record)) return false;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        Call one = *call;
        one.arguments += i;
        one.argument_count = 1;
        Want want = {make_field(b, object, record->fields[i]), record->fields[i]->type, call->range.span};
        if (want.type->record)
            construct_from(b, &one, &want);
        else
            lower_into(b, call->arguments[i], &want);
    }
    return true;
}

static void assign_member(Body *b, Operand target, Operand source, IrSpan span) {
    const Record *record = target.type->record;
    if (record && g_str_has_prefix(record->name, "_Swallow_assign")) return; // std::ignore
    if (record != source.type->record) {
        lose_operand(b, source, span);
        lose_operand(b, target, span);
    } else if (record) {
        apply_special(b, source.is_expiring ? SPECIAL_MOVE_ASSIGN : SPECIAL_COPY_ASSIGN, target.type,
                      target.id, source.id, span);
    } else {
        store(b, source, &(Want){target.id, target.type, span});
    }
}

bool lower_tuple_assignment(Body *b, const Call *call) {
    Record *record = call->function->owner;
    if (!record->is_tuple || !is_named(call, "operator=") || call->argument_count != 1) return false;
    if (!are_alike(b, record, node_type(b, call->arguments[0])->record)) {
        for (uint32_t i = 0; i < member_count(b, record); i++)
            lose_operand(b, member_of(b, call->object.id, record->fields[i]), call->range.span);
        return false;
    }
    Operand source = lower_place(b, call->arguments[0]);
    source.is_expiring |= source.is_temporary;
    for (uint32_t i = 0; i < record->field_count; i++)
        assign_member(b, member_of(b, call->object.id, record->fields[i]), member_at(b, source, i),
                      call->range.span);
    return true;
}

// The member that `std::get` gives is its first template argument, or the one of its result's type.
static uint32_t index_of_get(const Call *call, const Record *tuple) {
    CXCursor instance = call->function->cursor;
    if (clang_Cursor_getTemplateArgumentKind(instance, 0) == CXTemplateArgumentKind_Integral)
        return (uint32_t)clang_Cursor_getTemplateArgumentUnsignedValue(instance, 0);
    CXType wanted = clang_getUnqualifiedType(call->result->inner->clang);
    uint32_t index = 0;
    while (index < tuple->field_count &&
           !clang_equalTypes(clang_getUnqualifiedType(tuple->fields[index]->type->clang), wanted))
        index++;
    return index;
}

static bool lower_get(Body *b, const Call *call, Operand *result) {
    Record *record = call->argument_count == 1 ? node_type(b, call->arguments[0])->record : NULL;
    if (!member_count(b, record)) return false;
    uint32_t index = index_of_get(call, record);
    if (index >= record->field_count) return false;
    Operand tuple = lower_place(b, call->arguments[0]);
    tuple.is_expiring = call->result->clang.kind == CXType_RValueReference;
    *result = member_at(b, tuple, index);
    return true;
}

bool lower_tuple_utility(Body *b, const Call *call, const Want *want, Operand *result) {
    if (is_named(call, "get")) return lower_get(b, call, result);
    if (!is_named(call, "make_pair make_tuple tie") || !member_count(b, call->result->record)) return false;
    Slot slot = open_slot(b, want, call->result, &call->range);
    if (!lower_tuple_constructor(b, call, call->result->record, slot.address)) lose_call(b, call);
    *result = close_slot(b, slot);
    return true;
}
