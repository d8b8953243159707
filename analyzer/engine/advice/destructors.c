// The field is spelt as the destructor spells its neighbours, since that is known to compile there.
#include "engine/advice/destructors.h"

#include "engine/advice/places.h"

// In a type that nests, `l.inner` is another object than the one being destroyed.
static bool is_nested(const Function *function, IrId base, const Record *record) {
    const IrExpr *expr = expr_at(function, base);
    for (; expr->kind >= IR_FIELD && expr->kind <= IR_LOAD; expr = expr_at(function, expr->left))
        if (expr->kind == IR_FIELD && function->unit->fields[expr->right]->owner == record) return true;
    return false;
}

IrId destructor_struct_in(const FieldRelease *release, const Field *field) {
    const Function *function = release->function;
    const IrInstruction *call = release->step->instruction;
    if (release->field->owner != field->owner || call->kind != IR_CALL || call->is_implicit) return IR_NONE;
    for (IrId i = 0; i < call->argument_count; i++) {
        IrId argument = argument_at(function, call, i), place = loaded_place(function, argument);
        const IrExpr *expr = expr_at(function, place == IR_NONE ? argument : place);
        if (expr->kind == IR_FIELD && function->unit->fields[expr->right] == release->field)
            return is_nested(function, expr->left, field->owner) ? IR_NONE : expr->left;
    }
    return IR_NONE;
}

const IrInstruction *destructor_release_of_struct(const Function *destructor, const Record *record) {
    EACH_INSTRUCTION(at, destructor) {
        if (at->kind != IR_CALL || at->argument_count != 1 || at->is_implicit) continue;
        IrId argument = argument_at(destructor, at, 0);
        if (call_may_release(destructor, at) && place_record(destructor, argument) == record &&
            !is_nested(destructor, argument, record))
            return at;
    }
    return NULL;
}

static const char *spell_field(Arena *arena, const Function *function, const Field *field) {
    const char *text = NULL;
    for (const FieldRelease *release = function->outcome->releases; release && !text;
         release = release->next) {
        IrId base = destructor_struct_in(release, field);
        if (base != IR_NONE) text = member_text(arena, function, base, field->name);
    }
    const IrInstruction *whole = text ? NULL : destructor_release_of_struct(function, field->owner);
    if (whole) text = member_text(arena, function, argument_at(function, whole, 0), field->name);
    return !text && function_is_method_of(function, field->owner) ? field->name : text;
}

// It leaves the struct's memory alone and does work besides, as a backward pass or a resize does.
static bool may_be_step(const Function *function) {
    if (function->ir->role == IR_DESTRUCTOR || function->outcome->freed) return false;
    if (function_symbol(function)->is_step || function->outcome->fills) return true;
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_LAUNCH) return true;
    }
    return false;
}

static ObstacleKind obstacle_in(const Incident *incident) {
    const Function *function = incident->destructor.function;
    const Field *field = incident->destructor.field;
    if (!function->outcome || !function->outcome->is_destructor || may_be_step(function))
        return OBSTACLE_NO_DESTRUCTOR;
    if (function_is_implicit(function)) return OBSTACLE_NO_BODY;
    if (field->shape == IR_AGGREGATE || g_str_has_suffix(incident->name, "]")) return OBSTACLE_SEVERAL;
    // The IR has no access specifiers, so a field that only its class's own methods name is taken to be
    // private.
    return function_is_method_of(function, field->owner) || field->is_named_outside ? OBSTACLE_NONE
                                                                                    : OBSTACLE_PRIVATE;
}

Verdict destructor_propose(const Program *program, const Incident *incident) {
    const Destructor *destructor = &incident->destructor;
    Verdict verdict = {.obstacle.kind = obstacle_in(incident),
                       .advice = ADVISE_IN_DESTRUCTOR,
                       .function = destructor->function,
                       .step = incident->stored,
                       .place = IR_NONE,
                       .may_be_null = true};
    if (incident->released)
        verdict.obstacle = obstacle_at_step(OBSTACLE_RELEASED_OTHERWISE, incident->released);
    if (verdict.obstacle.kind) return verdict;
    verdict.buffer = spell_field(program->arena, destructor->function, destructor->field);
    if (!verdict.buffer) verdict.obstacle.kind = OBSTACLE_NO_NAME;
    return verdict;
}
