// What a parse depended on, written down so that a later run can tell whether it would come out the same.
#ifndef GPULINT_PROJECT_DEPENDENCIES_H
#define GPULINT_PROJECT_DEPENDENCIES_H

#include "frontend/readings.h"

// The file system as first seen: it looks at each file and folder once.
typedef struct Snapshot Snapshot;

Snapshot *snapshot_new(void);
void snapshot_free(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

// Stands for a file's text and its real path. All zero if it cannot be read.
Digest snapshot_file(Snapshot *snapshot, const char *path);

// Appends a record to `out`, and sets `state` to a digest of all that it depends on. `folders` is the search
// path, and ends in NULL. Returns false, and appends nothing, if no record could be trusted: so if a header
// was put in place after `started`, a real time before the parse.
bool dependencies_write(GByteArray *out, const Readings *readings, const char *const *folders,
                        int64_t started, Digest *state);

// Returns the rest of `bytes` if they start with a record that still holds, and sets `state`; else NULL.
GBytes *dependencies_check(Snapshot *snapshot, GBytes *bytes, const char *const *folders, Digest *state);

#endif
