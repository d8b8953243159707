// With every function analysed: which loops repeat a finding, whose fault a leftover field is, and which of
// two sightings of one bug to keep.
#include "engine/settle.h"

#include "engine/lifetime.h"
#include "engine/owners.h"

#include <string.h>

static void pass_down_loops(const GArray *groups) {
    for (guint i = groups->len; i-- > 0;) {
        const CallGroup *group = &g_array_index(groups, CallGroup, i);
        for (uint32_t k = 0; k < group->count; k++) {
            const Outcome *caller = group->functions[k]->outcome;
            for (const Call *call = caller->calls; call; call = call->next) {
                Outcome *callee = call->callee->outcome;
                if (callee && !callee->calling_loop.line)
                    callee->calling_loop = call->loop.line ? call->loop : caller->calling_loop;
            }
        }
    }
}

static void note_released_globals(const Function *function) {
    const Summary *summary = function->summary;
    for (uint32_t i = 0; summary && i < summary->effect_count; i++) {
        const SavedEffect *effect = &summary->effects[i];
        const SavedTerm *anchor = summary_anchor(summary, effect->subject);
        if (effect->kind < SAVED_RELEASE || anchor->kind != TERM_GLOBAL) continue;
        Symbol *global = (Symbol *)anchor->entity;
        global->is_released_by_callback |= function->is_handed_out;
        global->is_released |= effect->kind == SAVED_RELEASE && !effect_is_quiet(effect->effect);
    }
}

static bool has_other(const FunctionList *list, const Function *function) {
    return list && (list->function != function || list->next);
}

static bool assigns_field(const Function *function, const Field *field) {
    const IrFunction *ir = function->ir;
    for (IrId i = 0; i < ir->instruction_count; i++)
        if (ir->instructions[i].kind == IR_ASSIGN &&
            place_field(function, ir->instructions[i].target) == field)
            return true;
    return false;
}

// It takes its size from a field that only fillers set, so another of them has run before.
static bool follows_other_filler(const Program *program, const Function *function, const Refill *refill) {
    const FunctionList *fillers = refill->pending->field->row->fillers;
    bool follows = false;
    for (const FunctionList *other = fillers; refill->size_field && other; other = other->next)
        follows |= other->function != function && assigns_field(other->function, refill->size_field);
    for (uint32_t i = 0; follows && i < program->function_count; i++) {
        const Function *other = &program->functions[i];
        if (other->ir->role != IR_CONSTRUCTOR && !function_list_has(fillers, other))
            follows = !assigns_field(other, refill->size_field);
    }
    return follows;
}

// A constructor that leaves the field empty makes objects for a later step, such as loading, to fill.
static bool may_start_empty(const Program *program, const Field *field) {
    for (uint32_t i = 0; i < program->function_count; i++) {
        const Function *function = &program->functions[i];
        if (function->ir->role != IR_CONSTRUCTOR || function->ir->parameter_count != 1 ||
            !function->is_called || function_list_has(field->row->fillers, function))
            continue;
        IrId record = function->ir->variables[IR_FIRST_PARAMETER].record;
        if (record != IR_NONE && function->unit->records[record] == field->owner) return true;
        for (const FunctionList *creator = field->row->creators; creator; creator = creator->next)
            if (strcmp(creator->function->name, function->name) == 0) return true;
    }
    return false;
}

static void settle_refill(const Program *program, const Function *function, const Refill *refill) {
    const Field *field = refill->pending->field;
    const Owner *owner = field->owner->owner;
    if (refill->met_empty && !refill->met_unknown) return;
    bool comes_filled = has_other(field->row->creators, function) ||
                        (refill->is_untested && follows_other_filler(program, function, refill));
    bool is_filled_before = (comes_filled && !may_start_empty(program, field)) ||
                            (function->outcome->is_resize && has_other(field->row->fillers, function));
    bool is_repeatable = owner && has_other(owner->creators, function) && refill->is_sized_by_call &&
                         refill->is_untested && !refill->met_empty;
    const FunctionList *fillers = field->row->creators ? field->row->creators : field->row->fillers;
    if (is_filled_before)
        refill->pending->incident.filler =
            (fillers->function == function && fillers->next ? fillers->next : fillers)->function->name;
    refill->pending->is_dropped = !is_filled_before && !is_repeatable;
}

static const FieldRelease *any_release(const Field *field) {
    const FieldRelease *release = field && field->row ? field->row->releases : NULL;
    while (release && (release->is_refilled || (release->effect && effect_is_quiet(release->effect))))
        release = release->next_in_row;
    return release;
}

