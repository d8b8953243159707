// Values: a term for each path.
#ifndef GPULINT_ENGINE_STATE_VALUE_H
#define GPULINT_ENGINE_STATE_VALUE_H

#include "engine/state/frame.h"

// Start a builder with `ValueBuilder builder; value_start(&builder);`: it is too large to zero each time.
static inline void value_start(ValueBuilder *builder) { builder->count = builder->spilled = 0; }
void value_add(Frame *frame, ValueBuilder *builder, Guard guard, Term *term);
void value_add_all(Frame *frame, ValueBuilder *builder, Guard guard, const Value *value);
const Value *value_finish(Frame *frame, ValueBuilder *builder);

const Value *value_constant(Frame *frame, int64_t number);
const Value *value_vague(Frame *frame);
// 1 where `guard` holds, else 0.
const Value *value_of_guard(Frame *frame, Guard guard);
const Value *value_choose(Frame *frame, Guard test, const Value *then, const Value *otherwise);
// Without the choices that cannot be met on the current path.
const Value *value_on_path(Frame *frame, const Value *value);
// Its only term, or NULL.
static inline Term *value_single(const Value *value) {
    return value->count == 1 ? value->choices[0].term : NULL;
}
bool value_has_object(const Value *value);
// Where it is exactly `term`.
Guard value_is(const Value *value, const Term *term);

Guard value_is_zero(Frame *frame, const Value *value);
Guard value_at_most(Frame *frame, const Value *value, int64_t bound);
Guard value_compare(Frame *frame, IrOperator op, bool is_unsigned, const Value *a, const Value *b);

// Applies a term's constructor, with its normal forms, to every combination. `right` may be NULL.
const Value *value_combine(Frame *frame, TermKind kind, const Value *left, const Value *right, int64_t number,
                           const void *entity);

// Its unknowns were read as a type that has only these values.
void value_note_possible(const Value *value, uint32_t possible);

#endif
