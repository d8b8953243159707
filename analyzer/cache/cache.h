// Bytes kept between runs, by key. Any entry may be gone at any time, and no failure here is an error.
#ifndef GPULINT_CACHE_CACHE_H
#define GPULINT_CACHE_CACHE_H

#include "base/digest.h"

#include <glib.h>

typedef struct Cache Cache;

// `folder` is NULL for the user's own. Each build of the program sees only the entries that it wrote. Returns
// NULL if the program cannot tell which build it is.
Cache *cache_open(const char *folder, unsigned mebibytes);
void cache_close(Cache *cache);

// Returns exactly what was put under the key, or NULL.
GBytes *cache_get(const Cache *cache, Digest key);
// Other processes may get, put and trim meanwhile.
void cache_put(Cache *cache, Digest key, const void *bytes, size_t length);
// Drops the entries that have gone unused longest, until the rest are within the limit. Call it after
// putting.
void cache_trim(const Cache *cache);

#endif
