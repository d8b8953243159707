// What never reached the lowering. Each `add_` function appends to an array of Gap, with text in `arena`.
#ifndef GPULINT_FRONTEND_OMISSIONS_H
#define GPULINT_FRONTEND_OMISSIONS_H

#include "ir/ir.h"

#include <clang-c/Index.h>
#include <glib.h>

// `errors` is an array of ParseError.
void add_missing_headers(Arena *arena, const GArray *errors, GArray *gaps);
// Errors outside the unit's functions, which the lowering does not see; the text is in the unit's arena.
void add_outer_errors(const IrUnit *unit, const GArray *errors, GArray *gaps);
// The libraries' headers that were not found, and were replaced by the few declarations that are bundled.
void add_substituted_headers(Arena *arena, CXTranslationUnit tu, GArray *gaps);

// Fills in the unit's `inclusions` and `skipped`. Whether those lines matter depends on the other files.
void record_skipped_lines(IrUnit *unit, CXTranslationUnit tu);

#endif
