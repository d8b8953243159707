// Which tokens of a function the run compiled, as the spans of its instructions show.
#ifndef GPULINT_FIX_COVERAGE_H
#define GPULINT_FIX_COVERAGE_H

#include "engine/link/program.h"
#include "fix/code.h"

// The tokens of a function's body. `function` is NULL if the run did not compile it.
typedef struct {
    const Function *function;
    const Code *code;
    size_t first, last;
} Body;

// All zero if the function has no text.
Body body_of(CodeFiles *files, const Function *function);

// A mention, and the tokens round it that an instruction's span would overlap if it was compiled.
typedef struct {
    size_t mention, first, last;
    bool is_exact; // the span must start at `first`
} Extent;

bool body_covers(const Body *body, Extent extent);
// Whether the token's statement, from there on, was compiled.
bool body_compiles(const Body *body, size_t token);

#endif
