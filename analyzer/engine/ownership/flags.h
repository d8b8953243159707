// Fields that say whether an object owns the buffer in another field.
#ifndef GPULINT_ENGINE_OWNERSHIP_FLAGS_H
#define GPULINT_ENGINE_OWNERSHIP_FLAGS_H

#include "engine/state/outcome.h"

// Whether a destructor releases the field, and every release of it needs the same flag of the object to be
// set, or every one needs it to be clear. After the owner table is built.
bool field_has_ownership_flag(const Field *field);
// Whether a number of the object, such as a level of saving, rules the release out from some value on. The
// release must have a summary.
bool release_needs_low_level(const FieldRelease *release);

#endif
