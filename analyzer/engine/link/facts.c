// The one place where facts are written. They only ever grow, so the order of the observations is of no
// account.
#include "engine/link/facts.h"
#include "engine/link/containers.h"

static bool learn(bool *fact, uint32_t *learnt_in, uint32_t round) {
    if (*fact) return false;
    *fact = true;
    *learnt_in = round;
    return true;
}

static bool learn_argument(uint64_t *arguments, int argument, uint32_t *learnt_in, uint32_t round) {
    if (!(argument_bit(argument) & ~*arguments)) return false;
    *arguments |= argument_bit(argument);
    *learnt_in = round;
    return true;
}

static bool learn_references(Field *count, int last, uint32_t round) {
    if (count->counts_references) return false;
    count->is_count = true;
    count->is_zero_based = last == 0;
    return learn(&count->counts_references, &count->learnt_in, round);
}

// Code that names only a container's length acts on its contents too.
static void learn_owning(Container *container, uint32_t round) {
    learn(&container->is_owning,
          container->length ? &container->length->learnt_in : &container->global_length->learnt_in, round);
}

static bool learn_holding(Place *place, Holding holding, uint32_t *learnt_in, uint32_t round) {
    if (place->holding >= holding) return false;
    place->holding = holding;
    *learnt_in = round;
    if (place->container) learn_owning((Container *)place->container, round);
    return true;
}

static bool join(const Observation *seen, uint32_t round) {
    Field *field = (Field *)seen->field;
    Symbol *symbol = (Symbol *)seen->symbol;
    switch (seen->kind) {
    case FACT_COUNT: return learn(&field->is_count, &field->learnt_in, round);
    case FACT_REFERENCES: return learn_references(field, seen->argument, round);
    case FACT_HOLDS:
        return field ? learn_holding(&field->place, seen->argument, &field->learnt_in, round)
                     : learn_holding(&symbol->place, seen->argument, &symbol->learnt_in, round);
    case FACT_UNKNOWN_TABLE: return learn(&symbol->is_unfollowed, &symbol->learnt_in, round);
    case FACT_BORROWS: return learn_argument(&symbol->borrowed, seen->argument, &symbol->learnt_in, round);
    case FACT_ONLY_LOOKS:
        return learn_argument(&symbol->only_looked_at, seen->argument, &symbol->learnt_in, round);
    default: return false;
    }
}

bool facts_join(const Observation *observations, uint32_t round) {
    bool has_news = false;
    for (const Observation *seen = observations; seen; seen = seen->next) has_news |= join(seen, round);
    return has_news;
}

static bool mark_counted_in(const Unit *unit) {
    bool has_news = false;
    for (IrId i = 0; i < unit->ir->field_count; i++) {
        const Field *field = unit->fields[i];
        bool is_header =
            field->shape == IR_AGGREGATE && !field->is_array && field->record && field->record->is_counted;
        if (!field->owner || field->owner->is_counted || !(field->counts_references || is_header)) continue;
        has_news = field->owner->is_counted = true;
        field->owner->is_zero_based = is_header ? field->record->is_zero_based : field->is_zero_based;
    }
    return has_news;
}

static bool list_references_in(Arena *arena, const Unit *unit) {
    bool has_news = false;
    for (IrId i = 0; i < unit->ir->field_count; i++) {
        const Field *field = unit->fields[i];
        if (!field->owner || !field->record || field->is_array ||
            !(field->shape == IR_POINTER ? field->record->is_counted : field->record->references != NULL))
            continue;
        const FieldList *known = field->owner->references;
        while (known && known->field != field) known = known->next;
        if (known) continue;
        field->owner->references =
            arena_copy(arena, &(FieldList){field, field->owner->references}, sizeof(FieldList));
        has_news = true;
    }
    return has_news;
}

bool facts_mark_counted(Program *program) {
    bool has_news = false;
    for (uint32_t i = 0; i < program->unit_count; i++) {
        if (!mark_counted_in(&program->units[i])) continue;
        has_news = program->has_counts = true;
        i = UINT32_MAX; // a struct in an earlier unit may embed this one
    }
    for (uint32_t i = 0; has_news && i < program->unit_count; i++)
        if (list_references_in(program->arena, &program->units[i])) i = UINT32_MAX;
    return has_news;
}

void facts_join_final(const Observation *observations) {
    for (const Observation *seen = observations; seen; seen = seen->next) {
        Field *field = (Field *)seen->field;
        if (seen->kind == FACT_OUT_OF_SIGHT) field->is_out_of_sight = true;
        if (seen->kind == FACT_STEP) ((Symbol *)seen->symbol)->is_step = true;
        if (seen->kind != FACT_LASTING_USE) continue;
        const struct Step **use = field ? &field->lasting_use : &((Symbol *)seen->symbol)->lasting_use;
        if (!*use) *use = seen->step;
    }
}

// A copy of a struct acts on the references in it, which it does not name.
static uint32_t latest_in_references(const Record *type) {
    uint32_t latest = 0;
    for (const FieldList *item = type ? type->references : NULL; item; item = item->next) {
        latest = MAX(latest, item->field->learnt_in);
        if (item->field->shape == IR_AGGREGATE)
            latest = MAX(latest, latest_in_references(item->field->record));
    }
    return latest;
}

uint32_t facts_latest_in(const Function *function) {
    uint32_t latest = 0;
    const IrFunction *ir = function->ir;
    for (const IrExpr *expr = ir->exprs; expr < ir->exprs + ir->expr_count; expr++) {
        if (expr->kind == IR_FIELD) latest = MAX(latest, function->unit->fields[expr->right]->learnt_in);
        if (expr->kind == IR_LOAD && expr->shape == IR_AGGREGATE)
            latest = MAX(latest, latest_in_references(place_record(function, expr->left)));
        if (expr->kind == IR_GLOBAL || expr->kind == IR_FUNCTION)
            latest = MAX(latest, function->unit->symbols[expr->left]->learnt_in);
    }
    return latest;
}
