// A class's objects are deleted through an abstract base whose destructor is not virtual, so its own
// destructor never runs.
#include "engine/checks/checks.h"
#include "engine/checks/withdraw.h"
#include "engine/ownership/owners.h"
#include "engine/state/spell.h"

static bool is_sliced(const Record *record) {
    return record->bare_base && record->bare_base->is_deleted && record->is_made && !record->is_deleted;
}

static bool is_open(const Frame *frame, const Field *field) {
    const Incident *open = frame->outcome->incidents;
    while (open && !(open->member_fault == MEMBER_SLICED && open->owning_field == field)) open = open->next;
    return open != NULL;
}

static void check_link(Frame *frame, Track *buffer, const Link *link) {
    const Field *field = link->address->entity;
    const Event *store = track_store_at(buffer, link->cell);
    if (!store) store = frame_last_event(frame, buffer, EVENT_STORED, GUARD_ALWAYS);
    if (!store || !is_sliced(field->owner) || owners_is_claimed(buffer, field) || is_open(frame, field))
        return;
    Incident *open = incident_open(frame, INCIDENT_OMITTED, buffer, spell_address(frame, link->address));
    open->member_fault = MEMBER_SLICED;
    open->owning_field = field;
    open->stored = step_keep(frame->results, store->step);
    open->destructor.name = field->owner->bare_base->name;
    buffer->is_judged = buffer->lineage.is_reported = true;
}

static void on_function_end(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    if (!frame->program->has_bare_bases || frame->function->ir->only_throws) return;
    EACH_TRACK(track, frame) {
        OwningPath paths[MAX_PATHS];
        if (!track_is_buffer(track) || track->lineage.is_reported ||
            owners_find_paths(frame, track, paths) != 1)
            continue;
        for (uint32_t i = 0; i < paths->link_count; i++) check_link(frame, track, &paths->links[i]);
    }
}

static bool releases_for_good(const Function *function, const Field *field) {
    for (const FieldRelease *release = field->row ? field->row->releases : NULL; release;
         release = release->next_in_row)
        if (release->function == function && !release->is_refilled) return true;
    return false;
}

static bool refills(const Function *function, const Field *field) {
    return function_list_has(field->row->fillers, function);
}

// A method that releases the field, and that code other than the class's own calls: `p->close(); delete p;`.
static const Function *closer_of(const Program *program, const Field *field) {
    EACH_FUNCTION(caller, program) {
        if (function_is_method_of(caller, field->owner)) continue;
        for (const FunctionList *callee = caller->callees; callee; callee = callee->next)
            if (callee->function->ir->role != IR_DESTRUCTOR && releases_for_good(callee->function, field) &&
                !refills(callee->function, field))
                return callee->function;
    }
    return NULL;
}

// A function that makes such an object and deletes it sees the same loss.
static void drop_repeats(const GPtrArray *incidents, const Incident *sliced) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *other = incidents->pdata[i];
        other->is_dropped |= other->kind == INCIDENT_LOST && !other->overwritten && other->buffer_count &&
                             step_passes_through(other->buffers->acquired, sliced->buffers->acquired);
    }
}

static void on_program_end(const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->member_fault != MEMBER_SLICED) continue;
        const Function *closer = closer_of(program, open->owning_field);
        if (closer)
            incident_withdraw(program, open, REASON_OTHER_OWNER, closer);
        else
            drop_repeats(incidents, open);
    }
}

const Subscriber CHECK_SLICED = {.on_function_end = on_function_end, .on_program_end = on_program_end};
