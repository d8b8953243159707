// The `gpulint-ignore` and `gpulint-ignore-file` comments of a project.
#ifndef GPULINT_POLICY_SUPPRESSIONS_H
#define GPULINT_POLICY_SUPPRESSIONS_H

#include "base/embedded.h"
#include "report/report.h"

typedef struct Suppressions Suppressions;

// A comment that does nothing, and why.
typedef struct {
    Location where;
    const char *message;
    bool is_unused; // it is well formed, and met no finding
} IdleComment;

// `rules` is an array of RuleInfo pointers.
Suppressions *suppressions_new(const GPtrArray *rules);
void suppressions_free(Suppressions *suppressions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suppressions, suppressions_free)

// Borrows a table from a file's path to its encoding, for the files that the flags give one, and an editor's
// texts, which may be NULL.
void suppressions_set_sources(Suppressions *suppressions, GHashTable *charsets, const EmbeddedFile *unsaved);
// Reads a file's comments, unless it has already.
void suppressions_read(Suppressions *suppressions, const char *path);
// The reason that a comment gives for suppressing the finding, which may be empty; NULL if none covers it.
const char *suppressions_reason(Suppressions *suppressions, const Finding *finding);
// Once every finding has been asked about: an array of IdleComment, in order of place.
GArray *suppressions_idle(const Suppressions *suppressions);

#endif
