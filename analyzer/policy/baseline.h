// The findings that a project already knows of, kept in a file so that only new ones are reported.
#ifndef GPULINT_POLICY_BASELINE_H
#define GPULINT_POLICY_BASELINE_H

#include "base/arena.h"
#include "report/report.h"

// A finding as a baseline records it.
typedef struct {
    const char *file; // from the baseline's root
    const char *function, *rule, *buffer;
    const char *code; // a hash of the source that the finding points at, without its spaces
    bool is_counted;  // the buffer is a counted object or a container, and not the memory in one
} BaselineKey;

typedef enum {
    ENTRY_UNREAD,   // the run did not read its file
    ENTRY_DOUBTFUL, // the run did not meet its finding, but left out code that may hold it
    ENTRY_MET,
    ENTRY_STALE,
} EntryState;

typedef struct {
    BaselineKey key;            // once it is met, as the finding is now
    uint32_t line;              // in the baseline; 0 for one that was added
    const char *above, *beside; // the user's comments, or NULL
    EntryState state;
} BaselineEntry;

typedef struct {
    Arena *arena;
    const char *path; // as messages show it
    const char *root; // the absolute folder that the entries' files start from
    const char *text; // as it was read, or NULL
    GArray *entries;
    bool fails_on_stale;
} Baseline;

// One with no entries, for the project whose root is `project`.
Baseline *baseline_new(const char *path, const char *project);
// Returns NULL, with the file, the line and the cause, for a malformed file.
Baseline *baseline_load(const char *path, const char *project, GError **error);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

// Where an entry's file is, or was. Free with g_free.
char *baseline_entry_path(const Baseline *baseline, const BaselineEntry *entry);
// The file's text, less the stale entries. Free with g_free.
char *baseline_render(const Baseline *baseline);

#endif
