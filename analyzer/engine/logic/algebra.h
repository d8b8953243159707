// Arithmetic and comparisons on terms, in forms that make equal things the same term or guard.
#ifndef GPULINT_ENGINE_LOGIC_ALGEBRA_H
#define GPULINT_ENGINE_LOGIC_ALGEBRA_H

#include "engine/logic/term.h"

Term *term_offset(Terms *terms, Term *term, int64_t offset);
Term *term_element(Terms *terms, Term *pointer, Term *index, int64_t size);
// For every operator but the comparisons.
Term *term_arithmetic(Terms *terms, IrOperator op, Term *a, Term *b);
// The same on numbers. False where the result is not defined.
bool term_fold(IrOperator op, int64_t a, int64_t b, int64_t *result);
// Whether `a` - `b` is a known constant.
bool term_distance(Term *a, Term *b, int64_t *distance);

Guard term_at_most(Terms *terms, Term *term, int64_t bound);
Guard term_is_zero(Terms *terms, Term *term);
Guard term_compare(Terms *terms, IrOperator op, bool is_unsigned, Term *a, Term *b);

#endif
