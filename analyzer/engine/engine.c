// The analysis from end to end: link, summarise callees before callers, check the owner table, settle.
#include "engine/engine.h"

#include "engine/function_pass.h"
#include "engine/owners.h"
#include "engine/settle.h"

struct Analysis {
    Arena *arena;
    Program *program;
    GArray *groups;
    GPtrArray *incidents;
    GArray *gaps;
    BufferCounts counts;
};

static uint32_t count_borrowers(const Function *function) {
    uint32_t count = 0;
    for (IrId i = 0; i < function->ir->instruction_count; i++) {
        const Symbol *callee = call_symbol(function, &function->ir->instructions[i]);
        count += callee ? (uint32_t)__builtin_popcountll(callee->borrowed) : 0;
    }
    return count;
}

// In recursion the first round takes the calls that close the circle as unknown, and the second reads them by
// the first's summaries. Further rounds would only say the same of deeper nodes. Returns whether it found a
// borrower.
static bool analyse_group(Program *program, const CallGroup *group) {
    bool found_borrower = false;
    for (int round = 0; round < (group->is_recursive ? 2 : 1); round++) {
        for (uint32_t i = 0; i < group->count; i++) {
            Function *function = group->functions[i];
            function->known_borrowers = count_borrowers(function);
            function_analyse(program, function);
            found_borrower |= function->outcome->found_borrower;
        }
    }
    return found_borrower;
}

static bool is_stale(const CallGroup *group, const bool *is_redone) {
    for (uint32_t i = 0; i < group->count; i++) {
        if (count_borrowers(group->functions[i]) > group->functions[i]->known_borrowers) return true;
        for (const FunctionList *edge = group->functions[i]->callees; edge; edge = edge->next)
            if (is_redone[edge->function->index]) return true;
    }
    return false;
}

// Functions that turned out to be mere borrowers were taken, until then, to keep what they were given.
static void redo_with_borrowers(const Analysis *analysis) {
    g_autofree bool *is_redone = g_new0(bool, analysis->program->function_count);
    for (guint i = 0; i < analysis->groups->len; i++) {
        const CallGroup *group = &g_array_index(analysis->groups, CallGroup, i);
        if (!is_stale(group, is_redone)) continue;
        analyse_group(analysis->program, group);
        for (uint32_t k = 0; k < group->count; k++) is_redone[group->functions[k]->index] = true;
    }
}

static void summarise_all(const Analysis *analysis) {
    bool found_borrower = false;
    for (guint i = 0; i < analysis->groups->len; i++) {
        const CallGroup *group = &g_array_index(analysis->groups, CallGroup, i);
        if (!analyse_group(analysis->program, group)) continue;
        found_borrower = true;
        // At once, so that its callers need not be done twice.
        analyse_group(analysis->program, group);
    }
    if (found_borrower) redo_with_borrowers(analysis);
}

static char *site_key(const Step *step) {
    Location where = step_location(step);
    return g_strdup_printf("%s:%u:%u", where.path, where.line, where.column);
}

// A wrapper's own allocation is counted at the calls of the wrapper, if it has any.
static void count_buffers(Analysis *analysis) {
    g_autoptr(GHashTable) followed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) wrapped = g_hash_table_new(NULL, NULL);
    const Program *program = analysis->program;
    for (int is_counting = 0; is_counting <= 1; is_counting++) {
        for (uint32_t i = 0; i < program->function_count; i++) {
            const Outcome *outcome = program->functions[i].outcome;
            for (const Site *site = outcome ? outcome->sites : NULL; site; site = site->next) {
                if (!is_counting && site->acquired->inner)
                    g_hash_table_add(wrapped, (void *)site->acquired->inner->instruction);
                if (!is_counting || g_hash_table_contains(wrapped, site->acquired->instruction)) continue;
                char *key = site_key(site->acquired);
                bool was_followed =
                    !g_hash_table_contains(followed, key) || g_hash_table_lookup(followed, key);
                g_hash_table_insert(followed, key, GINT_TO_POINTER(was_followed && site->is_followed));
            }
        }
    }
    GHashTableIter sites;
    void *is_followed;
    g_hash_table_iter_init(&sites, followed);
    while (g_hash_table_iter_next(&sites, NULL, &is_followed))
        (*(is_followed ? &analysis->counts.followed : &analysis->counts.not_followed))++;
}

static void list_gaps(const Analysis *analysis) {
    for (uint32_t i = 0; i < analysis->program->function_count; i++) {
        const Function *function = &analysis->program->functions[i];
        if (!function->outcome || !function->outcome->is_exhausted || !function->is_relevant) continue;
        Gap gap = {GAP_BUDGET, ir_location(function->unit->ir, function->ir->span), function->name, NULL};
        g_array_append_val(analysis->gaps, gap);
    }
}

Analysis *analysis_run(IrUnit *const *units, size_t unit_count, ModelSet *models) {
    Arena *arena = arena_new();
    Analysis *analysis = ARENA_NEW(arena, Analysis);
    Program *program = program_link(arena, units, unit_count, models);
    *analysis = (Analysis){.arena = arena,
                           .program = program,
                           .groups = call_graph_order(program),
                           .incidents = g_ptr_array_new(),
                           .gaps = g_array_new(false, false, sizeof(Gap))};
    summarise_all(analysis);
    owners_build_table(program);
    for (uint32_t i = 0; i < program->function_count; i++) {
        if (owners_need_check(&program->functions[i])) function_check_owners(program, &program->functions[i]);
        function_drop_frame(&program->functions[i]);
    }
    settle_cases(program, analysis->groups, analysis->incidents);
    count_buffers(analysis);
    list_gaps(analysis);
    return analysis;
}

void analysis_free(Analysis *analysis) {
    if (!analysis) return;
    g_hash_table_unref(analysis->program->recalled_slots);
    g_array_unref(analysis->groups);
    g_array_unref(analysis->gaps);
    g_ptr_array_unref(analysis->incidents);
    arena_free(analysis->arena);
}

const GPtrArray *analysis_incidents(const Analysis *analysis) { return analysis->incidents; }

const Program *analysis_program(const Analysis *analysis) { return analysis->program; }

BufferCounts analysis_buffer_counts(const Analysis *analysis) { return analysis->counts; }

const Gap *analysis_gaps(const Analysis *analysis, size_t *count) {
    *count = analysis->gaps->len;
    return (const Gap *)analysis->gaps->data;
}

void analysis_print_summaries(const Analysis *analysis, FILE *out) {
    for (uint32_t i = 0; i < analysis->program->function_count; i++)
        if (analysis->program->functions[i].summary)
            summary_print(analysis->program->functions[i].summary, out);
}
