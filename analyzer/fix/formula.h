// The tests of `#if`s as propositions, so that a fix can reason about builds that the run did not compile.
//
// Whatever is not `!`, `&&` or `||` is an atom that any build may make true or false, such as `defined GPU`
// or `VERSION > 2`. NULL is the formula that always holds.
#ifndef GPULINT_FIX_FORMULA_H
#define GPULINT_FIX_FORMULA_H

#include "base/arena.h"
#include "frontend/tokens.h"

typedef struct Formula Formula;

// The words after `#if`.
const Formula *formula_parse(Arena *arena, const Word *words, size_t count);
const Formula *formula_defined(Arena *arena, Word macro);

const Formula *formula_never(void);
const Formula *formula_not(Arena *arena, const Formula *formula);
const Formula *formula_and(Arena *arena, const Formula *left, const Formula *right);
const Formula *formula_or(Arena *arena, const Formula *left, const Formula *right);

// Whether some build may satisfy both. A formula that is too large to decide counts as satisfiable.
bool formula_allows(const Formula *known, const Formula *other);
// Whether every build that satisfies `known` is sure to satisfy `other`.
bool formula_implies(const Formula *known, const Formula *other);

#endif
