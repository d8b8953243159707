// Macros, static variables and linking can give one text different meanings. So functions are copies only if
// their code is the same, names the same fields and globals, and calls functions that are copies in turn.
// Each has a digest of that meaning, to which its callees' are added until that tells no more of them apart.
#include "engine/link/copies.h"

#include "base/digest.h"

#include <string.h>

typedef struct {
    Program *program;
    GHashTable *contested;
    GPtrArray *candidates; // of Function, in the program's order
    Digest *meanings;      // by function
    GByteArray *code;
} Merger;

static bool may_be_copies(const Function *a, const Function *b) {
    return a->ir->symbol != IR_NONE && a->unit != b->unit && functions_stand_together(a, b);
}

// Namesakes with the same code are neighbours, by unit. A unit may have several instances of one template.
static bool find_candidates(const Merger *merger) {
    Function *functions = merger->program->functions, *end = functions + merger->program->function_count;
    for (Function *first = functions, *last; first < end; first = last) {
        bool has_copies = false;
        for (last = first + 1; last < end && g_str_equal(last->name, first->name); last++)
            has_copies = has_copies || may_be_copies(last - 1, last);
        for (; has_copies && first < last; first++) g_ptr_array_add(merger->candidates, first);
    }
    return merger->candidates->len > 0;
}

// ---- A function's own code, with what its unit's numbers stand for in their place

#define ADD(merger, item) g_byte_array_append((merger)->code, (const guint8 *)&(item), sizeof(item))

static void add_address(const Merger *merger, const void *address) {
    uintptr_t number = (uintptr_t)address;
    ADD(merger, number);
}

static void add_text(const Merger *merger, const char *text) {
    g_byte_array_append(merger->code, (const guint8 *)text, (guint)strlen(text) + 1);
}

static void take_file(const Merger *merger, const Function *function, IrSpan *span) {
    if (span->line && span->file != function->ir->span.file)
        add_text(merger, ir_location(function->unit->ir, *span).path);
    span->file = 0;
}

static void add_symbol(const Merger *merger, const Unit *unit, IrId id) {
    const IrSymbol *ir = &unit->ir->symbols[id];
    if (!unit->symbols[id]->function) add_address(merger, unit->symbols[id]);
    if (g_hash_table_contains(merger->contested, ir->overrides ? ir->overrides : ir->key))
        add_address(merger, unit);
}

static void add_expr(const Merger *merger, const Unit *unit, IrExpr expr) {
    if (expr.kind == IR_GLOBAL || expr.kind == IR_FUNCTION) {
        add_symbol(merger, unit, expr.left);
        expr.left = 0;
    } else if (expr.kind == IR_FIELD || expr.kind == IR_CONTAINER) {
        add_address(merger, unit->fields[expr.right]);
        expr.right = 0;
    }
    ADD(merger, expr);
}

static void add_variable(const Merger *merger, const Unit *unit, const IrVariable *variable) {
    uint8_t flags[] = {variable->shape, variable->is_temporary, variable->is_reference, variable->is_number,
                       variable->leads_to_reals};
    add_text(merger, variable->name);
    add_address(merger, variable->record == IR_NONE ? NULL : unit->records[variable->record]);
    ADD(merger, flags);
}

// For a table whose items have a span, and no other number of the unit's.
#define ADD_TABLE(merger, function, items, count)                                                            \
    for (IrId i = 0; i < (function)->ir->count; i++) {                                                       \
        __typeof__(*(function)->ir->items) item;                                                             \
        memcpy(&item, &(function)->ir->items[i], sizeof item);                                               \
        take_file(merger, function, &item.span);                                                             \
        ADD(merger, item);                                                                                   \
    }

static void add_heading(const Merger *merger, const Function *function) {
    const IrFunction *ir = function->ir;
    uint32_t numbers[] = {ir->role,
                          ir->is_assignment,
                          ir->has_unwinding,
                          ir->span.line,
                          ir->span.column,
                          ir->end.line,
                          ir->end.column,
                          ir->parameter_count,
                          ir->variable_count,
                          ir->expr_count,
                          ir->argument_count,
                          ir->instruction_count,
                          function->unit->has_per_thread_stream};
    ADD(merger, numbers);
    add_text(merger, function_symbol(function)->key);
    add_text(merger, ir_location(function->unit->ir, ir->span).path);
    add_symbol(merger, function->unit, ir->symbol);
}

