// Decides what each kind of incident needs, and refuses where a release could meet an unset or a shared
// pointer. Analysing the result would not show those: it only reports what it is sure of.
#include "fix/builds.h"
#include "fix/captures.h"
#include "fix/origins.h"
#include "fix/places.h"
#include "fix/remedy.h"
#include "fix/sharing.h"
#include "fix/unseen.h"

#include <string.h>

#define NOT_PLAIN "the buffer has no plain name there"

// A buffer in the place that would be passed to the release.
typedef struct {
    const Function *function;
    IrId place;
    Slot slot;
    const char *text;
} Held;

// Where a path would meet the new release.
typedef struct {
    const Held *held;
    const IrInstruction *before;
    unsigned passes; // how often `before` is passed first
    const Location *exits;
    size_t exit_count;
} Target;

const char *obstacle_at(const Workshop *workshop, const char *subject, const char *problem, Location where) {
    const char *slash = strrchr(where.path, '/');
    return arena_printf(workshop->arena, "`%s` %s (%s:%u)", subject, problem, slash ? slash + 1 : where.path,
                        where.line);
}

// The function in "cudaFree(%)"; NULL if the call needs more than the buffer.
static const char *api_release(Arena *arena, const Family *family) {
    if (!family || !g_str_has_suffix(family->release, "(%)")) return NULL;
    return arena_printf(arena, "%.*s", (int)(strlen(family->release) - strlen("(%)")), family->release);
}

static Remedy remedy_with_release(const Workshop *workshop, const Incident *incident) {
    const Buffer *buffer = incident->buffers;
    bool is_whole = incident->is_owner || incident->is_sub_object;
    return (Remedy){.own_release =
                        incident->releaser && !strchr(incident->releaser, '~') ? incident->releaser : NULL,
                    .api_release = is_whole ? NULL : api_release(workshop->arena, buffer->family),
                    .needs_address = incident->needs_address,
                    .api_takes_null = buffer->family && buffer->family->is_memory,
                    .acquired = buffer->acquired ? step_innermost(buffer->acquired) : NULL};
}

static void add_remedy(const Workshop *workshop, GArray *remedies, Remedy remedy, const Held *held,
                       const Location *spots, size_t count) {
    remedy.spots = arena_copy(workshop->arena, spots, count * sizeof *spots);
    remedy.spot_count = count;
    remedy.buffer = held->text;
    remedy.function = held->function;
    IrId variable = place_variable(held->function, held->place);
    remedy.held = variable == IR_NONE ? held->slot : (Slot){.function = held->function, .variable = variable};
    remedy.is_integer = place_shape(held->function, held->place) == IR_INTEGER;
    g_array_append_val(remedies, remedy);
}

// ---- Finding the place

static bool hold(const Workshop *workshop, const Function *function, IrId place, Held *held) {
    if (place == IR_NONE) return false;
    *held = (Held){function, place, {0}, place_text(workshop->arena, function, place)};
    return held->text && slot_of_place(function, place, &held->slot);
}

// The place that an instruction stores into: its target, or one whose address it is given. With a name, only
// a place that is spelt so.
static bool hold_stored(const Workshop *workshop, const Function *function, const IrInstruction *at,
                        const char *name, Held *held) {
    for (IrId i = 0; at->kind <= IR_CALL && i <= at->argument_count; i++) {
        IrId place = i < at->argument_count ? argument_at(function, at, i) : at->target;
        if (!hold(workshop, function, place, held)) continue;
        if (name ? g_str_equal(held->text, name)
                 : held->slot.field && place_shape(function, place) != IR_AGGREGATE &&
                       store_by(&held->slot, function, at) != STORE_NONE)
            return true;
    }
    return false;
}

// A result may pass through a temporary, and an owner is made before its buffers are.
static bool hold_named(const Workshop *workshop, const Step *acquired, const char *name, Held *held) {
    const IrFunction *ir = acquired->function->ir;
    for (const IrInstruction *at = acquired->instruction; at < ir->instructions + ir->instruction_count; at++)
        if (hold_stored(workshop, acquired->function, at, name, held)) return true;
    return false;
}

// ---- Whether it is safe to release

static bool is_exit(const Target *target, const Function *function, IrSpan span) {
    for (size_t i = 0; i < target->exit_count; i++)
        if (target->exits[i].line == span.line && target->exits[i].column == span.column &&
            g_str_equal(target->exits[i].path, ir_location(function->unit->ir, span).path))
            return true;
    return false;
}

