// From the files, folders and flags that the user named to their IR.
#ifndef GPULINT_PROJECT_PROJECT_H
#define GPULINT_PROJECT_PROJECT_H

#include "base/progress.h"
#include "cache/cache.h"
#include "frontend/toolchain.h"
#include "ir/ir.h"
#include "project/relocation.h"
#include "project/workers.h"

#include <glib.h>

// What the project's own settings add. Any member may be null.
typedef struct {
    const char *const *flags; // between the compile database's and the request's
    const char *folder;       // that their paths start from
    bool (*excludes)(const char *path, const void *context);
    const void *context;
    const char *const *ignored_branches; // the macros whose skipped branches need no mention
    const char *path;                    // of their file
    const char *outer_root;              // of the project that this one is a part of, for finding headers
    bool is_chosen;                      // the user named the file, or asked for none
} ProjectSettings;

// Whether a function with no source acquires, retains or releases a buffer.
typedef struct {
    bool (*knows)(const char *function, void *context); // may be NULL
    void *context;
} LifetimeCalls;

// Lists end in NULL.
typedef struct {
    const char *const *inputs;
    const char *const *flags; // as a compiler or nvcc would take them
    const char *database;     // compile_commands.json or its folder; NULL to look in the usual places
    const char *cuda_path;    // as for toolchain_new
    WorkerLimits limits;
    ProgressListener progress;
    ProjectSettings settings;
    Cache *cache;                       // may be NULL
    const char *const *context_folders; // to read too; may be NULL
    LifetimeCalls lifetime_calls;
    const EmbeddedFile *unsaved; // an editor's texts, by real path; may be NULL
    const GArray *sources;       // of Source, if the inputs have been collected and shared out; else NULL
} ProjectRequest;

typedef struct {
    size_t parsed_files, cached_files, built_headers;
} ProjectWork;

typedef struct {
    char *root;
    GPtrArray *units; // of IrUnit: one for each file, failed or not, in the order named
    // What was guessed for lack of flags: macros to define, and absolute folders to include from.
    GPtrArray *assumed_macros, *assumed_folders;
    GPtrArray *excluded;   // the named files that the settings leave out
    GHashTable *focus;     // with a context, the set of the paths to report on; else NULL
    GArray *gaps;          // of Gap: what was left out of the project as a whole, beside the units' own
    GHashTable *charsets;  // from a file's path to its encoding, where the flags name one
    const char *database;  // the compile database's path, or NULL
    Relocation relocation; // of the compile database's paths
    // How each file was parsed, for parsing it again.
    Arena *arena;
    Toolchain *toolchain;
    GArray *sources;
    ProjectWork work;
} Project;

// Settings that were found mark the root, wherever the run was started. Free with g_free.
char *project_root(const ProjectSettings *settings);
// Returns NULL for a fault in the request itself. A fault in one file is a gap in its unit.
Project *project_load(const ProjectRequest *request, GError **error);
void project_free(Project *project);

#endif
