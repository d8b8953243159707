// The IR as text, for --dump-ir and for tests.
//
// Expressions read as C: `m->w[i]` is a load, `&m->w[i]` the address. `$3` is a temporary, `@count` a global,
// `?` an opaque value, `{}` a zeroed aggregate, and `x#4` a variable that shares its name with an earlier
// one.
#ifndef GPULINT_IR_PRINT_H
#define GPULINT_IR_PRINT_H

#include "ir/ir.h"

#include <glib.h>

// Appends the unit's functions, with the line and column of each step, then its annotations and gaps.
void ir_print_unit(GString *out, const IrUnit *unit);

// Appends the blocks of one function.
void ir_print_body(GString *out, const IrUnit *unit, const IrFunction *function, bool with_spans);

#endif