static bool is_target_return(const Function *function, const IrBlock *block, void *context) {
    return is_exit(context, function, block->span);
}

static PathStep step_to_next_store(const Function *function, const IrInstruction *at, void *context) {
    Target *target = context;
    if (at == target->before && target->passes-- == 0) return PATH_ARRIVES;
    // A loop's counter ends at the same brace as its body's variables, but on the way out.
    if (at->kind == IR_END_LIFE && at->target == place_variable(function, target->held->place) &&
        is_exit(target, function, at->span))
        return PATH_ARRIVES;
    return step_for_store(&target->held->slot, function, at);
}

// Code that passes the buffer to a call already takes it to be set.
static PathStep step_while_unset(const Function *function, const IrInstruction *at, void *context) {
    const Held *held = ((const Target *)context)->held;
    PathStep step = step_to_next_store(function, at, context);
    if (step != PATH_GOES_ON || at->kind == IR_END_LIFE) return step;
    for (IrId i = 0; i < at->argument_count; i++) {
        IrId argument = argument_at(function, at, i);
        if (is_load_of(function, argument, held->place) || is_same_place(function, argument, held->place))
            return PATH_ENDS;
    }
    IrId variable =
        at->kind <= IR_CALL && at->target != IR_NONE ? place_variable(function, at->target) : IR_NONE;
    bool sets_struct = variable != IR_NONE && variable == place_variable(function, held->place) &&
                       expr_at(function, at->target)->kind == IR_VARIABLE;
    return sets_struct ? PATH_ENDS : PATH_GOES_ON;
}

static bool may_be_unset(Target target) {
    const IrInstruction *first = target.passes ? target.before : NULL;
    return path_exists(target.held->function, first,
                       &(PathQuery){step_while_unset, is_target_return, &target});
}

// With `of_release`, finds a release instead. Where the analysis saw none, one that is there is on a path
// that this build's constants rule out.
static Location find_handover(const Target *target, bool of_release) {
    const Function *function = target->held->function;
    EACH_INSTRUCTION(at, function) {
        Target copy = *target;
        copy.passes = 0;
        const Slot *slot = &target->held->slot;
        if ((of_release ? releases_slot(slot, function, at) : hands_on(slot, function, at)) &&
            path_exists(function, at, &(PathQuery){step_to_next_store, is_target_return, &copy}))
            return ir_location(function->unit->ir, at->span);
    }
    return (Location){0};
}

static const char *sharing_obstacle(const Workshop *workshop, const Slot *slot, const char *text) {
    Location shared = find_sharing(workshop->program, slot);
    return shared.line ? obstacle_at(workshop, text, "may be shared, or not newly acquired", shared) : NULL;
}

static const char *field_obstacle(const Workshop *workshop, const Field *field, const Function *reader,
                                  const IrInstruction *before) {
    const char *obstacle = sharing_obstacle(workshop, &(Slot){.field = field}, field->name);
    if (obstacle || !field->owner) return obstacle;
    Location unset = find_unset_origin(workshop->program, field, reader, before);
    return unset.line
               ? obstacle_at(workshop, field->name, "may be unset in a struct that is not zeroed", unset)
               : NULL;
}

static const char *obstacle_to(const Workshop *workshop, const Incident *incident, Target target) {
    const Held *held = target.held;
    bool is_local = place_variable(held->function, held->place) != IR_NONE;
    const char *obstacle = held->slot.field && !is_local
                               ? field_obstacle(workshop, held->slot.field, held->function, target.before)
                               : sharing_obstacle(workshop, &held->slot, held->text);
    if (obstacle) return obstacle;
    if (is_local && may_be_unset(target))
        return arena_printf(workshop->arena, "`%s` may be unset there on other paths", held->text);
    Location handed = incident->is_kept_elsewhere ? find_handover(&target, false) : (Location){0};
    if (handed.line) return obstacle_at(workshop, held->text, "is handed on by other paths", handed);
    Location released = incident->is_kept_elsewhere ? (Location){0} : find_handover(&target, true);
    return released.line
               ? obstacle_at(workshop, held->text, "has a release already, under another condition", released)
               : NULL;
}

