// A pool is two functions that meet at one list, array or container. The first is given a size, may acquire a
// buffer, and gives out a pointer. The second is given such a pointer, and does one of three things with it:
// marks its entry as the first function does, puts it where only the first takes it from, or releases it.
#include "engine/link/pools.h"

#include "engine/link/containers.h"
#include "engine/link/pointer_flow.h"
#include "engine/link/stream_facts.h"

enum { MAX_WRAPPERS = 3, MAX_INSTRUCTIONS = 400 };

typedef struct {
    PointerFlow flow;
    const Family *source;
    ModelPlace place;   // where it gives the block
    int size;           // among its arguments
    bool is_stored_new; // it puts a new block in the collection
} Taker;

static const IrExpr *expr_at(const Function *function, IrId id) { return &function->ir->exprs[id]; }

static const IrVariable *parameter_at(const Function *function, int index) {
    return &function->ir->variables[IR_FIRST_PARAMETER + index];
}

static bool is_plain_pointer(const IrVariable *variable) {
    return variable->record == IR_NONE && variable->shape == IR_POINTER;
}

static const Effect *buffer_effect(const Model *model, EffectKind kind) {
    for (uint32_t i = 0; model && i < model->effect_count; i++) {
        const Effect *effect = &model->effects[i];
        if (effect->kind == kind && !effect->families[0]->is_quiet && effect->families[0]->is_memory &&
            !effect->families[0]->is_inferred)
            return effect;
    }
    return NULL;
}

// Directly, or through wrappers.
static const Effect *effect_of_call(const Function *function, const IrInstruction *call, EffectKind kind,
                                    unsigned depth) {
    const Model *model = call_model(function, call);
    const Symbol *symbol = call_symbol(function, call);
    const Function *callee = symbol && !model && depth < MAX_WRAPPERS ? symbol->function : NULL;
    if (!callee || callee->ir->instruction_count > MAX_INSTRUCTIONS) return buffer_effect(model, kind);
    EACH_INSTRUCTION(inner, callee) {
        const Effect *effect = inner->kind == IR_CALL ? effect_of_call(callee, inner, kind, depth + 1) : NULL;
        if (effect) return effect;
    }
    return NULL;
}

static bool has_effect(const Function *function, EffectKind kind) {
    EACH_INSTRUCTION(call, function) {
        if (call->kind == IR_CALL && effect_of_call(function, call, kind, 1)) return true;
    }
    return false;
}

// ---- The function that takes

static void add_acquisition(Taker *taker, const IrInstruction *call, const Effect *effect) {
    const Function *function = taker->flow.function;
    taker->source = effect->families[0];
    if (call->result_shape == IR_POINTER && call->target != IR_NONE) {
        pointer_flow_add(&taker->flow, call->target, MEETS_BY_STORE);
        return;
    }
    int index = call_model(function, call) ? model_place_index(effect->place, (int)call->argument_count) : 0;
    if (index >= 0 && (uint32_t)index < call->argument_count)
        pointer_flow_add(&taker->flow, function->ir->arguments[call->first_argument + index].value,
                         MEETS_BY_STORE);
}

// The first integer that is as wide as a size, or else the first of any width.
static int size_parameter(const Function *function) {
    int size = -1;
    for (int i = (int)function->ir->parameter_count; i-- > 0;) {
        const IrVariable *parameter = parameter_at(function, i);
        if (parameter->shape == IR_INTEGER &&
            (!parameter->is_number || size < 0 || parameter_at(function, size)->is_number))
            size = i;
    }
    return size;
}

// The variable that a buffer was acquired into is copied to a field or an element.
static bool stores_variable(const Taker *taker) {
    const Function *function = taker->flow.function;
    EACH_INSTRUCTION(at, function) {
        IrExprKind target = at->kind == IR_ASSIGN ? expr_at(function, at->target)->kind : IR_VARIABLE;
        if ((target == IR_FIELD || target == IR_ELEMENT) && pointer_flow_has(&taker->flow, at->value))
            return true;
    }
    return false;
}

static bool find_taker(Taker *taker, const Function *function) {
    EACH_INSTRUCTION(call, function) {
        const Effect *effect =
            call->kind == IR_CALL ? effect_of_call(function, call, EFFECT_ACQUIRE, 1) : NULL;
        if (effect) add_acquisition(taker, call, effect);
    }
    if (!taker->source) return false;
    taker->is_stored_new = g_hash_table_size(taker->flow.meetings) || stores_variable(taker);
    pointer_flow_spread(&taker->flow);
    taker->place.argument = taker->flow.variables[IR_RESULT] ? MODEL_RESULT : MODEL_NOWHERE;
    for (int i = 0; i < (int)function->ir->parameter_count && taker->place.argument == MODEL_NOWHERE; i++)
        if (taker->flow.pointees[IR_FIRST_PARAMETER + i])
            taker->place = (ModelPlace){.argument = i, .is_pointee = true};
    return taker->place.argument != MODEL_NOWHERE && g_hash_table_size(taker->flow.meetings);
}

