// Finds, for each kind of incident, the spot for the release and the place that it would be given.
#include "engine/advice/proposals.h"

#include "engine/advice/destructors.h"
#include "engine/advice/places.h"
#include "engine/advice/release_call.h"

static Verdict refusal(ObstacleKind kind) { return (Verdict){.obstacle.kind = kind, .place = IR_NONE}; }

static bool name_place(Arena *arena, const Function *function, IrId place, Verdict *verdict) {
    if (place == IR_NONE) return false;
    IrExprKind kind = expr_at(function, place)->kind;
    verdict->function = function;
    verdict->place = place;
    verdict->buffer = place_text(arena, function, place);
    return verdict->buffer && (kind == IR_VARIABLE || kind == IR_GLOBAL || kind == IR_FIELD);
}

// The place that an instruction stores into: its target, or one whose address it is given. It is spelt as
// `name`; or with no name, it is `field`.
static bool name_stored(Arena *arena, Step store, const char *name, const Field *field, Verdict *verdict) {
    const IrInstruction *at = store.instruction;
    for (IrId i = 0; at->kind <= IR_CALL && i <= at->argument_count; i++) {
        IrId place = i < at->argument_count ? argument_at(store.function, at, i) : at->target;
        if (name_place(arena, store.function, place, verdict) &&
            (name ? g_str_equal(verdict->buffer, name)
                  : field && place_field(store.function, place) == field))
            return true;
    }
    return false;
}

static Verdict before_store(Arena *arena, const Incident *incident) {
    Verdict verdict = {.advice = ADVISE_BEFORE_STORE, .step = incident->overwritten};
    if (name_stored(arena, *verdict.step, incident->name, NULL, &verdict)) return verdict;
    for (; verdict.step && !incident->is_owner; verdict.step = verdict.step->inner)
        if (name_stored(arena, *verdict.step, NULL, incident->owning_field, &verdict)) return verdict;
    return refusal(OBSTACLE_NO_NAME);
}

// A destructor expects what a constructor makes, not what this function put together or gave up on half-way.
static bool is_complete_owner(const Step *acquired) {
    IrId target = acquired->instruction->target;
    return acquired->inner && (target == IR_NONE || place_record(acquired->function, target));
}

// A result may pass through a temporary, and an owner is made before its buffers are.
static Verdict at_exits(Arena *arena, const Incident *incident) {
    const Step *acquired = incident->buffers->acquired;
    const IrFunction *ir = acquired->function->ir;
    Verdict verdict = {.advice = incident->exit_count ? ADVISE_AT_EXITS : ADVISE_ITERATION_END,
                       .step = acquired};
    if (ir->has_unwinding) return refusal(OBSTACLE_EXCEPTION);
    if (incident->is_owner && !is_complete_owner(acquired)) return refusal(OBSTACLE_HALF_BUILT);
    for (Step at = *acquired; at.instruction < ir->instructions + ir->instruction_count; at.instruction++)
        if (name_stored(arena, at, incident->name, NULL, &verdict))
            return place_variable(at.function, verdict.place) == IR_NONE ? refusal(OBSTACLE_NO_NAME)
                                                                         : verdict;
    return refusal(OBSTACLE_NO_NAME);
}

// The call to change is the first that is given the buffer itself, not a struct that holds it.
static Verdict instead(Arena *arena, const Incident *incident) {
    Verdict verdict = {.advice = ADVISE_INSTEAD};
    for (verdict.step = incident->at; verdict.step; verdict.step = verdict.step->inner) {
        const Function *function = verdict.step->function;
        const IrInstruction *call = verdict.step->instruction;
        if (call->kind != IR_CALL || call->argument_count != 1 || !step_callee_name(verdict.step)) continue;
        IrId argument = argument_at(function, call, 0);
        IrId place = incident->wrong == WRONG_ADDRESS ? argument : loaded_place(function, argument);
        if (name_place(arena, function, place, &verdict) && !place_record(function, place)) return verdict;
    }
    return refusal(OBSTACLE_NO_NAME);
}

static unsigned for_loss(Arena *arena, const Incident *incident, Verdict *proposals) {
    unsigned count = 0;
    if (incident->buffer_count > 1 && !incident->is_owner) {
        proposals[count++] = refusal(OBSTACLE_SEVERAL);
    } else if (incident->released) {
        proposals[count] = refusal(OBSTACLE_RELEASED_OTHERWISE);
        proposals[count++].obstacle = obstacle_at_step(OBSTACLE_RELEASED_OTHERWISE, incident->released);
    } else {
        if (!incident->moved && (incident->is_in_loop || (incident->exit_count && !incident->overwritten)))
            proposals[count++] = at_exits(arena, incident);
        if (incident->overwritten) proposals[count++] = before_store(arena, incident);
        if (!count) proposals[count++] = refusal(OBSTACLE_NO_NAME);
    }
    return count;
}

static unsigned for_kind(const Program *program, const Incident *incident, Verdict *proposals) {
    bool is_loss = incident->kind == INCIDENT_LOST;
    if (incident->accumulated || incident->kind == INCIDENT_KEPT || incident->kind == INCIDENT_LEFT ||
        (is_loss && incident->cleared))
        *proposals = (Verdict){.advice = ADVISE_RELEASER, .place = IR_NONE};
    else if (incident->kind == INCIDENT_OMITTED)
        *proposals = destructor_propose(program, incident);
    else if (incident->kind == INCIDENT_WRONG_RELEASE && incident->wrong != WRONG_INTERIOR)
        *proposals = instead(program->arena, incident);
    else
        return is_loss && !incident->is_move_result ? for_loss(program->arena, incident, proposals) : 0;
    return 1;
}

unsigned proposals_for(const Program *program, const Incident *incident, Verdict proposals[MAX_PROPOSALS]) {
    if (!incident->buffer_count || !incident->buffers->family || !incident->name || incident->member_fault)
        return 0;
    unsigned count = for_kind(program, incident, proposals);
    for (Verdict *verdict = proposals; verdict < proposals + count; verdict++)
        if (!verdict->obstacle.kind) release_call_choose(program->arena, incident, verdict);
    return count;
}
