// Gathers the functions' records into the table, and picks each struct's destructor.
#include "engine/ownership/owners.h"
#include "engine/state/lifetime.h"

#include <string.h>

static Row *row_of(Arena *arena, Field *field) {
    if (!field->row) field->row = ARENA_NEW(arena, Row);
    return field->row;
}

static Owner *owner_of(Arena *arena, Record *record) {
    if (!record->owner) record->owner = ARENA_NEW(arena, Owner);
    return record->owner;
}

static bool releases_buffer(const FieldRelease *release) {
    return release->summary && !release->is_refilled && release->effect && !effect_is_quiet(release->effect);
}

static void propose_destructor(Arena *arena, const Function *function, Record *record) {
    Owner *owner = owner_of(arena, record);
    if (function_list_has(owner->destructors, function)) return;
    function_list_add(arena, &owner->destructors, (Function *)function);
    uint32_t count = 0;
    for (const FieldRelease *release = function->outcome->releases; release; release = release->next)
        count += release->field->owner == record && releases_buffer(release);
    if (owner->destructor && count <= owner->released_count) return;
    owner->destructor = function;
    owner->released_count = count;
}

static void hide_fields(const Function *function) {
    for (const IrExpr *expr = function->ir->exprs; expr < function->ir->exprs + function->ir->expr_count;
         expr++)
        if (expr->kind == IR_FIELD) function->unit->fields[expr->right]->is_out_of_sight = true;
}

// Whether some override may pass its object to code that is not followed.
static bool may_pass_on_receiver(const FunctionList *overrides) {
    if (!overrides) return true;
    for (; overrides; overrides = overrides->next) {
        const Summary *summary = overrides->function->summary;
        if (!summary || summary->lasting_parameters & 1) return true;
    }
    return false;
}

// A destructor that lets a member go out of sight may be dropping its reference, even through a const method.
static void hide_members_passed_on(const Function *destructor) {
    EACH_INSTRUCTION(call, destructor) {
        if (call->kind != IR_CALL || !call->is_virtual || call->argument_count != 1) continue;
        const IrExpr *pointer = &destructor->ir->exprs[destructor->ir->arguments[call->first_argument].value];
        Field *field = pointer->kind == IR_LOAD ? place_field(destructor, pointer->left) : NULL;
        if (field && may_pass_on_receiver(call_targets(destructor, call))) field->is_out_of_sight = true;
    }
}

static void enter_function(Arena *arena, Function *function) {
    const Outcome *outcome = function->outcome;
    if (function->ir->role == IR_DESTRUCTOR) hide_members_passed_on(function);
    if (outcome->is_exhausted && function->is_relevant && function->releases) hide_fields(function);
    for (FieldRelease *release = outcome->releases; release; release = release->next) {
        Row *row = row_of(arena, release->field);
        release->next_in_row = row->releases;
        row->releases = release;
        if (outcome->is_destructor && releases_buffer(release))
            propose_destructor(arena, function, release->field->owner);
    }
    for (const RecordList *item = outcome->freed; item; item = item->next)
        propose_destructor(arena, function, item->record);
    for (const RecordList *item = outcome->created; item; item = item->next)
        function_list_add(arena, &owner_of(arena, item->record)->creators, function);
    for (Variant *variant = outcome->variants; variant; variant = variant->next) {
        variant->next_of_record = owner_of(arena, variant->record)->variants;
        variant->record->owner->variants = variant;
    }
    for (const Fill *fill = outcome->fills; fill; fill = fill->next) {
        function_list_add(arena, &row_of(arena, fill->field)->fillers, function);
        if (fill->creates_owner) function_list_add(arena, &fill->field->row->creators, function);
    }
}

// Adds the record's fields that the function releases, itself or through calls, to `fields`.
static void collect_released(const Function *function, const Record *record, GHashTable *visited,
                             GHashTable *fields) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)function);
    while (pending->len) {
        const Function *next = g_ptr_array_steal_index(pending, pending->len - 1);
        if (!next->outcome || !g_hash_table_add(visited, (void *)next)) continue;
        for (const FieldRelease *release = next->outcome->releases; release; release = release->next)
            if (release->field->owner == record && releases_buffer(release))
                g_hash_table_add(fields, release->field);
        for (const FunctionList *callee = next->callees; callee; callee = callee->next)
            g_ptr_array_add(pending, callee->function);
    }
}

