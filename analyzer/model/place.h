// The notation for a value that a call takes or gives: `ret`, `1`, `*0`, `*last`, `*0.ptr`, `7[]`.
#ifndef GPULINT_MODEL_PLACE_H
#define GPULINT_MODEL_PLACE_H

#include "base/arena.h"
#include "model/model.h"

// Returns false if `text` is not a place. The arena gets the field's name.
bool place_parse(const char *text, Arena *arena, ModelPlace *place);

static inline ModelPlace place_of(int argument) { return (ModelPlace){.argument = argument}; }

static inline ModelPlace place_pointee(int argument) {
    return (ModelPlace){.argument = argument, .is_pointee = true};
}

// `0` or `1`, but not `last`, `*0` or `0.size`.
static inline bool place_is_numbered_argument(ModelPlace place) {
    return place.argument >= 0 && !place.is_pointee && !place.is_each && !place.field;
}

#endif