static bool returns_constant(const Function *function, int64_t number) {
    EACH_INSTRUCTION(at, function) {
        const IrExpr *target = at->kind == IR_ASSIGN ? expr_at(function, at->target) : NULL;
        if (target && target->kind == IR_VARIABLE && target->left == IR_RESULT &&
            expr_at(function, at->value)->kind == IR_CONSTANT &&
            expr_at(function, at->value)->value == number)
            return true;
    }
    return false;
}

static bool has_result(const Function *function) {
    for (const IrExpr *expr = function->ir->exprs; expr < function->ir->exprs + function->ir->expr_count;
         expr++)
        if (expr->kind == IR_VARIABLE && expr->left == IR_RESULT) return true;
    return false;
}

// ---- The function that gives back

// The constant that the function stores in a flag or an element of the entries, or NULL.
static const IrExpr *mark_in(const Function *function, const Place *flag, const Place **found) {
    EACH_INSTRUCTION(at, function) {
        IrId address = at->kind == IR_ASSIGN ? at->target : IR_NONE;
        while (address != IR_NONE && (expr_at(function, address)->kind == IR_ELEMENT ||
                                      expr_at(function, address)->kind == IR_DECAY))
            address = expr_at(function, address)->left;
        const Place *place = address == IR_NONE ? NULL : place_at(function, address);
        if (!place || (flag && place != flag) || expr_at(function, at->value)->kind != IR_CONSTANT ||
            expr_at(function, at->value)->shape != IR_INTEGER)
            continue;
        if (found) *found = place;
        return expr_at(function, at->value);
    }
    return NULL;
}

static bool stores_pointer(const Function *function) {
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_CALL && call_model(function, at) && call_model(function, at)->effect_count)
            return true;
        if (at->kind == IR_ASSIGN && expr_at(function, at->target)->kind != IR_VARIABLE &&
            expr_at(function, at->value)->shape == IR_POINTER)
            return true;
    }
    return false;
}

// Another function marks every block free at once, so none is owed by itself.
static bool has_reset(const Program *program, const Function *giver, const Place *flag, int64_t is_free) {
    EACH_FUNCTION(function, program) {
        const IrExpr *mark = function == giver || function->is_pool ? NULL : mark_in(function, flag, NULL);
        if (mark && mark->value == is_free && function->ir->role == IR_PLAIN_FUNCTION &&
            !stores_pointer(function) && !has_effect(function, EFFECT_ACQUIRE))
            return true;
    }
    return false;
}

static bool marks_as_taker_does(const Program *program, const Taker *taker, const Function *giver) {
    const Place *flag = NULL;
    const IrExpr *mark = mark_in(giver, NULL, &flag);
    return mark && mark_in(taker->flow.function, flag, NULL) && !has_reset(program, giver, flag, mark->value);
}

typedef enum { PAIRING_NONE, PAIRING_UNLISTED, PAIRING_LISTED } Pairing;

static Pairing pairing_of(const Program *program, const Taker *taker, const PointerFlow *giver) {
    GHashTableIter places;
    void *place, *how;
    for (g_hash_table_iter_init(&places, giver->meetings); g_hash_table_iter_next(&places, &place, &how);) {
        unsigned takes = GPOINTER_TO_UINT(g_hash_table_lookup(taker->flow.meetings, place)),
                 gives = GPOINTER_TO_UINT(how);
        bool is_searched = takes && (gives & (MEETS_BY_COMPARISON | MEETS_BY_LOOKUP));
        if (is_searched && marks_as_taker_does(program, taker, giver->function)) return PAIRING_LISTED;
        if (is_searched && (has_effect(giver->function, EFFECT_RELEASE) || (gives & takes & MEETS_BY_LOOKUP)))
            return PAIRING_UNLISTED;
        if ((gives & MEETS_BY_STORE) && (takes & MEETS_BY_LOAD) && !(takes & MEETS_BY_COMPARISON) &&
            !taker->is_stored_new)
            return PAIRING_UNLISTED;
    }
    return PAIRING_NONE;
}

// ---- Their models