// A field that some other destructor releases is not left out: the caller picked the wrong one.
static void blame_destructor(Arena *arena, Case *open) {
    const Suspect *suspect = open->suspects;
    while (suspect && any_release(suspect->field) &&
           !summary_releases_field(suspect->destructor->summary, suspect->field))
        suspect = suspect->outer;
    if (!suspect) return;
    Incident *incident = &open->incident;
    const FieldRelease *partial = any_release(suspect->field);
    incident->kind = INCIDENT_OMITTED;
    incident->name = suspect->name;
    incident->stored = suspect->stored;
    incident->released = partial ? partial->step : NULL;
    incident->is_sub_object = suspect != open->suspects;
    incident->destructor =
        owners_describe_destructor(arena, suspect->destructor, suspect->field,
                                   incident->is_sub_object ? NULL : incident->buffers[0].family);
    open->field = suspect->field;
}

static bool is_plain_releaser(const Function *function, const Family *family) {
    const Summary *summary = function->summary;
    if (!summary || function->ir->parameter_count != 1) return false;
    for (uint32_t i = 0; i < summary->effect_count; i++) {
        const SavedEffect *effect = &summary->effects[i];
        if (effect->kind == SAVED_RELEASE && effect_accepts(effect->effect, family) &&
            summary->terms[summary->terms[effect->subject].left].kind == TERM_LOCAL)
            return true;
    }
    return false;
}

static const Function *first_of_unit(const Program *program, const Function *function) {
    while (function > program->functions && function[-1].unit == function->unit) function--;
    return function;
}

// A destructor with options often has a plain form beside it.
static const Function *plain_destructor(const Program *program, const Record *record) {
    const Function *destructor = record->owner ? record->owner->destructor : NULL;
    if (!destructor || destructor->ir->parameter_count <= 1) return destructor;
    const Function *end = program->functions + program->function_count;
    for (const Function *function = first_of_unit(program, destructor);
         function < end && function->unit == destructor->unit; function++) {
        bool only_calls_it =
            function->callees && function->callees->function == destructor && !function->callees->next;
        if (only_calls_it && function->ir->parameter_count == 1 && function->outcome &&
            function->outcome->is_destructor)
            return function;
    }
    return destructor;
}

// A wrapper that acquires usually has its counterpart in the same file.
static const Function *find_releaser(const Program *program, const Case *open) {
    if (open->owner) return plain_destructor(program, open->owner);
    const Buffer *buffer = open->incident.buffers;
    if (!buffer || !buffer->acquired || !buffer->acquired->inner) return NULL;
    const Function *wrapper = step_innermost(buffer->acquired)->function;
    const Function *first = first_of_unit(program, wrapper),
                   *end = program->functions + program->function_count;
    for (const Function *function = first; function < end && function->unit == wrapper->unit; function++)
        if (function->ir->span.file == wrapper->ir->span.file && is_plain_releaser(function, buffer->family))
            return function;
    return NULL;
}

static bool is_destroyed_unseen(const Case *open) {
    const FieldRelease *release = any_release(open->field);
    return open->global->is_released_by_callback || (release && release->function->ir->role == IR_DESTRUCTOR);
}

// Code that empties the container would have to pass through every field on the way to the buffer.
static bool may_be_drained(const Case *open) {
    if (open->global && open->global->is_released) return true;
    for (const FieldList *link = open->accumulation->links; link; link = link->next)
        if (!any_release(link->field)) return false;
    return open->accumulation->links && !open->accumulation->has_bare_link;
}

static void settle_case(Program *program, Case *open) {
    Incident *incident = &open->incident;
    const Function *function = open->function;
    if (open->needs_no_caller && function->is_applied) open->is_dropped = true;
    if (incident->kind == INCIDENT_KEPT && is_destroyed_unseen(open)) open->is_dropped = true;
    if (open->is_dropped) return;
    if (open->accumulation && !may_be_drained(open)) {
        incident->accumulated = open->accumulation->step;
        incident->accumulated_name = open->accumulation->name;
        incident->loop = open->accumulation->loop;
    }
    if (incident->kind == INCIDENT_LOST && !incident->cleared) blame_destructor(program->arena, open);
    if (open->field && !incident->lasting_use &&
        (incident->kind == INCIDENT_OMITTED || incident->overwritten))
        incident->lasting_use = open->field->lasting_use;
    if (open->global && !incident->lasting_use) incident->lasting_use = open->global->lasting_use;
    if (open->field) incident->field = open->field->name;
    if (!incident->loop.line) incident->loop = function->outcome->calling_loop;
    incident->happens_once = function->is_main && !incident->loop.line;
    incident->is_owner = open->owner != NULL;
    const Function *releaser = find_releaser(program, open);
    if (!releaser || !releaser->ir->parameter_count) return;
    incident->releaser = releaser->name;
    incident->needs_address = open->owner && open->is_owner_by_value &&
                              releaser->ir->variables[IR_FIRST_PARAMETER].shape == IR_POINTER &&
                              !releaser->ir->variables[IR_FIRST_PARAMETER].is_reference;
}

