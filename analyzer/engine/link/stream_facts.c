// Scans the program for the calls that can race, and for the places that keep its streams and events.
#include "engine/link/stream_facts.h"

#include "model/queueing.h"

// The global or field that an address names, whole or by element; else NULL.
static const void *place_at(const Function *function, IrId address) {
    if (address == IR_NONE) return NULL;
    const IrExpr *expr = &function->ir->exprs[address];
    while (expr->kind == IR_ELEMENT || expr->kind == IR_DECAY) expr = &function->ir->exprs[expr->left];
    if (expr->kind == IR_FIELD) return function->unit->fields[expr->right];
    return expr->kind == IR_GLOBAL ? function->unit->symbols[expr->left] : NULL;
}

static Origin *find_origin(const StreamFacts *facts, const void *place) {
    Origin *origin = place ? facts->origins : NULL;
    while (origin && origin->place != place) origin = origin->next;
    return origin;
}

const Origin *stream_origin(const StreamFacts *facts, const void *place) {
    const Origin *origin = find_origin(facts, place);
    return origin && !origin->is_spoilt ? origin : NULL;
}

static const Queueing *queueing_of(const Function *function, const IrInstruction *call) {
    const Model *model = call_model(function, call);
    return model ? model->queueing : NULL;
}

static IrId argument_at(const Function *function, const IrInstruction *call, ModelPlace place) {
    int index = model_place_index(place, (int)call->argument_count);
    return index < 0 ? IR_NONE : function->ir->arguments[call->first_argument + (IrId)index].value;
}

static void note_creation(Arena *arena, StreamFacts *facts, const Function *function,
                          const IrInstruction *call) {
    const Queueing *creation = queueing_of(function, call);
    const void *place = place_at(function, argument_at(function, call, creation->subject));
    if (!place) return;
    IrId flags = argument_at(function, call, creation->other);
    StreamKind kind = STREAM_BLOCKING;
    if (flags != IR_NONE) {
        const IrExpr *value = &function->ir->exprs[flags];
        kind = value->kind == IR_CONSTANT ? stream_kind_of_flags(value->value) : STREAM_UNKNOWN;
    }
    Origin *origin = find_origin(facts, place);
    if (!origin)
        facts->origins = arena_copy(arena, &(Origin){place, kind, false, facts->origins}, sizeof(Origin));
    else if (origin->kind != kind)
        origin->kind = STREAM_UNKNOWN;
}

static void spoil(const StreamFacts *facts, const Function *function, IrId address) {
    Origin *origin = find_origin(facts, place_at(function, address));
    if (origin) origin->is_spoilt = true;
}

// A store of anything but null spoils a place, and so does passing its address on.
static void note_other_stores(const StreamFacts *facts, const Function *function, const IrInstruction *at) {
    if (at->kind == IR_ASSIGN) {
        const IrExpr *value = &function->ir->exprs[at->value];
        if (value->kind != IR_CONSTANT || value->value) spoil(facts, function, at->target);
        spoil(facts, function, at->value);
    }
    if (at->kind == IR_CALL) spoil(facts, function, at->target);
    const Queueing *queueing = queueing_of(function, at);
    if (at->kind < IR_CALL || at->kind == IR_END_LIFE || (queueing && queueing->kind == QUEUEING_CREATE))
        return;
    for (IrId i = 0; i < at->argument_count; i++)
        spoil(facts, function, function->ir->arguments[at->first_argument + i].value);
}

static bool acquires_reused(const Model *model) {
    for (uint32_t i = 0; i < model->effect_count; i++)
        if (model->effects[i].kind == EFFECT_ACQUIRE && model->effects[i].families[0]->is_reused) return true;
    return false;
}

// Returns whether the call is one that can race.
static bool note_call(const Program *program, StreamFacts *facts, const Function *function,
                      const IrInstruction *call) {
    const Model *model = call_model(function, call);
    if (!model) return false;
    QueueingKind kind = model->queueing ? model->queueing->kind : QUEUEING_NONE;
    facts->has_ordered_memory |= kind == QUEUEING_ALLOCATE || kind == QUEUEING_FREE || acquires_reused(model);
    if (kind == QUEUEING_CREATE) note_creation(program->arena, facts, function, call);
    return facts->has_ordered_memory || kind == QUEUEING_UNPIN || kind == QUEUEING_CALLBACK ||
           kind == QUEUEING_CREATE;
}

const StreamFacts *stream_facts_find(const Program *program) {
    StreamFacts *facts = ARENA_NEW(program->arena, StreamFacts);
    bool can_race = false;
    EACH_FUNCTION(function, program)
    EACH_INSTRUCTION(at, function) can_race |= note_call(program, facts, function, at);
    if (!can_race) return NULL;
    EACH_FUNCTION(function, program) EACH_INSTRUCTION(at, function) note_other_stores(facts, function, at);
    return facts;
}

static bool may_order(const Function *function, unsigned depth);

static bool call_may_order(const Function *function, const IrInstruction *call, unsigned depth) {
    const Model *model = call_model(function, call);
    if (model)
        return model->result != RESULT_PURE && (!model->queueing || model->queueing->kind != QUEUEING_NONE);
    const Symbol *callee = call_symbol(function, call);
    if (callee && callee->function) return !depth || may_order(callee->function, depth - 1);
    return !callee || !callee->never_waits;
}

static bool may_order(const Function *function, unsigned depth) {
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_LOST || (at->kind == IR_CALL && call_may_order(function, at, depth))) return true;
    }
    return false;
}

// A second struct or a second number among the parameters may be a stream, with a list of its own.
const Queueing *stream_facts_of_pool(const Function *function) {
    enum { MAX_HELPER_DEPTH = 3 };
    static const Queueing none = {.kind = QUEUEING_NONE};
    unsigned structs = 0, numbers = 0;
    for (uint32_t i = 0; i < function->ir->parameter_count; i++) {
        const IrVariable *parameter = &function->ir->variables[IR_FIRST_PARAMETER + i];
        structs += parameter->record != IR_NONE;
        numbers += parameter->shape == IR_INTEGER;
    }
    return structs > 1 || numbers > 1 || may_order(function, MAX_HELPER_DEPTH) ? NULL : &none;
}