static Digest own_meaning(const Merger *merger, const Function *function) {
    const IrFunction *ir = function->ir;
    g_byte_array_set_size(merger->code, 0);
    add_heading(merger, function);
    for (IrId i = 0; i < ir->variable_count; i++) add_variable(merger, function->unit, &ir->variables[i]);
    for (IrId i = 0; i < ir->expr_count; i++) add_expr(merger, function->unit, ir->exprs[i]);
    ADD_TABLE(merger, function, arguments, argument_count)
    ADD_TABLE(merger, function, instructions, instruction_count)
    ADD_TABLE(merger, function, blocks, block_count)
    // Its tag is one of the unit's numbers too.
    EACH_INSTRUCTION(at, function) {
        if (at->builtin == IR_MADE_AS) add_address(merger, function->unit);
    }
    return digest_of(merger->code->data, merger->code->len);
}

// ---- Callees

static Digest with_callees(const Merger *merger, const Function *function) {
    Digest meaning = merger->meanings[function->index];
    const IrExpr *exprs = function->ir->exprs;
    for (const IrExpr *expr = exprs; expr < exprs + function->ir->expr_count; expr++) {
        const Function *callee =
            expr->kind == IR_FUNCTION ? function->unit->symbols[expr->left]->function : NULL;
        if (callee) digest_add(&meaning, merger->meanings[callee->index]);
    }
    return meaning;
}

// Fills `firsts` with the first function of each meaning.
static void refine(const Merger *merger, GHashTable *firsts) {
    guint count = merger->candidates->len;
    Function **candidates = (Function **)merger->candidates->pdata;
    g_autofree Digest *next = g_new(Digest, count);
    for (guint i = 0; i < count; i++) next[i] = with_callees(merger, candidates[i]);
    g_hash_table_remove_all(firsts);
    for (guint i = count; i-- > 0;) {
        Digest *meaning = &merger->meanings[candidates[i]->index];
        *meaning = next[i];
        g_hash_table_insert(firsts, meaning, candidates[i]);
    }
}

static void find_firsts(const Merger *merger, GHashTable *firsts) {
    EACH_FUNCTION(function, merger->program) merger->meanings[function->index] = (Digest){function->index, 0};
    for (guint i = 0; i < merger->candidates->len; i++) {
        const Function *function = merger->candidates->pdata[i];
        merger->meanings[function->index] = own_meaning(merger, function);
    }
    guint known;
    do {
        known = g_hash_table_size(firsts);
        refine(merger, firsts);
    } while (g_hash_table_size(firsts) != known);
}

// ---- Dropping the copies

// Moves the functions that stay to the front. `kept` gets, by old index, where each one's meaning now is.
static void close_ranks(const Merger *merger, GHashTable *firsts, Function **kept) {
    Program *program = merger->program;
    uint32_t count = 0;
    for (uint32_t i = 0; i < program->function_count; i++) {
        const Function *first = g_hash_table_lookup(firsts, &merger->meanings[i]);
        Function function = program->functions[i];
        ptrdiff_t original = first ? first - program->functions : i;
        kept[i] = original < i ? kept[original] : &program->functions[count];
        function.unit->functions[function.ir - function.unit->ir->functions] = kept[i];
        if (function_symbol(&function)) function.unit->symbols[function.ir->symbol]->function = kept[i];
        if (original < i) continue;
        function.index = count++;
        *kept[i] = function;
    }
    program->function_count = count;
}

static void redirect_symbols(const Unit *unit) {
    for (IrId i = 0; i < unit->ir->symbol_count; i++)
        if (unit->symbols[i]->function)
            unit->symbols[i] = (Symbol *)function_symbol(unit->symbols[i]->function);
}

void copies_merge(Program *program, GHashTable *contested) {
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    g_autoptr(GByteArray) code = g_byte_array_new();
    g_autofree Digest *meanings = g_new(Digest, program->function_count);
    Merger merger = {program, contested, candidates, meanings, code};
    if (!find_candidates(&merger)) return;
    g_autoptr(GHashTable) firsts = g_hash_table_new(digest_hash, digests_match);
    find_firsts(&merger, firsts);
    g_autofree Function **kept = g_new(Function *, program->function_count);
    close_ranks(&merger, firsts, kept);
    for (uint32_t i = 0; i < program->unit_count; i++) redirect_symbols(&program->units[i]);
}
