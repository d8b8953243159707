// From options to findings.
#ifndef GPULINT_CLI_PIPELINE_H
#define GPULINT_CLI_PIPELINE_H

#include "cli/options.h"
#include "engine/engine.h"
#include "policy/baseline.h"
#include "policy/config.h"
#include "policy/suppressions.h"
#include "project/project.h"
#include "report/report.h"

// One analysis. The other members own what `report` points to.
typedef struct {
    Report report;
    Config *config;
    Suppressions *suppressions;
    Baseline *baseline; // NULL if there is none
    const char *baseline_path;
    Selection *selection;
    ModelSet *models;
    Cache *cache; // NULL if there is none
    Project *project;
    Analysis *analysis; // NULL if only the IR was asked for
    bool lists_all;     // of the buffers that were not followed
    Arena *arena;
    GArray *findings, *gaps;
    GArray *unscreened; // the findings before any were left out
} Run;

// Analyses the inputs, which may be none, and prints nothing but progress. Returns NULL for a bad option; a
// bad file is a gap in the report.
Run *pipeline_run(const Options *options, GError **error);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

// Says on standard error what was assumed and what was left out.
void run_print_notices(const Run *run);
// Refuses a path, given to `option`, that is one of the run's inputs. It may be NULL.
bool run_may_write(const Run *run, const Options *options, const char *option, const char *path,
                   GError **error);

// An array of pointers to every RuleInfo.
GPtrArray *all_rules(void);

#endif
