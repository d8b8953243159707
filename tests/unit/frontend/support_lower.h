// Lowers small sources held in memory, for the tests of the lowering.
#ifndef GPULINT_TESTS_UNIT_FRONTEND_SUPPORT_LOWER_H
#define GPULINT_TESTS_UNIT_FRONTEND_SUPPORT_LOWER_H

#include "ir/ir.h"

typedef struct {
    const char *claim;
    const char *source;   // may call make, drop and test without declaring them
    const char *expected; // the function's blocks, separated by ` | `
    const char *function; // `f` if NULL
    bool has_gap;
} LoweringCase;

// The file's suffix picks the language. `header` may be NULL; else the source can include it as "shared.h".
IrUnit *lower_source(const char *file, const char *source, const char *header);
// The first function of that name, or with NULL the unit's initializer. NULL if there is none.
const IrFunction *lowered_function(const IrUnit *unit, const char *name);
void expect_blocks(const IrUnit *unit, const char *function, const char *expected, const char *claim);
void expect_case(const char *file, const LoweringCase *test);

#endif
