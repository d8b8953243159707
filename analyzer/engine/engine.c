// The analysis from end to end: link, summarise callees before callers, check the owner table, settle,
// advise.
#include "engine/engine.h"

#include "engine/advice/advice.h"
#include "engine/coverage.h"
#include "engine/group.h"
#include "engine/link/cases.h"
#include "engine/link/dispatch.h"
#include "engine/link/inspection.h"
#include "engine/link/linker.h"
#include "engine/link/readers.h"
#include "engine/link/stream_facts.h"
#include "engine/ownership/owners.h"
#include "engine/rounds.h"
#include "engine/settle.h"
#include "engine/store/members.h"
#include "engine/store/memo.h"
#include "engine/summary/words.h"

#include <string.h>

struct Analysis {
    Arena *arena;
    Program *program;
    GArray *groups;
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

static void check_function(const Task *task, Arena *arena, const void *program) {
    *(Outcome *)task->result = *function_check_owners(program, task->functions[0], arena);
}

static void add_checked(const Function *function, const Outcome *checked) {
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

static void check_owners(const Program *program) {
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    EACH_FUNCTION(function, program) {
        if (owners_need_check(function)) g_ptr_array_add(functions, (void *)function);
    }
    g_autofree Task *tasks = g_new(Task, functions->len);
    for (guint i = 0; i < functions->len; i++)
        tasks[i] = (Task){.functions = (Function **)&functions->pdata[i], .count = 1};
    memo_refresh(program->memo);
    memo_run(program->memo,
             &(Work){"owners", check_function, program, pass_Outcome, sizeof(Outcome), true, NULL}, tasks,
             functions->len);
    for (guint i = 0; i < functions->len; i++) add_checked(functions->pdata[i], tasks[i].result);
}

static void summarise_all(Analysis *analysis, ProgressListener progress) {
    analysis->groups = call_graph_order(analysis->program);
    dispatches_find(analysis->program);
    cases_find(analysis->program);
    analysis->program->streams = stream_facts_find(analysis->program);
    readers_find(analysis->program, analysis->groups);
    inspection_find(analysis->groups);
    while (!rounds_run(analysis->program, analysis->groups, progress)) {
        g_array_unref(analysis->groups);
        analysis->groups = call_graph_order(analysis->program);
        readers_find(analysis->program, analysis->groups);
        inspection_find(analysis->groups);
    }
}

Analysis *analysis_run(IrUnit *const *units, size_t unit_count, ModelSet *models, AnalysisMeans means) {
    Arena *arena = arena_new();
    Analysis *analysis = ARENA_NEW(arena, Analysis);
    Program *program = program_link(arena, units, unit_count, models);
    *analysis = (Analysis){.arena = arena,
                           .program = program,
                           .incidents = g_ptr_array_new(),
                           .followed = g_ptr_array_new(),
                           .not_followed = g_array_new(false, false, sizeof(NotFollowed)),
                           .gaps = g_array_new(false, false, sizeof(Gap))};
    program->memo = memo_new(program, means.cache, means.threads);
    summarise_all(analysis, means.progress);
    owners_build_table(program);
    check_owners(program);
    settle_incidents(program, analysis->groups, analysis->incidents);
    coverage_list(program, analysis->not_followed, analysis->followed);
    list_gaps(analysis);
    memo_refresh(program->memo);
    advice_give(program, analysis->incidents);
    if (!means.is_trial) memo_save(program->memo);
    memo_finish(program->memo);
    return analysis;
}

void analysis_free(Analysis *analysis) {
    if (!analysis) return;
    program_clear(analysis->program);
    memo_free(analysis->program->memo);
    g_array_unref(analysis->groups);
    g_array_unref(analysis->gaps);
    g_array_unref(analysis->not_followed);
    g_ptr_array_unref(analysis->followed);
    g_ptr_array_unref(analysis->incidents);
    arena_free(analysis->arena);
}

AnalysisWork analysis_work(const Analysis *analysis) {
    MemoCounts counts = memo_counts(analysis->program->memo);
    return (AnalysisWork){counts.analysed, counts.recalled};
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
