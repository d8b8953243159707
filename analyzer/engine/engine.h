// The analysis of a whole program: links its units, follows every buffer, and records what went wrong.
#ifndef GPULINT_ENGINE_ENGINE_H
#define GPULINT_ENGINE_ENGINE_H

#include "base/progress.h"
#include "cache/cache.h"
#include "ir/ir.h"
#include "model/model.h"

#include "base/not_followed.h"
#include <stdio.h>

typedef struct Analysis Analysis;

// What an analysis may use. None of it changes the results, and any member may be zero.
typedef struct {
    Cache *cache;
    unsigned threads;
    ProgressListener progress;
    bool is_trial; // of code that may never be saved, so it only reads the cache
} AnalysisMeans;

// How often a function was run, and how often the cache had the result of that.
typedef struct {
    size_t analysed, recalled;
} AnalysisWork;

// The units and the models must outlive the analysis.
Analysis *analysis_run(IrUnit *const *units, size_t unit_count, ModelSet *models, AnalysisMeans means);
void analysis_free(Analysis *analysis);

AnalysisWork analysis_work(const Analysis *analysis);
// An array of `const Incident *`, which lives as long as the analysis.
const GPtrArray *analysis_incidents(const Analysis *analysis);
const struct Program *analysis_program(const Analysis *analysis);
// An array with the path of each place in the source that acquires buffers that were followed.
const GPtrArray *analysis_followed(const Analysis *analysis);
// An array of NotFollowed, by file and line.
const GArray *analysis_not_followed(const Analysis *analysis);
// The analysis's own gaps; each unit lists the parser's.
const Gap *analysis_gaps(const Analysis *analysis, size_t *count);
// In words, for each function of that name. Returns whether there is one.
bool analysis_print_contracts(const Analysis *analysis, const char *name, FILE *out);
void analysis_print_summaries(const Analysis *analysis, FILE *out);

#endif