// A destructor expects what a constructor makes, not what this function put together or gave up on half-way.
static bool is_complete_owner(const Step *acquired, const Held *held) {
    const IrInstruction *call = acquired->instruction;
    return acquired->inner && (call->target == IR_NONE || record_at(held->function, call->target));
}

static bool may_be_null(const Held *held) {
    if (place_shape(held->function, held->place) == IR_AGGREGATE) return false;
    if (!held->slot.function) return true;
    EACH_INSTRUCTION(at, held->function) {
        if (store_by(&held->slot, held->function, at) == STORE_NULL) return true;
    }
    return false;
}

// ---- Each kind of incident

static const char *before_store(const Workshop *workshop, const Incident *incident, GArray *remedies) {
    Held held;
    const Step *store = incident->overwritten, *inner = store;
    bool is_found = hold_stored(workshop, store->function, store->instruction, incident->name, &held);
    for (; !is_found && !incident->is_owner && inner; inner = inner->inner)
        is_found = hold_stored(workshop, (store = inner)->function, inner->instruction, NULL, &held);
    if (!is_found) return NOT_PLAIN;
    const char *obstacle = obstacle_to(workshop, incident, (Target){&held, .before = store->instruction});
    if (obstacle) return obstacle;
    Remedy remedy = remedy_with_release(workshop, incident);
    remedy.kind = SPOT_BEFORE;
    remedy.where_text = "before it is overwritten";
    remedy.filled = step_location(store);
    remedy.may_be_null = may_be_null(&held);
    // If the call that refills it fails, the old pointer must not stay behind. A trial shows whether that
    // matters only for a local variable.
    bool may_stay = !slot_is_at(&held.slot, held.function, store->instruction->target);
    if (!may_stay || place_variable(held.function, held.place) != IR_NONE)
        add_remedy(workshop, remedies, remedy, &held, &remedy.filled, 1);
    remedy.clears = true;
    if (may_stay) add_remedy(workshop, remedies, remedy, &held, &remedy.filled, 1);
    return NULL;
}

static const char *at_exits(const Workshop *workshop, const Incident *incident, GArray *remedies) {
    const Step *acquired = incident->buffers->acquired;
    Held held;
    if (!hold_named(workshop, acquired, incident->name, &held) ||
        place_variable(held.function, held.place) == IR_NONE)
        return NOT_PLAIN;
    if (incident->is_owner && !is_complete_owner(acquired, &held))
        return arena_printf(workshop->arena, "`%s` may be only half built", held.text);
    Target target = {&held, .exits = incident->exits, .exit_count = incident->exit_count};
    if (!incident->exit_count) target = (Target){&held, .before = acquired->instruction, .passes = 1};
    const char *obstacle = obstacle_to(workshop, incident, target);
    if (obstacle) return obstacle;
    Remedy remedy = remedy_with_release(workshop, incident);
    remedy.kind = incident->exit_count ? SPOT_EXIT : SPOT_BLOCK_END;
    remedy.where_text = incident->is_in_loop ? "at the end of the iteration" : "before leaving";
    remedy.filled = step_location(acquired);
    remedy.may_be_null = may_be_null(&held);
    add_remedy(workshop, remedies, remedy, &held, incident->exit_count ? incident->exits : &remedy.filled,
               MAX(incident->exit_count, 1));
    return NULL;
}

static const char *for_loss(const Workshop *workshop, const Incident *incident, GArray *remedies) {
    if (incident->moved || incident->cleared || incident->accumulated || incident->retained ||
        !incident->buffers->acquired)
        return NULL;
    if (incident->buffer_count > 1 && !incident->is_owner) return "several buffers are lost together";
    if (incident->is_owner && !incident->releaser)
        return arena_printf(workshop->arena, "no function releases all that `%s` holds", incident->name);
    bool is_at_exits = incident->is_in_loop || (incident->exit_count && !incident->overwritten);
    const char *first = is_at_exits ? at_exits(workshop, incident, remedies) : NULL;
    const char *second = incident->overwritten ? before_store(workshop, incident, remedies) : NULL;
    return second ? second : first;
}

