// Decides which sources share a precompiled header, and what goes into it.
#ifndef GPULINT_PROJECT_PRECOMPILE_H
#define GPULINT_PROJECT_PRECOMPILE_H

#include "project/source.h"

typedef struct {
    Language language;
    const char *const *flags;
    Dialect dialect;
    const char *includes; // the header's text
    bool skips_bodies;
    bool is_on_trial; // a source that turns out to need the bodies is parsed again
    Source **users;
    size_t user_count;
    bool is_hopeless; // an earlier run found errors in it
} SharedHeader;

// Whether a system header means the same wherever it is included.
bool header_is_shareable(const char *name);

// Takes an array of pointers to Source, and returns an array of SharedHeader.
GArray *plan_shared_headers(Arena *arena, const GPtrArray *sources);

#endif
