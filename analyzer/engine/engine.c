// The analysis from end to end: link, summarise callees before callers, check the owner table, settle.
#include "engine/engine.h"

#include "engine/group.h"
#include "engine/link/linker.h"
#include "engine/ownership/owners.h"
#include "engine/rounds.h"
#include "engine/settle.h"

struct Analysis {
    Arena *arena;
    Program *program;
    GArray *groups;
    GPtrArray *arenas; // of the groups' results
    GPtrArray *incidents;
    GArray *gaps;
    BufferCounts counts;
};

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

static void check_owners(const Analysis *analysis, const Function *function) {
    Outcome *checked = function_check_owners(analysis->program, function, analysis->arena);
    for (Incident *open = checked->incidents, *next; open; open = next) {
        next = open->next;
        open->is_from_table = true;
        open->next = function->outcome->incidents;
        function->outcome->incidents = open;
    }
}

Analysis *analysis_run(IrUnit *const *units, size_t unit_count, ModelSet *models) {
    Arena *arena = arena_new();
    Analysis *analysis = ARENA_NEW(arena, Analysis);
    Program *program = program_link(arena, units, unit_count, models);
    *analysis = (Analysis){.arena = arena,
                           .program = program,
                           .groups = call_graph_order(program),
                           .arenas = g_ptr_array_new_with_free_func((GDestroyNotify)arena_free),
                           .incidents = g_ptr_array_new(),
                           .gaps = g_array_new(false, false, sizeof(Gap))};
    rounds_run(program, analysis->groups, analysis->arenas);
    owners_build_table(program);
    EACH_FUNCTION(function, program) {
        if (owners_need_check(function)) check_owners(analysis, function);
    }
    settle_incidents(program, analysis->groups, analysis->incidents);
    count_buffers(analysis);
    list_gaps(analysis);
    return analysis;
}

void analysis_free(Analysis *analysis) {
    if (!analysis) return;
    program_clear(analysis->program);
    g_ptr_array_unref(analysis->arenas);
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