static void give_model(Program *program, const Function *function, const Effect *effect, ResultKind result) {
    Model model = {.name = function->name,
                   .library = function->unit->ir->files[0],
                   .result = result,
                   .status.argument = MODEL_NOWHERE,
                   .uses_end = true,
                   .queueing = stream_facts_of_pool(function),
                   .effects = arena_copy(program->arena, effect, sizeof *effect),
                   .effect_count = 1};
    ((Symbol *)function_symbol(function))->model = arena_copy(program->arena, &model, sizeof model);
    ((Function *)function)->is_pool = true;
}

static const char *spell_release(Program *program, const Function *giver, int block) {
    g_autoptr(GString) call = g_string_new(giver->name);
    for (int i = 0; i < (int)giver->ir->parameter_count; i++)
        g_string_append_printf(call, "%s%s", i ? ", " : "(", i == block ? "%" : parameter_at(giver, i)->name);
    return arena_printf(program->arena, "%s)", call->str);
}

static const Effect *add_giver(Program *program, const Taker *taker, const Function *giver, int block,
                               Pairing pairing) {
    if (giver->is_pool) return function_symbol(giver)->model->effects;
    Family family = {.id = arena_printf(program->arena, "pool:%s", function_symbol(giver)->key),
                     .noun = "pooled block",
                     .release = spell_release(program, giver, block),
                     .is_memory = true,
                     .is_pooled = true,
                     .is_inferred = true,
                     .is_reused = true,
                     .stays_listed = pairing == PAIRING_LISTED,
                     .source = taker->source};
    Effect release = *program_add_family(program, family);
    release.place.argument = block;
    give_model(program, giver, &release, RESULT_OTHER);
    return function_symbol(giver)->model->effects;
}

static void add_taker(Program *program, const Taker *taker, const Effect *release) {
    const Function *function = taker->flow.function;
    Effect acquire = {.kind = EFFECT_ACQUIRE,
                      .place = taker->place,
                      .source.argument = MODEL_NOWHERE,
                      .families = release->families,
                      .family_count = 1,
                      .size_factors = {taker->size},
                      .size_factor_count = !parameter_at(function, taker->size)->is_number};
    ResultKind result = has_result(function) ? RESULT_STATUS : RESULT_OTHER;
    if (taker->place.argument == MODEL_RESULT)
        result = returns_constant(function, 0) ? RESULT_POINTER : RESULT_OTHER;
    give_model(program, function, &acquire, result);
}

static bool is_candidate(const Function *function) {
    const Symbol *symbol = function_symbol(function);
    return symbol && (!symbol->model || function->is_pool) && symbol->function == function &&
           function->ir->role == IR_PLAIN_FUNCTION && !symbol->targets &&
           function->ir->instruction_count <= MAX_INSTRUCTIONS;
}

// Every function that takes a block back is of the one family.
static void find_givers(Program *program, const Taker *taker) {
    const Effect *release = NULL;
    EACH_FUNCTION(giver, program) {
        for (int i = 0;
             giver != taker->flow.function && i < (int)giver->ir->parameter_count && is_candidate(giver);
             i++) {
            if (!is_plain_pointer(parameter_at(giver, i))) continue;
            PointerFlow flow;
            pointer_flow_init(&flow, giver);
            flow.variables[IR_FIRST_PARAMETER + i] = true;
            pointer_flow_spread(&flow);
            Pairing pairing = flow.variables[IR_RESULT] ? PAIRING_NONE : pairing_of(program, taker, &flow);
            pointer_flow_clear(&flow);
            if (!pairing || has_effect(giver, EFFECT_ACQUIRE)) continue;
            if (!release) {
                release = add_giver(program, taker, giver, i, pairing);
            } else if (!giver->is_pool) {
                Effect other = *release;
                other.place.argument = i;
                give_model(program, giver, &other, RESULT_OTHER);
            }
            break;
        }
    }
    if (release) add_taker(program, taker, release);
}

// A status of 1 may stand for success.
static bool may_take(const Function *function) {
    const IrVariable *result = &function->ir->variables[IR_RESULT];
    if (!is_candidate(function) || function->is_pool || size_parameter(function) < 0 ||
        result->record != IR_NONE)
        return false;
    return result->shape == IR_POINTER || !returns_constant(function, 1);
}

void pools_find(Program *program) {
    EACH_FUNCTION(function, program) {
        if (!may_take(function)) continue;
        Taker taker = {.size = size_parameter(function)};
        pointer_flow_init(&taker.flow, function);
        if (find_taker(&taker, function)) find_givers(program, &taker);
        pointer_flow_clear(&taker.flow);
    }
}
