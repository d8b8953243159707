// Which lines and headers some sources with the same flags may reach, judged from their outlines alone.
#ifndef GPULINT_PROJECT_REACH_H
#define GPULINT_PROJECT_REACH_H

#include "project/conditions.h"
#include "project/includes.h"

// What is known of one item of an outline.
typedef struct {
    bool is_reached;  // in the latest walk
    bool was_reached; // in the latest walk that was kept
    bool is_resolved;
    Inclusion inclusion;
} ItemState;

typedef struct {
    SourceFile *file;
    ItemState *states;
    unsigned visit;
} ReachedFile;

// What a walk found. "New" and "lost" are against the latest walk that was kept.
typedef struct {
    size_t gpu_code[GPU_CUDA + 1], new_gpu_code[GPU_CUDA + 1], lost_gpu_code;
    size_t missing_headers, errors; // only where their own condition surely holds
} Tally;

typedef struct {
    Arena *arena;
    IncludeFinder *finder;
    const char *const *flags;
    bool may_guess;
    GPtrArray *roots; // of SourceFile
    MacroKnowledge macros;
    GHashTable *files; // from a SourceFile to its ReachedFile
    unsigned visit;    // raise it to visit each file once more
} Reach;

Reach *reach_new(Arena *arena, IncludeFinder *finder, const char *const *flags, bool may_guess);
void reach_free(Reach *reach);
// A header that is included by flag may define the options, so it joins the roots.
void reach_add_forced_headers(Reach *reach, SourceFiles *files);
ReachedFile *reach_file(Reach *reach, SourceFile *file);

// A trial walk with the macros now given.
Tally reach_try(Reach *reach);
// A walk that later ones are compared with. `hiders` is NULL, or gets for each set of options that might
// bring GPU code in (their names, joined by spaces) how many pieces of it they seem to hide.
Tally reach_keep(Reach *reach, GHashTable *hiders);

#endif