// It drops some of what the destructor releases anyway, and leaves the object alive: to prune it, say.
static bool only_trims(const Function *function, const Record *record) {
    const Function *destructor = record->owner->destructor;
    if (!destructor || function->outcome->freed) return false;
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) all = g_hash_table_new(NULL, NULL);
    collect_released(destructor, record, visited, all);
    if (g_hash_table_contains(visited, function)) return false;
    g_autoptr(GHashTable) some = g_hash_table_new(NULL, NULL);
    g_hash_table_remove_all(visited);
    collect_released(function, record, visited, some);
    guint count = g_hash_table_size(some);
    if (!count || count >= g_hash_table_size(all)) return false;
    GHashTableIter fields;
    void *field;
    for (g_hash_table_iter_init(&fields, some); g_hash_table_iter_next(&fields, &field, NULL);)
        if (!g_hash_table_contains(all, field)) return false;
    return true;
}

static void enter_handovers(Arena *arena, const Function *function) {
    for (const RecordList *item = function->outcome->given_away; item; item = item->next) {
        Owner *owner = owner_of(arena, item->record);
        owner->is_given_away = owner->is_given_away || !only_trims(function, item->record);
    }
}

void owners_build_table(Program *program) {
    for (uint32_t i = 0; i < program->function_count; i++)
        if (program->functions[i].outcome) enter_function(program->arena, &program->functions[i]);
    for (uint32_t i = 0; i < program->function_count; i++)
        if (program->functions[i].outcome) enter_handovers(program->arena, &program->functions[i]);
}

// It releases something of the same kind, by a call that could be copied for the field.
static bool is_alike(const FieldRelease *release, const Field *field, const Family *family) {
    if (release->step->instruction->argument_count != 1) return false;
    if (!family) return release->hops == HOPS_DEEP && release->field->record == field->record;
    return release->hops == 1 && release->effect && effect_accepts(release->effect, family);
}

static const FieldRelease *neighbour_in(const Function *destructor, const Field *field,
                                        const Family *family) {
    const FieldRelease *found = NULL;
    for (const FieldRelease *release = destructor->outcome->releases; release; release = release->next) {
        if (release->field->owner != field->owner || !release->spelling) continue;
        if (is_alike(release, field, family)) return release;
        found = release;
    }
    return found;
}

static const char *place_in(Arena *arena, const Function *destructor, const FieldRelease *neighbour,
                            const Field *field) {
    if (neighbour) {
        int prefix = (int)(strlen(neighbour->spelling) - strlen(neighbour->field->name));
        return arena_printf(arena, "%.*s%s", MAX(prefix, 0), neighbour->spelling, field->name);
    }
    for (uint32_t i = 0; destructor->ir->role != IR_DESTRUCTOR && i < destructor->ir->parameter_count; i++) {
        const IrVariable *parameter = &destructor->ir->variables[IR_FIRST_PARAMETER + i];
        if (parameter->record == IR_NONE || destructor->unit->records[parameter->record] != field->owner)
            continue;
        bool is_pointer = parameter->shape == IR_POINTER && !parameter->is_reference;
        return arena_printf(arena, "%s%s%s", parameter->name, is_pointer ? "->" : ".", field->name);
    }
    return field->name;
}

Destructor owners_describe_destructor(Arena *arena, const Function *destructor, const Field *field,
                                      const Family *family) {
    const FieldRelease *neighbour = neighbour_in(destructor, field, family);
    Destructor described = {.name = destructor->name,
                            .function = destructor,
                            .field = field,
                            .where = ir_location(destructor->unit->ir, destructor->ir->span),
                            .place = place_in(arena, destructor, neighbour, field)};
    const Owner *inner = !family && field->record ? field->record->owner : NULL;
    if (neighbour && is_alike(neighbour, field, family))
        described.releaser = step_callee_name(neighbour->step);
    else if (inner && inner->destructor)
        described.releaser = inner->destructor->name;
    return described;
}
