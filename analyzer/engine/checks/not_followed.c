// Accounts for every buffer at a function's end: released, handed over, reported, passed to the caller, or
// listed.
#include "base/debug.h"
#include "engine/checks/checks.h"
#include "engine/ownership/owners.h"
#include "engine/state/doors.h"
#include "engine/state/enclosure.h"
#include "engine/state/holders.h"
#include "engine/state/sharing.h"
#include "engine/state/spell.h"

enum { MAX_OWNERS = 8 };

// Where the call that made the object put it.
static const Term *first_home(const Frame *frame, const Track *track) {
    const Term *home = NULL;
    for (const Event *event = track->events; event; event = event->earlier) {
        if (event->kind != EVENT_STORED || event->address->root == track->term) continue;
        const Term *root = event->address->root;
        if (root->kind != TERM_LOCAL || !frame->function->ir->variables[root->number].is_temporary)
            home = event->address;
    }
    return home;
}

// The outermost struct of those that one call made around the buffer.
static const char *spell_owner(Frame *frame, const Track *buffer) {
    const Track *track = buffer;
    for (unsigned depth = 0; depth < MAX_OWNERS; depth++) {
        const Term *home = first_home(frame, track);
        if (!home) break;
        const Track *outer = home->root->track;
        if (track_is_object(outer) && outer->acquired_at.instruction == buffer->acquired_at.instruction) {
            track = outer;
            continue;
        }
        if (track != buffer && home->kind != TERM_FIELD) break;
        const Term *owner = home->kind == TERM_FIELD ? home->left : home;
        return owner->kind == TERM_OBJECT || owner->kind == TERM_INITIAL ? spell_pointer(frame, owner)
                                                                         : spell_address(frame, owner);
    }
    return spell_pointer(frame, track->term);
}

// The global that the buffer can be reached from, or NULL.
static const Symbol *global_home(const Track *track, unsigned depth) {
    for (const Holder *holder = track->holders; holder && depth < MAX_OWNERS; holder = holder->next) {
        const Term *anchor = term_anchor(holder->address);
        if (term_is_view(holder->pointer)) continue;
        const Symbol *home = anchor->kind == TERM_GLOBAL   ? anchor->entity
                             : anchor->kind == TERM_OBJECT ? global_home(anchor->track, depth + 1)
                                                           : NULL;
        if (home) return home;
    }
    return NULL;
}

// Where it is live and in the caller's reach. In `main`, the check of what is kept at exit has had its say.
static Guard left_to_caller(const Frame *frame, const Track *track) {
    if (frame->function->is_main) return GUARD_NEVER;
    return unless(frame, both(frame, both(frame, frame->returned, track->acquired), track->reached),
                  either(frame, track->released, track->gone));
}

static void assert_accounted_for(const Frame *frame, const Track *track) {
    Guard accounted = either(frame, either(frame, track->released, track->handed),
                             either(frame, track->reached, track->ruled_out));
    for (const GiveUp *give_up = track->give_ups; give_up; give_up = give_up->earlier)
        accounted = either(frame, accounted, give_up->guard);
    G_GNUC_UNUSED Guard dropped = unless(frame, both(frame, frame->returned, track->acquired), accounted);
    assert(!dropped || guards_exhausted(frame->guards));
}

// A buffer that the function never returns with is judged on the paths that it has.
static const GiveUp *give_up_to_list(const Frame *frame, const Track *track) {
    if (!track->give_ups) return NULL;
    Guard paths = overlap(frame, track->acquired, frame->returned) ? frame->returned : GUARD_ALWAYS;
    Guard sure = unless(frame, paths, frame->doubtful);
    return track_give_up(frame, track, overlap(frame, track->acquired, sure) ? sure : paths);
}

// A block from `new`, which only this function can be trusted to delete.
static bool is_in_own_block(const Track *track, unsigned depth) {
    for (const Event *event = track->events; event && depth < MAX_OWNERS; event = event->earlier) {
        if (event->kind != EVENT_STORED) continue;
        const Term *cell = event->address;
        if (depth && cell->kind == TERM_FIELD && field_is_storage(cell->entity) &&
            cell->root->kind != TERM_OBJECT)
            return false;
        if (cell->root->kind == TERM_OBJECT && cell->root != track->term)
            return is_in_own_block(cell->root->track, depth + 1);
    }
    return depth && !track->lineage.is_managed;
}

static bool is_left_in_place(const Track *track) {
    for (const Event *event = track->events; event; event = event->earlier)
        if (event->kind == EVENT_STORED && !event->step.inner &&
            event->step.instruction != track->acquired_at.instruction)
            return false;
    return track->came_owned && !is_in_own_block(track, 0);
}

