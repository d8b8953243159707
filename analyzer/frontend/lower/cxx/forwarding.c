// The call of the constructor is inside the library, where libclang does not show it, so it is chosen here.
#include "frontend/lower/cxx/forwarding.h"

#include "frontend/lower/cxx/library.h"
#include "frontend/lower/cxx/objects.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/library_records.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/types.h"
#include "frontend/tokens.h"

typedef enum { FIT_NONE, FIT_CONVERTED, FIT_EXACT } Fit;

static bool converts_owner(const Type *wanted, const Type *given) {
    return wanted->record != given->record && is_smart_ptr(wanted) && is_smart_ptr(given);
}

static Fit fit_of(Body *b, Type *parameter, const Type *given) {
    const Type *wanted = referred_type(parameter);
    if (wanted->record == given->record || wanted->kind == TYPE_UNKNOWN || given->kind == TYPE_UNKNOWN)
        return FIT_EXACT;
    bool is_text = wanted->record && is_listed(wanted->record->name, "basic_string basic_string_view") &&
                   (given->kind == TYPE_ARRAY || given->kind == TYPE_POINTER);
    bool is_base = parameter->kind == TYPE_REFERENCE && derives_from(b->unit, given->record, wanted->record);
    return is_text || is_base || converts_owner(wanted, given) ? FIT_CONVERTED : FIT_NONE;
}

static Fit fit_of_call(Body *b, const Function *constructor, const Call *call) {
    const Type *type = constructor->type;
    if (type->parameter_count < call->argument_count ||
        (type->parameter_count > call->argument_count &&
         !is_present(clang_Cursor_getVarDeclInitializer(
             clang_Cursor_getArgument(constructor->cursor, call->argument_count)))))
        return FIT_NONE;
    Fit fit = FIT_EXACT;
    for (uint32_t i = 0; i < call->argument_count; i++)
        fit = MIN(fit, fit_of(b, type->parameters[i], node_type(b, call->arguments[i])));
    return fit;
}

// The only constructor that fits best, or NULL. A class with none of its own may inherit its base's.
static Function *choose_constructor(Body *b, Record *record, const Call *call) {
    load_members(b->unit, record);
    if (!record->has_constructor && record->base_count == 1)
        return choose_constructor(b, record->bases[0], call);
    Function *found = NULL;
    Fit best = FIT_NONE;
    for (uint32_t i = 0; i < record->methods.count; i++) {
        CXCursor method = record->methods.items[i];
        if (method.kind != CXCursor_Constructor || clang_CXXMethod_isDeleted(method)) continue;
        Function *constructor = method_of(b->unit, record, method);
        Fit fit = fit_of_call(b, constructor, call);
        if (fit && fit >= best) found = fit > best ? constructor : NULL;
        best = MAX(best, fit);
    }
    return found;
}

static IrArgument forward(Body *b, const Call *call, uint32_t index) {
    Type *parameter = call->type->parameters[index], *wanted = referred_type(parameter);
    if (!converts_owner(wanted, node_type(b, call->arguments[index])))
        return lower_argument(b, call, index, call->arguments[index]);
    Call one = *call;
    one.arguments += index;
    one.argument_count = 1;
    Slot slot = open_slot(b, NULL, wanted, &call->range);
    construct_from(b, &one, &(Want){slot.address, wanted, call->range.span});
    slot.temporary->has_destructor = parameter->kind == TYPE_REFERENCE;
    return pass_operand(b, call, index, close_slot(b, slot), call->range.span);
}

static void create_derived_fields(Body *b, Record *record, const Record *base, const Want *want) {
    if (record == base || record->base_count != 1 || record->has_constructor) return;
    create_derived_fields(b, record->bases[0], base, want);
    for (uint32_t i = 0; i < record->field_count; i++)
        create_field(b, record->fields[i], want->address, want->span);
}

static void call_constructor(Body *b, Call call, const Want *want) {
    call.type = call.function->type;
    call.result = call.type->inner;
    uint32_t count = call.argument_count;
    IrArgument *given = ARENA_ARRAY(b->arena, IrArgument, count);
    for (uint32_t i = 0; i < count; i++) given[i] = forward(b, &call, i);
    call.argument_count = 0;
    emit_call(b, &call, given, count, UNUSED);
    create_derived_fields(b, want->type->record, call.function->owner, want);
}

void construct_from(Body *b, const Call *call, const Want *want) {
    Record *record = want->type->record;
    Call building = *call;
    building.object = place_operand(want->address, want->type);
    if (call->argument_count == 0) {
        emit_assign(b, want->address, make_constant(b, 0, type_shape(want->type)), want->span);
        apply_special(b, SPECIAL_CREATE, want->type, want->address, IR_NONE, want->span);
    } else if (call->argument_count == 1 && (!record || node_type(b, call->arguments[0])->record == record)) {
        lower_into(b, call->arguments[0], want);
    } else if (record && (building.function = choose_constructor(b, record, call))) {
        call_constructor(b, building, want);
    } else if (!record || !is_in_system_header(record->cursor) ||
               !lower_library_constructor(b, &building, record)) {
        lose_call(b, &building);
    }
}
