// Gathers the functions' records into the table, and picks each struct's destructor.
#include "engine/ownership/owners.h"
#include "engine/ownership/tagged.h"
#include "engine/state/lifetime.h"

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

static bool refills_what_it_releases(const Outcome *outcome) {
    for (const Fill *fill = outcome->fills; fill; fill = fill->next)
        for (const FieldRelease *release = outcome->releases; release; release = release->next)
            if (release->field == fill->field && releases_buffer(release)) return true;
    return false;
}

static bool is_own_class(const Function *method, const Record *record) {
    IrId own = method->ir->variables[IR_FIRST_PARAMETER].record;
    return own != IR_NONE && method->unit->records[own] == record;
}

static bool is_resize(const Function *function) {
    return function->outcome && !function->outcome->freed && refills_what_it_releases(function->outcome);
}

// Every buffer that it releases, it or a callee then replaces.
static bool only_resizes(const Function *function) {
    if (is_resize(function)) return true;
    for (const FieldRelease *release = function->outcome->releases; release; release = release->next) {
        const Step *step = release->step->inner;
        while (step && !is_resize(step->function)) step = step->inner;
        if (!step && releases_buffer(release)) return false;
    }
    return !function->outcome->freed;
}

// A holder's destructor is a member's too only by code that the source spells: code that frees the member, or
// that releases the buffers of one that the holder embeds.
static bool destroys_member(const Function *destructor, const Record *record) {
    bool is_spelt = false, is_pointed_to = false;
    for (const FieldRelease *release = destructor->outcome->releases; release; release = release->next) {
        // The members are destroyed at the closing brace.
        IrSpan at = release->step->instruction->span, end = destructor->ir->end;
        if (!release->effect || (at.line == end.line && at.column == end.column)) continue;
        bool is_member = release->field->record == record;
        is_spelt |= is_member || release->field->owner == record;
        // A copy of the member on the device is no way to its buffers.
        is_pointed_to |= is_member && release->field->shape == IR_POINTER && effect_is_quiet(release->effect);
    }
    return is_spelt && !function_is_implicit(destructor) &&
           (!is_pointed_to || owners_frees_struct(destructor, record));
}

// A step or a resize leaves the object alive.
static bool ends_life(const Function *function, const Record *record) {
    if (function->ir->role == IR_DESTRUCTOR)
        return is_own_class(function, record) || destroys_member(function, record);
    if (owners_frees_struct(function, record)) return true;
    const Symbol *symbol = function_symbol(function);
    return !(symbol && symbol->is_step) && !only_resizes(function);
}

static bool launches_kernel(const Function *function) {
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_LAUNCH) return true;
    }
    return false;
}

// The one that releases most is blamed. One that launches kernels, as a backward pass does, comes last.
static void propose_destructor(Arena *arena, const Function *function, Record *record) {
    Owner *owner = owner_of(arena, record);
    if (function_list_has(owner->destructors, function) || !ends_life(function, record)) return;
    function_list_add(arena, &owner->destructors, (Function *)function);
    uint32_t rank = 1;
    for (const FieldRelease *release = function->outcome->releases; release; release = release->next)
        rank += release->field->owner == record && releases_buffer(release);
    if (function->ir->role != IR_DESTRUCTOR && !function->outcome->freed && launches_kernel(function))
        rank = 0;
    if (owner->destructor && rank <= owner->rank) return;
    owner->destructor = function;
    owner->rank = rank;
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

static void mark_serving_drop(const Function *function) {
    if (!function->outcome || function->outcome->serves_drop) return;
    function->outcome->serves_drop = true;
    for (const FunctionList *callee = function->callees; callee; callee = callee->next)
        mark_serving_drop(callee->function);
}

// Any function may spell out a release by a macro. Only the destructor that this ends in serves it.
static void mark_destructors_called(const Function *function) {
    for (const FunctionList *callee = function->callees; callee; callee = callee->next)
        if (callee->function->outcome && callee->function->outcome->freed)
            mark_serving_drop(callee->function);
}

// All that it does is to release a reference to its one argument.
static bool only_drops(const Program *program, const Function *function) {
    const Summary *summary = function->summary;
    if (!summary || function->ir->parameter_count != 1 || summary->effect_count != 1) return false;
    const SavedEffect *effect = summary->effects;
    return effect->effect == program->drop && effect->guard == GUARD_ALWAYS &&
           summary->terms[summary->terms[effect->subject].left].kind == TERM_LOCAL;
}

static void enter_counted(const Program *program, const Function *function) {
    Record *type = function->outcome->dropped;
    if (function->outcome->ends_dropped)
        mark_serving_drop(function);
    else if (type)
        mark_destructors_called(function);
    if (!only_drops(program, function)) return;
    IrId declared = function->ir->variables[IR_FIRST_PARAMETER].record;
    if (declared != IR_NONE) type = function->unit->records[declared];
    Owner *owner = type ? owner_of(program->arena, type) : NULL;
    if (owner && (!owner->releaser || function->outcome->dropped)) owner->releaser = function;
}

// Each row is met once at its first release.
static void index_rows(Arena *arena, const Outcome *outcome) {
    for (const FieldRelease *release = outcome->releases; release; release = release->next)
        if (release->field->row->releases == release)
            release->field->row->index = tagged_index(arena, release);
}

void owners_build_table(Program *program) {
    EACH_FUNCTION(function, program) {
        if (function->outcome && program->has_counts) enter_counted(program, function);
    }
    for (uint32_t i = 0; i < program->function_count; i++)
        if (program->functions[i].outcome) enter_function(program->arena, &program->functions[i]);
    for (uint32_t i = 0; i < program->function_count; i++)
        if (program->functions[i].outcome) enter_handovers(program->arena, &program->functions[i]);
    EACH_FUNCTION(function, program) {
        if (function->outcome) index_rows(program->arena, function->outcome);
    }
}

// It releases something of the same kind, by a call that could be copied for the field.
static bool is_alike(const FieldRelease *release, const Field *field, const Family *family) {
    if (release->step->instruction->kind != IR_CALL || release->step->instruction->argument_count != 1)
        return false;
    const Symbol *callee = call_symbol(release->function, release->step->instruction);
    if (!family)
        return release->field->record == field->record && callee && callee->function &&
               callee->function->is_relevant;
    return release->hops == 1 && release->effect && effect_accepts(release->effect, family);
}

static const Function *releaser_of_the_like(const Function *destructor, const Field *field,
                                            const Family *family) {
    for (const FieldRelease *release = destructor->outcome->releases; release; release = release->next) {
        if (release->field->owner != field->owner || !release->spelling || !is_alike(release, field, family))
            continue;
        const Symbol *callee = call_symbol(destructor, release->step->instruction);
        return callee ? callee->function : NULL;
    }
    const Owner *inner = !family && field->record ? field->record->owner : NULL;
    return inner ? inner->destructor : NULL;
}

Destructor owners_describe_destructor(const Function *destructor, const Field *field, const Family *family) {
    return (Destructor){.name = destructor->name,
                        .where = ir_location(destructor->unit->ir, destructor->ir->span),
                        .releaser = releaser_of_the_like(destructor, field, family),
                        .function = destructor,
                        .field = field};
}
