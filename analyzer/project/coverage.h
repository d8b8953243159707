// What the parses of a run have read between them, and the text of those files.
#ifndef GPULINT_PROJECT_COVERAGE_H
#define GPULINT_PROJECT_COVERAGE_H

#include "project/branches.h"

// One of the project's files that some parse entered.
typedef struct {
    const SourceFile *file;
    Branches branches;
    bool has_unread_branch;
    GPtrArray *readers; // of Source: one for each distinct way of compiling it
    // For coverage.c:
    unsigned inclusions, *skips; // how often it was entered, and each branch skipped
} CoveredFile;

typedef struct {
    Arena *arena;
    GPtrArray *files; // of CoveredFile, in the order met
    GHashTable *by_path;
} Coverage;

// Takes an array of Source with their units.
Coverage coverage_measure(SourceFiles *files, const GArray *sources);
void coverage_clear(Coverage *coverage);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Coverage, coverage_clear)

#endif
