// The precompiled headers of one run, each built or taken from the cache into a private temporary folder.
#ifndef GPULINT_PROJECT_SHARED_HEADERS_H
#define GPULINT_PROJECT_SHARED_HEADERS_H

#include "base/progress.h"
#include "project/parse_cache.h"
#include "project/source.h"

typedef struct {
    Arena *arena;
    const Toolchain *toolchain;
    WorkerLimits limits;
    Cache *cache;       // NULL if there is none,
    ParseCache *parses; // and then so is this
    GArray *plans;      // of SharedHeader
    char *folder;       // NULL until it is needed
    size_t built_count;
    ProgressListener progress;
} SharedHeaders;

// Fills in the `basis` of the users of each header that the cache knows, which costs less than providing it.
void shared_headers_recall(SharedHeaders *headers);
// Provides the headers of the sources that have no unit yet. Returns false if `stop` could be read.
bool shared_headers_provide(SharedHeaders *headers, int stop);
void shared_headers_remove(SharedHeaders *headers);

#endif
