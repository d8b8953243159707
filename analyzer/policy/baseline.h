// The findings that a project already knows of, kept in a file so that only new ones are reported.
#ifndef GPULINT_POLICY_BASELINE_H
#define GPULINT_POLICY_BASELINE_H

#include "report/report.h"

typedef struct {
    const char *file; // from the project's root
    const char *function, *rule, *buffer;
    const char *code; // a hash of the source that the finding points at, without its spaces
    uint32_t line;    // in the baseline
    bool is_matched;
} BaselineEntry;

typedef struct Baseline Baseline;

// The file's text for some findings. Free with g_free.
char *baseline_render(const Finding *findings, size_t count, const char *root);

// Returns NULL, with the file, the line and the cause, for a malformed file.
Baseline *baseline_load(const char *path, GError **error);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

// Removes the known ones from a sorted array of Finding, and returns how many. An entry excuses only one.
size_t baseline_apply(Baseline *baseline, GArray *findings, const char *root);
const BaselineEntry *baseline_entries(const Baseline *baseline, size_t *count);
// Where the entry's file is, or was. Free with g_free.
char *baseline_entry_path(const BaselineEntry *entry, const char *root);

#endif