static const char *for_omission(const Workshop *workshop, const Incident *incident, GArray *remedies) {
    const Destructor *destructor = &incident->destructor;
    if (incident->accumulated || !destructor->field) return NULL;
    if (incident->released)
        return obstacle_at(workshop, destructor->field->name,
                           "has a release already, under another condition",
                           step_location(incident->released));
    if (destructor->field->shape == IR_AGGREGATE) return "the field is an array or a struct";
    const char *obstacle = field_obstacle(workshop, destructor->field, destructor->function, NULL);
    if (obstacle) return obstacle;
    Location stale = find_stale_release(workshop->program, destructor->field);
    if (stale.line) return obstacle_at(workshop, destructor->field->name, "may be released already", stale);
    Remedy remedy = remedy_with_release(workshop, incident);
    if (destructor->releaser || incident->is_sub_object) remedy.own_release = destructor->releaser;
    remedy.needs_address = false;
    remedy.function = destructor->function;
    remedy.field = remedy.held.field = destructor->field;
    remedy.where_text = arena_printf(workshop->arena, "in `%s`", destructor->name);
    remedy.filled = step_location(incident->stored);
    remedy.may_be_null = true;
    remedy.is_integer = destructor->field->shape == IR_INTEGER;
    remedies_in_destructor(workshop, incident, remedy, remedies);
    return NULL;
}

static const char *for_wrong_release(const Workshop *workshop, const Incident *incident, GArray *remedies) {
    if (incident->wrong == WRONG_INTERIOR) return NULL;
    // The call to change is the first that is given the buffer itself, not a struct that holds it.
    const char *obstacle = "the call is not a plain release of a named buffer";
    for (const Step *step = incident->at; step; step = step->inner) {
        const IrInstruction *call = step->instruction;
        if (call->kind != IR_CALL || call->argument_count != 1 || !step_callee_name(step)) continue;
        IrId argument = argument_at(step->function, call, 0);
        IrId place = incident->wrong == WRONG_ADDRESS ? argument : loaded_place(step->function, argument);
        Held held;
        if (!hold(workshop, step->function, place, &held) || record_at(step->function, place)) continue;
        if (incident->wrong == WRONG_FAMILY && (obstacle = sharing_obstacle(workshop, &held.slot, held.text)))
            return obstacle;
        Remedy remedy = remedy_with_release(workshop, incident);
        remedy.kind = SPOT_REPLACE;
        remedy.where_text = "instead";
        remedy.replaced = step_callee_name(step);
        remedy.filled = step_location(step);
        add_remedy(workshop, remedies, remedy, &held, &remedy.filled, 1);
        return NULL;
    }
    return obstacle;
}

static const char *for_kind(const Workshop *workshop, const Incident *incident, GArray *remedies) {
    switch (incident->kind) {
    case INCIDENT_LOST: return for_loss(workshop, incident, remedies);
    case INCIDENT_OMITTED: return for_omission(workshop, incident, remedies);
    case INCIDENT_WRONG_RELEASE: return for_wrong_release(workshop, incident, remedies);
    default: return NULL;
    }
}

// ---- What any release must meet

const char *obstacle_of_use(const Workshop *workshop, const char *subject, const Step *use) {
    const char *callee = step_callee_name(use);
    const char *problem = callee ? arena_printf(workshop->arena, "may still be in use after `%s`", callee)
                                 : "may still be in use elsewhere";
    return obstacle_at(workshop, subject, problem, step_location(use));
}

// `function` is where the release would go.
static const char *obstacle_to_any(const Workshop *workshop, const Incident *incident,
                                   const Function *function) {
    bool is_whole = incident->is_owner || incident->is_sub_object;
    Location borrowed = is_whole ? find_borrowed_part(incident->buffers->acquired) : (Location){0};
    if (borrowed.line)
        return obstacle_at(workshop, incident->name, "may borrow a buffer that its destructor releases",
                           borrowed);
    if (incident->lasting_use)
        return obstacle_of_use(workshop, incident->name, step_innermost(incident->lasting_use));
    Location capture = find_enclosing_capture(workshop->program, function);
    return capture.line
               ? obstacle_at(workshop, incident->name, "may be used while a graph is captured", capture)
               : NULL;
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

const char *remedies_for(const Workshop *workshop, const Finding *finding, GArray *remedies) {
    const Incident *incident = finding->incident;
    if (!incident || !incident->buffer_count || !incident->name) return NULL;
    const char *obstacle = for_kind(workshop, incident, remedies);
    if (!remedies->len) return obstacle;
    obstacle = obstacle_to_any(workshop, incident, g_array_index(remedies, Remedy, 0).function);
    if (!obstacle) return keep_right_in_every_build(workshop, incident, remedies);
    g_array_set_size(remedies, 0);
    return obstacle;
}
