// With every function analysed: what the callers showed, the checks' last word, and what each incident is
// told.
#include "engine/settle.h"

#include "engine/checks/checks.h"
#include "engine/ownership/owners.h"
#include "engine/state/lifetime.h"
#include "engine/state/outcome.h"
#include "engine/summary/summary.h"

static void pass_down_loops(const GArray *groups) {
    for (guint i = groups->len; i-- > 0;) {
        const CallGroup *group = &g_array_index(groups, CallGroup, i);
        for (uint32_t k = 0; k < group->count; k++) {
            const Outcome *caller = group->functions[k]->outcome;
            for (const Call *call = caller->calls; call; call = call->next) {
                Outcome *callee = call->callee->outcome;
                if (callee) callee->has_caller |= call->is_applied;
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

static void pass_down_sightings(const Outcome *caller) {
    for (const Sighting *sighting = caller->sightings; sighting; sighting = sighting->next)
        for (Incident *open = sighting->id.function->outcome->incidents; open; open = open->next)
            if (open->latent.instruction == sighting->id.instruction &&
                open->latent.field == sighting->id.field)
                open->seen |= sighting->seen;
}

static void complete(Incident *incident) {
    const Field *field = incident->owning_field;
    if (field && !incident->lasting_use && (incident->kind == INCIDENT_OMITTED || incident->overwritten))
        incident->lasting_use = field->lasting_use;
    if (incident->global && !incident->lasting_use) incident->lasting_use = incident->global->lasting_use;
    if (field) incident->field = field->name;
    if (!incident->loop.line) incident->loop = incident->function->outcome->calling_loop;
    incident->happens_once = incident->function->is_main && !incident->loop.line;
    incident->is_owner = incident->owner != NULL;
    const Record *type =
        incident->buffer_count && incident->buffers->family && incident->buffers->family->is_counted
            ? incident->buffers->type
            : NULL;
    if (type && type->owner && type->owner->releaser) incident->releaser = type->owner->releaser->name;
}

void settle_incidents(Program *program, const GArray *groups, GPtrArray *incidents) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    pass_down_loops(groups);
    EACH_FUNCTION(function, program) {
        if (!function->outcome) continue;
        note_released_globals(function);
        pass_down_sightings(function->outcome);
        for (Incident *open = function->outcome->incidents; open; open = open->next)
            g_ptr_array_add(all, open);
    }
    for (const Subscriber *const *subscriber = all_subscribers(); *subscriber; subscriber++)
        if ((*subscriber)->on_program_end) (*subscriber)->on_program_end(program, all);
    for (guint i = 0; i < all->len; i++) {
        Incident *open = all->pdata[i];
        if (open->is_dropped) continue;
        complete(open);
        g_ptr_array_add(incidents, open);
    }
}
