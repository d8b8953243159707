// What a store puts into a place, for a subscriber that hears of it beforehand.
#ifndef GPULINT_ENGINE_ADVICE_STORES_H
#define GPULINT_ENGINE_ADVICE_STORES_H

#include "engine/state/memory_write.h"

// The instruction spells the place. Other stores come from copying a struct, or from a callee that spells it.
bool store_is_direct(const Frame *frame, const Store *store);

// Whether `value`, on the paths `here`, may be a pointer that is neither new nor null.
bool store_is_foreign(Frame *frame, const Store *store, Term *value, Guard here);

// Whether the address is a field that some function releases.
bool address_is_released_field(const Term *address);

// Where the constructors that `acquired` leads through put a pointer that is not new into a field that
// destructors release, as one that makes a view does. `known` keeps the answers, by function.
Obstacle stores_borrowed_part(const Program *program, const Step *acquired, GHashTable *known);

#endif
