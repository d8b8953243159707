// One analysis of all that the command line names, and what it knows of each file.
#ifndef GPULINT_CLI_RUN_H
#define GPULINT_CLI_RUN_H

#include "cli/options.h"
#include "cli/progress.h"
#include "engine/engine.h"
#include "policy/baseline.h"
#include "policy/config.h"
#include "policy/suppressions.h"
#include "project/project.h"
#include "report/report.h"

// The files that have the same nearest settings.
typedef struct {
    const Config *config;
    char *root;
    GArray *sources; // as they were found
    Selection *selection;
    ModelSet *models;
    Project *project;
    GPtrArray *linked;    // of Subproject: this one, and the others that it is analysed with
    Analysis *analysis;   // NULL if only the IR was asked for
    GPtrArray *baselines; // that apply to it, nearest first; the run owns them
} Subproject;

// The other members own what `report` points to.
typedef struct {
    Report report;
    const Options *options;
    char **inputs;          // the named ones, or else the compile database's files
    GPtrArray *subprojects; // the first has the settings of the run as a whole
    GHashTable *owners;     // from a source's path to its Subproject
    GHashTable *configs;    // from a file of settings to its Config
    GPtrArray *exclusions;  // of Config: those of `--exclude`
    GPtrArray *baselines;   // a nearer one comes before those above it
    Suppressions *suppressions;
    Cache *cache;         // NULL if there is none
    GPtrArray *units;     // of all the subprojects
    GHashTable *charsets; // likewise
    GHashTable *focus;    // with a context, the set of the paths to report on; else NULL
    bool shows_notes;
    Progress progress;
    Arena *arena;
    GArray *gaps, *not_followed; // in every file, the context's too
    GArray *unscreened;          // the findings before any were left out
    GArray *findings, *hidden;   // those to report; those that only a comment or a baseline keeps back
} Run;

Run *run_new(const Options *options);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

Subproject *run_add_subproject(Run *run, const Config *config, const char *root);
static inline Subproject *run_top(const Run *run) { return run->subprojects->pdata[0]; }
// The one whose settings apply to a file. The path may be NULL.
Subproject *run_subproject_of(const Run *run, const char *path);

bool run_settings_exclude(const Run *run, const char *path);
bool run_options_exclude(const Run *run, const char *path);
// By either of those.
bool run_excludes(const Run *run, const char *path);

// An array of pointers to every RuleInfo.
GPtrArray *all_rules(void);

#endif
