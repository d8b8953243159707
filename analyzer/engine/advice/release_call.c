// The project's own function is preferred to the library's, where it is known to do the same.
#include "engine/advice/release_call.h"

#include "engine/advice/places.h"
#include "engine/ownership/owners.h"
#include "engine/ownership/releasers.h"

#include <string.h>

// The function in "f(%)"; NULL if the call needs more than the buffer.
static const char *api_release(Arena *arena, const Family *family) {
    if (!g_str_has_suffix(family->release, "(%)") || family->release[0] == '%') return NULL;
    return arena_printf(arena, "%.*s", (int)(strlen(family->release) - strlen("(%)")), family->release);
}

static bool is_method(const Function *function) {
    return function->ir->parameter_count &&
           g_str_equal(function->ir->variables[IR_FIRST_PARAMETER].name, "this");
}

// A static function exists only in its own file, and there only after its definition.
static bool is_visible(const Function *callee, const Function *caller) {
    if (!caller || !callee->unit->ir->symbols[callee->ir->symbol].is_internal) return true;
    if (function_list_has(caller->callees, callee)) return true;
    for (IrId i = 0; i < caller->unit->ir->function_count; i++) {
        const IrFunction *own = &caller->unit->ir->functions[i];
        Location here = ir_location(caller->unit->ir, own->span);
        Location there = ir_location(callee->unit->ir, callee->ir->span);
        if (here.line == there.line && g_str_equal(here.path, there.path))
            return own->span.file != caller->ir->span.file || own->span.line < caller->ir->span.line;
    }
    return false;
}

static bool is_callable(const Function *callee, const Function *caller) {
    return callee && callee->ir->parameter_count == 1 && !is_method(callee) && is_visible(callee, caller);
}

static bool takes(const Function *destructor, const Record *record) {
    IrId own = destructor->ir->variables[IR_FIRST_PARAMETER].record;
    return own != IR_NONE && destructor->unit->records[own] == record;
}

// A struct that is a variable must not go to a destructor that frees the struct itself.
static void choose_for_object(const Incident *incident, const Function *destructor, Verdict *verdict) {
    const Record *record = incident->owner ? incident->owner : incident->destructor.field->record;
    if (!is_callable(destructor, verdict->function) || !takes(destructor, record)) return;
    const IrVariable *parameter = &destructor->ir->variables[IR_FIRST_PARAMETER];
    bool is_struct = incident->owner && incident->is_owner_by_value;
    if (verdict->place != IR_NONE) is_struct = place_shape(verdict->function, verdict->place) == IR_AGGREGATE;
    bool takes_pointer = parameter->shape == IR_POINTER && !parameter->is_reference;
    if (is_struct ? owners_frees_struct(destructor, record) : !takes_pointer) return;
    verdict->own_release = destructor->name;
    verdict->needs_address = is_struct && takes_pointer;
}

static bool leads_to_reals(const Incident *incident, const Verdict *verdict) {
    if (verdict->advice == ADVISE_IN_DESTRUCTOR) return incident->destructor.field->leads_to_reals;
    if (verdict->place == IR_NONE) return true;
    const IrExpr *expr = expr_at(verdict->function, verdict->place);
    if (expr->kind == IR_VARIABLE) return verdict->function->ir->variables[expr->left].leads_to_reals;
    return expr->kind == IR_FIELD && verdict->function->unit->fields[expr->right]->leads_to_reals;
}

static void choose_for_buffer(const Incident *incident, const Function *wrapper, Verdict *verdict) {
    if (!is_callable(wrapper, verdict->function) || !releaser_suits(wrapper, incident->buffers->family))
        return;
    verdict->own_release = wrapper->name;
    verdict->needs_cast =
        wrapper->ir->variables[IR_FIRST_PARAMETER].leads_to_reals && !leads_to_reals(incident, verdict);
}

static bool is_given_parameter(const Step *call, const char *name) {
    const Function *function = call->function;
    for (IrId i = 0; i < call->instruction->argument_count; i++) {
        IrId place = loaded_place(function, argument_at(function, call->instruction, i));
        const IrExpr *expr = place == IR_NONE ? NULL : expr_at(function, place);
        if (expr && expr->kind == IR_VARIABLE && expr->left <= function->ir->parameter_count &&
            g_str_equal(function->ir->variables[expr->left].name, name))
            return true;
    }
    return false;
}

// Each further argument, as `state` in "f(state, %)", is a parameter that the acquisition was given
// too.
static bool has_arguments(const Buffer *buffer, const Function *function) {
    const char *release = buffer->family->release, *open = strchr(release, '(');
    if (release[0] == '%') return true;
    if (!open || strpbrk(release, "->.") || !buffer->acquired || buffer->acquired->function != function ||
        buffer->acquired->inner)
        return false;
    g_auto(GStrv) names = g_strsplit_set(open + 1, ", )", -1);
    for (char **name = names; *name; name++)
        if (**name && !g_str_equal(*name, "%") && !is_given_parameter(buffer->acquired, *name)) return false;
    return true;
}

// Never a release of what the object holds, which other references may still need.
static void choose_for_reference(const Incident *incident, Verdict *verdict) {
    const Record *type = incident->buffers->type;
    if (verdict->advice == ADVISE_IN_DESTRUCTOR) type = incident->destructor.field->record;
    if (verdict->place != IR_NONE && place_record(verdict->function, verdict->place))
        type = place_record(verdict->function, verdict->place);
    const Function *releaser = type && type->owner ? type->owner->releaser : NULL;
    if (is_callable(releaser, verdict->function))
        verdict->own_release = releaser->name;
    else
        verdict->obstacle.kind = OBSTACLE_NO_DROP;
}

static void choose_for_contents(const Incident *incident, Verdict *verdict) {
    const Record *owner = incident->owning_field ? incident->owning_field->owner : NULL;
    const Function *destructor = owner && owner->owner ? owner->owner->destructor : NULL;
    if (destructor && verdict->advice == ADVISE_RELEASER)
        verdict->own_release = destructor->name;
    else
        verdict->obstacle.kind = OBSTACLE_NO_RELEASER;
}

void release_call_choose(Arena *arena, const Incident *incident, Verdict *verdict) {
    const Function *neighbours =
        verdict->advice == ADVISE_IN_DESTRUCTOR ? incident->destructor.releaser : NULL;
    if (incident->is_owner || incident->is_sub_object) {
        choose_for_object(incident, incident->is_sub_object ? neighbours : releaser_for(incident), verdict);
        if (!verdict->own_release) verdict->obstacle.kind = OBSTACLE_NO_RELEASER;
        return;
    }
    const Family *family = incident->buffers->family;
    if (family->is_inferred && !family->is_memory) {
        (family->is_counted ? choose_for_reference : choose_for_contents)(incident, verdict);
        return;
    }
    choose_for_buffer(incident, neighbours, verdict);
    if (!verdict->own_release) choose_for_buffer(incident, releaser_for(incident), verdict);
    verdict->api_release = api_release(arena, incident->buffers->family);
    if (verdict->api_release || (verdict->own_release && !verdict->needs_cast) ||
        verdict->advice == ADVISE_RELEASER)
        return;
    verdict->own_release = NULL;
    verdict->has_arguments = has_arguments(incident->buffers, verdict->function);
    if (!verdict->has_arguments) verdict->obstacle.kind = OBSTACLE_NEEDS_ARGUMENTS;
}