static void account_for(Frame *frame, const Track *track) {
    const GiveUp *give_up = give_up_to_list(frame, track);
    bool is_passed_on = track->is_passed_on && !frame->has_paths_apart;
    const FieldList *fields = track->lineage.claimed;
    const Symbol *global = track->reached ? global_home(track, 0) : NULL;
    Cause cause = give_up ? give_up->cause : HANDED_OVER;
    if (!give_up && left_to_caller(frame, track))
        cause = because(!is_passed_on ? REASON_TOO_LARGE
                        : global      ? REASON_GLOBAL
                        : fields      ? REASON_NO_DESTRUCTOR
                                      : REASON_NONE);
    // Whoever is given a shared object, its last owner destroys it.
    if (give_up && fields && track->came_owned && sharing_encloses(track))
        cause = because(REASON_NO_DESTRUCTOR);
    if (!cause.reason && track->came_owned) return;
    Site *site = frame_list(frame, track, cause, give_up ? give_up->step : (Step){0});
    if (!cause.reason) return;
    site->is_callers_business =
        is_passed_on && track->reached && (!give_up || overlap(frame, give_up->guard, track->gone));
    site->fields = fields;
    site->global = global;
    site->owner = track->came_owned ? spell_owner(frame, track) : NULL;
    site->is_left_in_place = is_left_in_place(track);
    site->is_owned_here = fields && !track->came_owned;
}

// A pool's block is followed from the calls that take it. One that may replace another in its entry is not.
static bool is_new_in_pool(const Frame *frame, const Track *block) {
    for (const Event *event = frame->function->is_pool ? block->events : NULL; event;
         event = event->earlier) {
        const Term *entry = event->kind == EVENT_STORED ? term_named_part(event->address) : NULL;
        if (entry && term_has(entry, TERM_IS_ENTRY) && !enclosure_of(event->address).array) return false;
    }
    return frame->function->is_pool;
}

static void on_summary(Frame *frame, G_GNUC_UNUSED Saver *saver, G_GNUC_UNUSED Summary *summary) {
    EACH_TRACK(track, frame) {
        if (!track_is_buffer(track)) continue;
        if (track->is_judged || track->misuse || track->lineage.is_reported || track->lineage.is_managed ||
            is_new_in_pool(frame, track)) {
            if (!track->came_owned) frame_list(frame, track, HANDED_OVER, (Step){0});
            continue;
        }
        if (IS_DEBUG_BUILD) assert_accounted_for(frame, track);
        account_for(frame, track);
    }
}

// Some code releases the innermost field, and no field on the way to it is out of sight. A standard
// container's storage is part of the field that holds the container.
static bool is_in_owners_care(const FieldList *fields) {
    const Field *innermost = NULL;
    for (; fields; fields = fields->next) {
        if (fields->field->is_out_of_sight && !owners_any_release(fields->field)) return false;
        if (!field_is_storage(fields->field)) innermost = fields->field;
    }
    return owners_any_release(innermost) != NULL;
}

static bool is_reported(const FieldList *fields) {
    while (fields && !(fields->field->row && fields->field->row->is_reported)) fields = fields->next;
    return fields != NULL;
}

// C++ runs the destructor unasked, and the owner table has held it against the function that filled the
// field.
static bool is_in_class_care(const FieldList *fields) {
    const FieldList *each = fields;
    while (each && !owners_class_destructor_of(each->field)) each = each->next;
    return each && is_in_owners_care(fields);
}

static bool is_explained(const Function *function, const Site *site) {
    if ((site->is_callers_business && function->outcome->has_caller) || is_reported(site->fields))
        return true;
    // What a function leaves in a field when it throws, it leaves there when it returns too.
    if (function->ir->only_throws && (site->fields || site->global)) return true;
    if (site->is_left_in_place && reason_is_limit(site->entry.reason) && is_in_class_care(site->fields))
        return true;
    if (site->entry.reason == REASON_GLOBAL && site->global && site->global->is_released) return true;
    bool is_left_to_owner = site->entry.reason == REASON_GLOBAL ||
                            site->entry.reason == REASON_NO_DESTRUCTOR || site->is_owned_here;
    return is_left_to_owner && is_in_owners_care(site->fields);
}

static void on_program_end(const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        const Incident *open = incidents->pdata[i];
        if (open->kind == INCIDENT_OMITTED && open->owning_field->row)
            open->owning_field->row->is_reported = true;
    }
    EACH_FUNCTION(function, program) {
        for (Site *site = function->outcome ? function->outcome->sites : NULL; site; site = site->next) {
            if (site->entry.reason && is_explained(function, site)) site->entry.reason = REASON_NONE;
        }
    }
}

const Subscriber CHECK_NOT_FOLLOWED = {.on_summary = on_summary, .on_program_end = on_program_end};
