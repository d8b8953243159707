// One file to parse, and what the stages before parsing find out about it.
#ifndef GPULINT_PROJECT_SOURCE_H
#define GPULINT_PROJECT_SOURCE_H

#include "base/arena.h"
#include "base/digest.h"
#include "base/embedded.h"
#include "frontend/parse.h"
#include "ir/ir.h"
#include "project/libraries.h"

#include <glib.h>

#define PROJECT_ERROR g_quark_from_static_string("gpulint-project")

// Stands for the precompiled header that a source is parsed with; all zero for none.
typedef struct {
    Digest digest;
    bool is_unknown;
} Basis;

// One way of compiling a source.
typedef struct Build {
    const char *const *flags; // for Clang, ending in NULL; equal flags share one list
    Language language;
    struct Build *next;
} Build;

// One header of a source's opening (openings.h).
typedef struct {
    const char *name; // as it is included, or the path of one of the project's
    bool is_system;
    size_t words; // that it adds to the parse, roughly
} Opener;

// What it points to lives in one arena, for as long as the project is being loaded.
typedef struct {
    // From inputs.c:
    const char *path;        // absolute, with symbolic links resolved
    const char *found_as;    // the path that led to it, through any links
    const char *passed_over; // why it is not parsed by itself, though it was found; else NULL
    const char *failure;     // why it cannot be parsed, or NULL
    bool is_named;           // as opposed to found in a folder
    bool is_context;         // read only for the sake of the other files
    Language language;       // by the name that it was given under, until the flags or its text say otherwise

    // From configure.c:
    const Build *builds;      // one for each entry in the compile database that differs, or just one
    const char *const *flags; // of the build that is analysed; the survey adds those that it assumes
    bool is_in_database;

    // From survey.c:
    bool alters_system_headers;        // it defines a macro such as _GNU_SOURCE
    bool is_peripheral;                // as in ParseRequest
    const char *const *system_headers; // those that it includes, however indirectly; ends in NULL
    Libraries libraries;               // those of them that it includes and does not alter
    const char *const *folder_flags;   // for the include folders that were guessed; ends in NULL
    const EmbeddedFile *generated;     // headers made from their templates
    size_t weight;                     // the bytes of it and of the project's headers that it includes

    // From openings.c:
    const Opener *openers;
    size_t opener_count;
    const char *opening; // as in ParseRequest

    // From shared_headers.c:
    const char *precompiled;
    Basis basis;
    bool is_lean; // that header leaves the bodies of functions out, on trial

    // From batch.c:
    Needs needs;
    bool is_put_off; // until the next batch, whose header meets those
    IrUnit *unit;
} Source;

static inline bool source_is_waiting(const Source *source) { return !source->unit && !source->is_put_off; }

// Copies an array of pointers, and ends the copy with NULL.
static inline const char *const *list_in_arena(Arena *arena, const GPtrArray *items) {
    const char **list = ARENA_ARRAY(arena, const char *, items->len + 1);
    for (guint i = 0; i < items->len; i++) list[i] = items->pdata[i];
    return list;
}

#endif
