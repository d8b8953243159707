// The results of parsing, kept between runs for as long as parsing again would give the same.
#ifndef GPULINT_PROJECT_PARSE_CACHE_H
#define GPULINT_PROJECT_PARSE_CACHE_H

#include "cache/cache.h"
#include "frontend/parse.h"
#include "project/workers.h"

typedef struct ParseCache ParseCache;

ParseCache *parse_cache_new(Cache *cache, const Toolchain *toolchain, WorkerLimits limits);
void parse_cache_free(ParseCache *parses);

// `extra` stands for what else decides the result, such as the precompiled header.
Digest parse_cache_key(ParseCache *parses, const ParseRequest *request, Digest extra);

// These two set `state` to a digest of the key and of all that the parse read.
//
// Returns NULL unless a result is kept, and nothing that its parse read or looked for has changed.
GBytes *parse_cache_get(ParseCache *parses, Digest key, const ParseRequest *request, Digest *state);
// Keeps the result of a request with `readings`. Returns false if those do not account for it.
bool parse_cache_put(ParseCache *parses, Digest key, const ParseRequest *request, const GByteArray *result,
                     Digest *state);

#endif
