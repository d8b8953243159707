#include "frontend/lower/emit/watches.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"

// Each is repeated at every exit. Past this many, what is handed over is given up on only at that time.
enum { MAX_WATCHES = 64 };

struct Watch {
    IrId kept, copy; // the addresses of two temporaries, since lost code overwrites what it names
    IrShape shape;
    IrSpan span;
    uint32_t count; // with those before it
    Watch *earlier;
};

static IrId new_home(Body *b, Type *type) {
    Local *home = new_temporary(b, type, NULL);
    home->has_destructor = false;
    return home->address;
}

static void add_watch(Body *b, IrId value, Type *type, IrSpan span) {
    uint32_t count = b->watches ? b->watches->count + 1 : 1;
    if (count > MAX_WATCHES) return;
    Watch added = {new_home(b, type), new_home(b, type), expr_at(b, value)->shape, span, count, b->watches};
    b->watches = arena_copy(b->arena, &added, sizeof added);
    emit_assign(b, added.kept, value, span);
    for (Local *local = b->scope; local && !local->is_watched; local = local->outer)
        local->is_watched = local->variable != IR_NONE &&
                            !g_array_index(b->variables, IrVariable, local->variable).is_temporary;
}

void watch(Body *b, IrId value, IrSpan span) { add_watch(b, value, b->unit->unknown_type, span); }

void watch_if_closure(Body *b, Operand operand, IrSpan span) {
    const Record *record = operand.type->record;
    if (record && record->kind == RECORD_CLOSURE && operand.id != IR_NONE)
        add_watch(b, value_of(b, operand), operand.type, span);
}

void emit_watches(Body *b) {
    for (const Watch *each = b->watches; each && b->block != IR_NONE; each = each->earlier) {
        emit_assign(b, each->copy, make_load(b, each->kept, each->shape), each->span);
        emit_lost(b, each->copy, each->span);
    }
}
