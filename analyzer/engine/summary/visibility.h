// What a function's caller can see and name.
#ifndef GPULINT_ENGINE_SUMMARY_VISIBILITY_H
#define GPULINT_ENGINE_SUMMARY_VISIBILITY_H

#include "engine/state/frame.h"

bool term_is_callers(const Term *term);
bool term_is_in_dissolved(const Term *term);
bool term_is_in_sealed(const Term *term);
bool term_is_unplaceable(const Term *term);
bool term_is_in_unknown_table(const Term *term);
// The result, if it is an integer; else NULL.
Term *status_cell(Frame *frame);
// Where the caller can read the cell. A status is no part of this.
Guard cell_visibility(Frame *frame, Term *address);

#endif
