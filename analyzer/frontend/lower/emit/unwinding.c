#include "frontend/lower/emit/unwinding.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/throws.h"

// The object was never made, so its own destructor does not run.
static void destroy_made_members(Body *b, IrSpan span) {
    const Record *record = b->function->owner;
    for (uint32_t i = b->made_members; i-- > 0 && !record->is_union;) {
        Field *field = i < record->base_count ? NULL : record->fields[i - record->base_count];
        b->steps->special(b, SPECIAL_DESTROY, field ? field->type : record->bases[i]->type,
                          field ? make_field(b, b->made_object, field) : b->made_object, IR_NONE, span);
    }
}

void emit_throw(Body *b, IrSpan span) {
    if (b->catcher.kind == CATCHER_NONE || b->block == IR_NONE) {
        end_with(b, IR_HALT, span);
        return;
    }
    b->has_unwinding = true;
    if (b->catcher.kind == CATCHER_HANDLER) {
        jump_to(b, b->catcher.handler, span);
        return;
    }
    emit_exits(b, NULL, span);
    if (b->function->cursor.kind == CXCursor_Constructor && b->block != IR_NONE)
        destroy_made_members(b, span);
    end_with(b, IR_RETURN, span);
}

// Either way is a real path, as with the answer of a function that has no body and is called nowhere else.
static IrId free_choice(Body *b, IrSpan span) {
    const char *key = arena_printf(b->arena, "throws %u in %s", b->instructions->len, b->function->key);
    Function *oracle = named_function(b->unit, key, false);
    oracle->name = oracle->short_name = "an exception";
    Local *answer = new_temporary(b, b->unit->bool_type, NULL);
    emit_simple_call(b, oracle, answer->address, IR_NONE, IR_NONE, span);
    return make_load(b, answer->address, IR_INTEGER);
}

void emit_throwing_call(Body *b, Function *function, IrInstruction call, const IrArgument *arguments) {
    if (b->catcher.kind == CATCHER_NONE || b->block == IR_NONE || call.kind != IR_CALL || call.is_implicit ||
        !function || !may_throw(b->unit, function))
        return;
    IrId otherwise = begin_if(b, free_choice(b, call.span), call.span);
    call.target = IR_NONE;
    call.value = make_function(b, throwing_twin(b->unit, function));
    emit(b, call, arguments);
    emit_throw(b, call.span);
    enter_block(b, otherwise);
}
