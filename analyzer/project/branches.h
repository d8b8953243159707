// The branches of a file's conditionals, as a tree.
#ifndef GPULINT_PROJECT_BRANCHES_H
#define GPULINT_PROJECT_BRANCHES_H

#include "project/conditions.h"
#include "project/source_files.h"

typedef struct Branch {
    const char *condition;        // NULL for `#else`
    const struct Branch *outer;   // the branch around it, or NULL
    const struct Branch *earlier; // of the same conditional, or NULL
    uint32_t line, end_line;      // of its directive, and of the one that ends it
    Truth fixed; // its own condition, as far as the file's text settles it: `#if 0`, or after `#define X 0`
    bool is_unread; // by every parse; for the caller to set
} Branch;

typedef struct {
    Branch *items; // in the order of their directives
    size_t count;
    const Outline *outline;
    const Branch **after; // for each item of the outline, the innermost branch that is open after it
} Branches;

Branches branches_read(Arena *arena, const SourceFile *file);
// The innermost branch around a byte of the file, or NULL.
const Branch *branch_at(const Branches *branches, size_t offset);
// Whether a build with these macros takes the branch, and all those around it. True of NULL.
Truth branch_truth(const Branch *branch, const MacroKnowledge *macros);

#endif
