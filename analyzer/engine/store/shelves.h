// Keeps the results about each source file's functions in one entry of the cache.
#ifndef GPULINT_ENGINE_STORE_SHELVES_H
#define GPULINT_ENGINE_STORE_SHELVES_H

#include "cache/cache.h"

typedef struct Shelves Shelves;

Shelves *shelves_new(Cache *cache);
void shelves_free(Shelves *shelves);

// NULL if there is none. The bytes stay the shelf's.
GBytes *shelves_get(Shelves *shelves, const char *path, Digest key);
// Takes the bytes.
void shelves_put(Shelves *shelves, const char *path, Digest key, GBytes *bytes);
// Writes those that have something new.
void shelves_save(Shelves *shelves);

#endif
