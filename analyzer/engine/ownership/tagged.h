// Finds the releases of a field that can meet an object, without reading the conditions of all the others. A
// struct with a tag may have a constructor and a destructor for each of thousands of kinds.
#ifndef GPULINT_ENGINE_OWNERSHIP_TAGGED_H
#define GPULINT_ENGINE_OWNERSHIP_TAGGED_H

#include "engine/state/outcome.h"

typedef struct TagIndex TagIndex;

// `releases` are a row's. Returns NULL if they are few, or none depends on a tag.
const TagIndex *tagged_index(Arena *arena, const FieldRelease *releases);
// Those of the row's releases that the tag of the struct at `base` does not rule out, in the row's order. The
// list ends in NULL. `index` may be NULL.
const FieldRelease *const *tagged_releases(Frame *frame, const TagIndex *index, const FieldRelease *releases,
                                           Term *base);

#endif
