// Checks that a unit is safe to walk.
#ifndef GPULINT_IR_VERIFY_H
#define GPULINT_IR_VERIFY_H

#include "ir/ir.h"

// Whether every index is within its table, every kind is known, and operands precede their expressions.
bool ir_unit_is_valid(const IrUnit *unit);

#endif
