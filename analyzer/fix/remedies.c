// Turns the engine's verdict into spots in the text. Whether a release is safe is the engine's to say; what
// is added here is what other builds would make of it.
#include "engine/advice/places.h"
#include "fix/builds.h"
#include "fix/remedy.h"
#include "fix/unseen.h"
#include "rules/rules.h"

#include <string.h>

const char *obstacle_at(const Workshop *workshop, const char *subject, const char *problem, Location where) {
    const char *slash = strrchr(where.path, '/');
    return arena_printf(workshop->arena, "`%s` %s (%s:%u)", subject, problem, slash ? slash + 1 : where.path,
                        where.line);
}

static Remedy remedy_of(const Incident *incident) {
    const Verdict *verdict = &incident->verdict;
    const Buffer *buffer = incident->buffers;
    return (Remedy){.buffer = verdict->buffer,
                    .own_release = verdict->own_release,
                    .api_release = verdict->api_release,
                    .needs_address = verdict->needs_address,
                    .may_be_null = verdict->may_be_null,
                    .api_takes_null = buffer->family->is_memory,
                    .function = verdict->function,
                    .filled = step_location(verdict->step),
                    .acquired = buffer->acquired ? step_innermost(buffer->acquired) : NULL};
}

static void add_remedy(const Workshop *workshop, const Incident *incident, Remedy remedy, GArray *remedies) {
    const Function *function = remedy.function;
    IrId place = incident->verdict.place, variable = place_variable(function, place);
    bool is_at_exits = remedy.kind == SPOT_EXIT;
    remedy.spots =
        is_at_exits ? incident->exits : arena_copy(workshop->arena, &remedy.filled, sizeof remedy.filled);
    remedy.spot_count = is_at_exits ? incident->exit_count : 1;
    remedy.held = (Slot){.function = function, .variable = variable};
    if (variable == IR_NONE) slot_of_place(function, place, &remedy.held);
    remedy.is_integer = place_shape(function, place) == IR_INTEGER;
    g_array_append_val(remedies, remedy);
}

// If the call that refills the place fails, the old pointer must not stay behind. A trial shows whether that
// matters only for a local variable.
static void before_store(const Workshop *workshop, const Incident *incident, Remedy remedy,
                         GArray *remedies) {
    const Verdict *verdict = &incident->verdict;
    remedy.kind = SPOT_BEFORE;
    remedy.where_text = "before it is overwritten";
    bool may_stay = !is_same_place(verdict->function, verdict->place, verdict->step->instruction->target);
    if (!may_stay || place_variable(verdict->function, verdict->place) != IR_NONE)
        add_remedy(workshop, incident, remedy, remedies);
    remedy.clears = true;
    if (may_stay) add_remedy(workshop, incident, remedy, remedies);
}

static void in_destructor(const Workshop *workshop, const Incident *incident, Remedy remedy,
                          GArray *remedies) {
    const Destructor *destructor = &incident->destructor;
    remedy.field = remedy.held.field = destructor->field;
    remedy.where_text = arena_printf(workshop->arena, "in `%s`", destructor->name);
    remedy.is_integer = destructor->field->shape == IR_INTEGER;
    remedies_in_destructor(workshop, incident, remedy, remedies);
}

static void add_remedies(const Workshop *workshop, const Incident *incident, GArray *remedies) {
    Remedy remedy = remedy_of(incident);
    switch (incident->verdict.advice) {
    case ADVISE_RELEASER: break;
    case ADVISE_BEFORE_STORE: before_store(workshop, incident, remedy, remedies); break;
    case ADVISE_IN_DESTRUCTOR: in_destructor(workshop, incident, remedy, remedies); break;
    case ADVISE_AT_EXITS:
    case ADVISE_ITERATION_END:
        remedy.kind = incident->exit_count ? SPOT_EXIT : SPOT_BLOCK_END;
        remedy.where_text = incident->is_in_loop ? "at the end of the iteration" : "before leaving";
        add_remedy(workshop, incident, remedy, remedies);
        break;
    case ADVISE_INSTEAD:
        remedy.kind = SPOT_REPLACE;
        remedy.where_text = "instead";
        remedy.replaced = step_callee_name(incident->verdict.step);
        remedy.may_be_null = false;
        add_remedy(workshop, incident, remedy, remedies);
        break;
    }
}

// Removes the remedies that some build speaks against, and returns the last reason.
static const char *keep_right_in_every_build(const Workshop *workshop, const Incident *incident,
                                             GArray *remedies) {
    const char *last = NULL;
    for (guint i = remedies->len; i-- > 0;) {
        Remedy *remedy = &g_array_index(remedies, Remedy, i);
        const char *obstacle = builds_settle(workshop, incident, remedy)
                                   ? unseen_obstacle(workshop, incident, remedy)
                                   : "a file that acquires or holds it cannot be read as text";
        if (!obstacle) continue;
        g_array_remove_index(remedies, i);
        last = obstacle;
    }
    return last;
}

// The others are mended by more than a new release.
static bool is_fixable(const Incident *incident) {
    return incident && !incident->accumulated &&
           !(incident->kind == INCIDENT_LOST && (incident->moved || incident->cleared || incident->retained));
}

const char *remedies_for(const Workshop *workshop, const Finding *finding, GArray *remedies) {
    const Incident *incident = finding->incident;
    if (!is_fixable(incident)) return NULL;
    if (incident->verdict.obstacle.kind || !incident->verdict.buffer)
        return rules_obstacle(incident, workshop->arena);
    add_remedies(workshop, incident, remedies);
    return keep_right_in_every_build(workshop, incident, remedies);
}
