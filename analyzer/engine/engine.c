// The analysis from end to end: link, summarise callees before callers, check the owner table, settle,
// advise.
#include "engine/engine.h"

#include "engine/advice/advice.h"
#include "engine/coverage.h"
#include "engine/group.h"
#include "engine/link/dispatch.h"
#include "engine/link/linker.h"
#include "engine/link/readers.h"
#include "engine/link/stream_facts.h"
#include "engine/ownership/owners.h"
#include "engine/rounds.h"
#include "engine/settle.h"
#include "engine/summary/words.h"

#include <string.h>

struct Analysis {
    Arena *arena;
    Program *program;
    GArray *groups;
    GPtrArray *arenas; // of the groups' results
    GPtrArray *incidents;
    GArray *gaps;
    GArray *not_followed;
    GPtrArray *followed;
};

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
    for (Site *site = checked->sites, *next; site; site = next) {
        next = site->next;
        site->next = function->outcome->sites;
        function->outcome->sites = site;
    }
}

static void summarise_all(Analysis *analysis, ProgressListener progress) {
    analysis->groups = call_graph_order(analysis->program);
    dispatches_find(analysis->program);
    analysis->program->streams = stream_facts_find(analysis->program);
    readers_find(analysis->program, analysis->groups);
    while (!rounds_run(analysis->program, analysis->groups, analysis->arenas, progress)) {
        g_array_unref(analysis->groups);
        analysis->groups = call_graph_order(analysis->program);
        readers_find(analysis->program, analysis->groups);
    }
}

Analysis *analysis_run(IrUnit *const *units, size_t unit_count, ModelSet *models, ProgressListener progress) {
    Arena *arena = arena_new();
    Analysis *analysis = ARENA_NEW(arena, Analysis);
    Program *program = program_link(arena, units, unit_count, models);
    *analysis = (Analysis){.arena = arena,
                           .program = program,
                           .arenas = g_ptr_array_new_with_free_func((GDestroyNotify)arena_free),
                           .incidents = g_ptr_array_new(),
                           .followed = g_ptr_array_new(),
                           .not_followed = g_array_new(false, false, sizeof(NotFollowed)),
                           .gaps = g_array_new(false, false, sizeof(Gap))};
    summarise_all(analysis, progress);
    owners_build_table(program);
    EACH_FUNCTION(function, program) {
        if (owners_need_check(function)) check_owners(analysis, function);
    }
    settle_incidents(program, analysis->groups, analysis->incidents);
    coverage_list(program, analysis->not_followed, analysis->followed);
    list_gaps(analysis);
    advice_give(program, analysis->incidents);
    return analysis;
}

void analysis_free(Analysis *analysis) {
    if (!analysis) return;
    program_clear(analysis->program);
    g_ptr_array_unref(analysis->arenas);
    g_array_unref(analysis->groups);
    g_array_unref(analysis->gaps);
    g_array_unref(analysis->not_followed);
    g_ptr_array_unref(analysis->followed);
    g_ptr_array_unref(analysis->incidents);
    arena_free(analysis->arena);
}

const GPtrArray *analysis_incidents(const Analysis *analysis) { return analysis->incidents; }

const Program *analysis_program(const Analysis *analysis) { return analysis->program; }

const GPtrArray *analysis_followed(const Analysis *analysis) { return analysis->followed; }

const GArray *analysis_not_followed(const Analysis *analysis) { return analysis->not_followed; }

const Gap *analysis_gaps(const Analysis *analysis, size_t *count) {
    *count = analysis->gaps->len;
    return (const Gap *)analysis->gaps->data;
}

bool analysis_print_contracts(const Analysis *analysis, const char *name, FILE *out) {
    bool is_found = false;
    EACH_FUNCTION(function, analysis->program) {
        if (!g_str_equal(function->name, name)) continue;
        is_found = true;
        Location where = ir_location(function->unit->ir, function->ir->span);
        g_autoptr(GPtrArray) clauses = contract_clauses(function);
        fprintf(out, "%s (%s:%u):\n", name, strrchr(where.path, '/') + 1, where.line);
        for (guint i = 0; i < clauses->len; i++) fprintf(out, "  %s\n", (const char *)clauses->pdata[i]);
        if (!clauses->len)
            fputs(function->is_relevant && !function->summary && !function->is_main
                      ? "  too large or too tangled to follow\n"
                      : "  neither gives its caller a buffer nor takes one\n",
                  out);
    }
    return is_found;
}

void analysis_print_summaries(const Analysis *analysis, FILE *out) {
    for (uint32_t i = 0; i < analysis->program->function_count; i++)
        if (analysis->program->functions[i].outcome && analysis->program->functions[i].summary)
            summary_print(analysis->program->functions[i].summary, out);
}
