#include "engine/checks/members.h"

#include "engine/state/lifetime.h"
#include "engine/state/outcome.h"
#include "engine/state/spell.h"

bool is_callers_member(const Term *address) {
    return address && address->kind == TERM_FIELD && ((const Field *)address->entity)->owner &&
           term_is_provided(address->root);
}

Incident *member_open(Frame *frame, IncidentKind kind, const Term *member, MemberFault fault) {
    const char *name = spell_address(frame, member);
    Incident *open = incident_open(frame, kind, NULL, name);
    open->buffers = arena_copy(frame->results, &(Buffer){.name = name}, sizeof(Buffer));
    open->buffer_count = 1;
    open->owning_field = member->entity;
    open->member_fault = fault;
    open->is_dropped = true;
    return open;
}

bool writes_callers_memory(const Frame *frame) {
    for (guint i = 0; i < frame->cells->len; i++) {
        const Term *cell = frame->cells->pdata[i];
        if (cell->root->kind == TERM_LOCAL || !term_has(cell, TERM_IS_ENTRY)) continue;
        EACH_CHOICE(choice, cell->cell) {
            if (choice->term->left != cell && overlap(frame, choice->guard, frame->returned)) return true;
        }
    }
    return false;
}

bool saved_term_passes(const Summary *summary, uint32_t term, const Field *field) {
    while (term && summary->terms[term].entity != field) term = summary->terms[term].left;
    return term != 0;
}

const SavedEffect *release_through(const Summary *summary, const Field *field) {
    for (uint32_t i = 0; summary && i < summary->effect_count; i++) {
        const SavedEffect *effect = &summary->effects[i];
        if (effect->kind == SAVED_RELEASE && !effect_is_quiet(effect->effect) &&
            saved_term_passes(summary, effect->subject, field))
            return effect;
    }
    return NULL;
}

void member_confirm(Incident *open, const Function *destructor, const SavedEffect *release) {
    ((Buffer *)open->buffers)->family = release->effect->families[0];
    open->destructor =
        (Destructor){.name = destructor->name, .where = step_location(release->step), .function = destructor};
    open->is_dropped = false;
}
