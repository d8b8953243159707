// Passes the constants that callers give down, and the constants that callees test for up, through parameters
// that are only handed on.
#include "engine/link/cases.h"

enum { MAX_SELECTORS = 8 };

// Sets of small numbers, with a bit for each.
typedef struct {
    uint64_t passed, tested;
} Selector;

// Stands for every value that has no bit of its own.
static const uint64_t OTHER = UINT64_C(1) << 63;

typedef Selector Selectors[MAX_SELECTORS];

static uint64_t bit_of(const IrExpr *value) {
    return value->kind == IR_CONSTANT && value->value >= 0 && value->value <= IR_MAX_POSSIBLE
               ? UINT64_C(1) << value->value
               : OTHER;
}

static Selector *selector_at(Selectors *all, const Function *function, IrId address) {
    const IrExpr *place = address == IR_NONE ? NULL : &function->ir->exprs[address];
    if (!place || place->kind != IR_VARIABLE || place->left < IR_FIRST_PARAMETER) return NULL;
    IrId index = place->left - IR_FIRST_PARAMETER;
    return index < MIN(function->ir->parameter_count, MAX_SELECTORS) ? &all[function->index][index] : NULL;
}

static Selector *selector_read(Selectors *all, const Function *function, IrId id) {
    const IrExpr *value = &function->ir->exprs[id];
    return value->kind == IR_LOAD ? selector_at(all, function, value->left) : NULL;
}

// A switch tests a temporary, which is assigned once.
static IrId through_temporary(const Function *function, IrId id) {
    const IrExpr *exprs = function->ir->exprs;
    const IrExpr *place = exprs[id].kind == IR_LOAD ? &exprs[exprs[id].left] : NULL;
    if (!place || place->kind != IR_VARIABLE || !function->ir->variables[place->left].is_temporary) return id;
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_ASSIGN && exprs[at->target].kind == IR_VARIABLE &&
            exprs[at->target].left == place->left)
            return at->value;
    }
    return id;
}

static void note_tests(Selectors *all, const Function *function) {
    const IrFunction *ir = function->ir;
    for (const IrBlock *block = ir->blocks; block < ir->blocks + ir->block_count; block++) {
        const IrExpr *test = block->exit == IR_BRANCH ? &ir->exprs[block->condition] : NULL;
        if (!test || test->kind != IR_BINARY || test->op != IR_EQUAL ||
            bit_of(&ir->exprs[test->right]) == OTHER)
            continue;
        Selector *selector = selector_read(all, function, through_temporary(function, test->left));
        if (selector) selector->tested |= bit_of(&ir->exprs[test->right]);
    }
}

static void open_up(Selector *selector) {
    if (selector) selector->passed |= OTHER;
}

// A parameter that is assigned, or whose address is taken, may become anything.
static void note_changes(Selectors *all, const Function *function) {
    for (IrId i = 0; i < function->ir->argument_count; i++)
        open_up(selector_at(all, function, function->ir->arguments[i].value));
    EACH_INSTRUCTION(at, function) {
        if (at->kind == IR_ASSIGN || at->kind == IR_CALL) open_up(selector_at(all, function, at->target));
        if (at->kind == IR_ASSIGN) open_up(selector_at(all, function, at->value));
    }
}

// Returns whether that was news.
static bool note_call(Selectors *all, const Function *caller, const IrInstruction *call) {
    const Symbol *symbol = call_symbol(caller, call);
    bool has_news = false;
    for (IrId i = 0; symbol && symbol->function && i < MIN(call->argument_count, MAX_SELECTORS); i++) {
        IrId value = caller->ir->arguments[call->first_argument + i].value;
        Selector *inner = &all[symbol->function->index][i], *outer = selector_read(all, caller, value);
        uint64_t passed = outer ? outer->passed : bit_of(&caller->ir->exprs[value]);
        has_news |= (passed & ~inner->passed) || (outer && (inner->tested & ~outer->tested));
        inner->passed |= passed;
        if (outer) outer->tested |= inner->tested;
    }
    return has_news;
}

static bool are_callers_in_sight(const Function *function, bool has_main) {
    const Symbol *symbol = function_symbol(function);
    return symbol && symbol->function == function && (has_main || symbol->is_internal) &&
           !function->is_main && !function->is_stored && !function->is_handed_out &&
           !function->unit->ir->symbols[function->ir->symbol].overrides;
}

static void open_entries(Selectors *all, const Program *program) {
    g_autofree bool *is_called = g_new0(bool, program->function_count);
    bool has_main = false;
    EACH_FUNCTION(function, program) {
        has_main |= function->is_main;
        EACH_INSTRUCTION(call, function) {
            const Symbol *symbol = call_symbol(function, call);
            if (symbol && symbol->function) is_called[symbol->function->index] = true;
        }
    }
    EACH_FUNCTION(function, program) {
        if (is_called[function->index] && are_callers_in_sight(function, has_main)) continue;
        for (int i = 0; i < MAX_SELECTORS; i++) open_up(&all[function->index][i]);
    }
}

typedef struct {
    const Function *caller;
    const IrInstruction *call;
} Relay;

static bool hands_on_parameter(Selectors *all, const Function *caller, const IrInstruction *call) {
    for (IrId i = 0; call->kind == IR_CALL && i < MIN(call->argument_count, MAX_SELECTORS); i++)
        if (selector_read(all, caller, caller->ir->arguments[call->first_argument + i].value)) return true;
    return false;
}

// Only a call that hands a parameter on can have news a second time.
static void spread(Selectors *all, const Program *program) {
    g_autoptr(GArray) relays = g_array_new(false, false, sizeof(Relay));
    EACH_FUNCTION(function, program) EACH_INSTRUCTION(call, function) {
        const Symbol *symbol = call_symbol(function, call);
        if (!symbol || !symbol->function) continue;
        note_call(all, function, call);
        if (hands_on_parameter(all, function, call)) g_array_append_vals(relays, &(Relay){function, call}, 1);
    }
    for (bool has_news = true; has_news;) {
        has_news = false;
        for (const Relay *relay = (Relay *)relays->data; relay < (Relay *)relays->data + relays->len; relay++)
            has_news |= note_call(all, relay->caller, relay->call);
    }
}

void cases_find(const Program *program) {
    Selectors *all = g_new0(Selectors, program->function_count);
    open_entries(all, program);
    EACH_FUNCTION(function, program) {
        note_tests(all, function);
        note_changes(all, function);
    }
    spread(all, program);
    for (Function *function = program->functions; function < program->functions + program->function_count;
         function++) {
        for (uint32_t i = 0; i < MAX_SELECTORS && !function->cases; i++) {
            Selector selector = all[function->index][i];
            bool has_several = selector.tested & (selector.tested - 1);
            if (!has_several || !selector.passed || (selector.passed & ~selector.tested)) continue;
            function->selector = IR_FIRST_PARAMETER + i;
            function->cases = (uint32_t)selector.tested;
        }
    }
    g_free(all);
}
