// A unit as bytes, for the pipe from a worker and for the cache.
#ifndef GPULINT_IR_SERIAL_H
#define GPULINT_IR_SERIAL_H

#include "ir/ir.h"

#include <glib.h>

// Raised whenever the layout or the meaning of the IR changes.
enum { IR_FORMAT_VERSION = 7 };

// Appends the unit to `out`.
void ir_serialize(GByteArray *out, const IrUnit *unit);

// Returns NULL unless the bytes are exactly one valid unit of this version. The unit keeps no reference to
// them; release it with ir_unit_free.
IrUnit *ir_deserialize(const uint8_t *bytes, size_t length);

#endif