static bool passes_through(const Step *chain, const Step *step) {
    for (; chain; chain = chain->inner)
        if (chain->instruction == step->instruction && chain->inner == step->inner) return true;
    return false;
}

// The table's sighting of a field is the more exact, since it knows which function filled it.
static bool is_seen_by_table(const GPtrArray *from_table, const Case *open) {
    for (guint i = 0; i < from_table->len; i++) {
        const Incident *other = &((const Case *)from_table->pdata[i])->incident;
        for (uint32_t k = 0; k < other->buffer_count; k++)
            if (passes_through(open->incident.buffers[0].acquired, other->buffers[k].acquired)) return true;
    }
    return false;
}

// A store in a callee that loses a buffer from before a loop will lose the loop's own too: that is one bug.
static bool repeats_overwrite(const Case *open) {
    const Step *store = open->incident.overwritten;
    if (!open->incident.is_in_loop || !store) return false;
    for (const Case *other = open->function->outcome->cases; other; other = other->next) {
        const Step *other_store = other->incident.overwritten;
        if (other == open || !other_store || other->incident.is_in_loop) continue;
        if (store->inner && step_innermost(store)->instruction == step_innermost(other_store)->instruction)
            return true;
    }
    return false;
}

static bool is_repeated_by_loop(const Case *open) {
    const Step *store = open->incident.overwritten;
    if (open->incident.is_in_loop || !store || store->inner) return false;
    for (const Case *other = open->function->outcome->cases; other; other = other->next) {
        const Step *other_store = other->incident.overwritten;
        if (other_store && other->incident.is_in_loop && other_store->instruction == store->instruction)
            return true;
    }
    return false;
}

// Its destructor does run, but with the wrong call, and that is on record.
static bool is_wrongly_released(const GPtrArray *from_table, const Case *open) {
    for (guint i = 0; i < from_table->len; i++) {
        const Incident *other = &((const Case *)from_table->pdata[i])->incident;
        if (other->kind == INCIDENT_WRONG_RELEASE &&
            passes_through(open->incident.buffers[0].acquired, other->buffers[0].acquired))
            return true;
    }
    return false;
}

static bool stands(const GPtrArray *from_table, const Case *open) {
    if (open->is_dropped) return false;
    if (open->is_from_table) return !open->incident.is_sub_object || !is_wrongly_released(from_table, open);
    if (open->incident.kind == INCIDENT_OMITTED || open->suspects) return !is_seen_by_table(from_table, open);
    return !repeats_overwrite(open) && !is_repeated_by_loop(open);
}

static void drop_seen_on_paths(const GPtrArray *all, Case *from_table) {
    for (guint i = 0; from_table->incident.kind == INCIDENT_WRONG_RELEASE && i < all->len; i++) {
        const Case *other = all->pdata[i];
        if (other->is_from_table || other->is_dropped || other->incident.kind != INCIDENT_WRONG_RELEASE)
            continue;
        if (step_innermost(other->incident.at)->instruction ==
                step_innermost(from_table->incident.at)->instruction &&
            passes_through(other->incident.buffers[0].acquired, from_table->incident.buffers[0].acquired))
            from_table->is_dropped = true;
    }
}

void settle_cases(Program *program, const GArray *groups, GPtrArray *incidents) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) from_table = g_ptr_array_new();
    pass_down_loops(groups);
    for (const Function *function = program->functions;
         function < program->functions + program->function_count; function++) {
        if (!function->outcome) continue;
        note_released_globals(function);
        for (const Refill *refill = function->outcome->refills; refill; refill = refill->next)
            settle_refill(program, function, refill);
        for (Case *open = function->outcome->cases; open; open = open->next) {
            g_ptr_array_add(all, open);
            if (open->is_from_table) g_ptr_array_add(from_table, open);
        }
    }
    for (guint i = 0; i < all->len; i++) settle_case(program, all->pdata[i]);
    for (guint i = 0; i < from_table->len; i++) drop_seen_on_paths(all, from_table->pdata[i]);
    for (guint i = 0; i < all->len; i++) {
        Case *open = all->pdata[i];
        if (stands(from_table, open)) g_ptr_array_add(incidents, &open->incident);
    }
}
