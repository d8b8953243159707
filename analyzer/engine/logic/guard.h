// Guards: conditions over integer symbols, as interval decision diagrams.
//
// A node asks `symbol <= bound`. Diagrams are canonical, so a condition that cannot hold is GUARD_NEVER and
// two equal conditions are the same number. Independent conditions add up in size rather than multiply,
// which is what lets forty optional buffers cost forty steps and not 2^40.
#ifndef GPULINT_ENGINE_LOGIC_GUARD_H
#define GPULINT_ENGINE_LOGIC_GUARD_H

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t Guard;
enum { GUARD_NEVER = 0, GUARD_ALWAYS = 1 };

// Symbols count from 1, and later ones stand nearer the top. The two constant guards have symbol 0.
typedef struct {
    int64_t bound;
    uint32_t symbol;
    Guard low, high;    // where the symbol is at most the bound, and where it is above
    Guard first_parent; // the first node made with this one as its newer child
} GuardNode;

typedef struct Guards Guards;
typedef bool (*SymbolTest)(const void *context, uint32_t symbol);

// Once `budget` steps are spent every result is meaningless, and guards_exhausted says so.
Guards *guards_new(uint64_t budget);
void guards_free(Guards *guards);
uint64_t guards_spent(const Guards *guards);
void guards_spend(Guards *guards, uint64_t steps);

// Whether more than one part in `parts` of the budget is spent.
bool guards_have_spent(const Guards *guards, unsigned parts);
bool guards_exhausted(const Guards *guards);
// Gives up on the function, as if its budget were spent.
void guards_exhaust(Guards *guards);

GuardNode guard_node(const Guards *guards, Guard guard);
Guard guard_at_most(Guards *guards, uint32_t symbol, int64_t bound);
// The part of guard_choose that looks at nodes.
Guard guard_combine(Guards *guards, Guard test, Guard then, Guard otherwise);

// Inline, since most calls end at one of these tests.
static inline Guard guard_choose(Guards *guards, Guard test, Guard then, Guard otherwise) {
    if (test <= GUARD_ALWAYS) return test ? then : otherwise;
    if (then == test) then = GUARD_ALWAYS;
    if (otherwise == test) otherwise = GUARD_NEVER;
    if (then == otherwise) return then;
    if (then == GUARD_ALWAYS && otherwise == GUARD_NEVER) return test;
    return guard_combine(guards, test, then, otherwise);
}

static inline Guard guard_and(Guards *guards, Guard a, Guard b) {
    return guard_choose(guards, a, b, GUARD_NEVER);
}
static inline Guard guard_or(Guards *guards, Guard a, Guard b) {
    return guard_choose(guards, a, GUARD_ALWAYS, b);
}
static inline Guard guard_not(Guards *guards, Guard a) {
    return guard_choose(guards, a, GUARD_NEVER, GUARD_ALWAYS);
}
static inline Guard guard_without(Guards *guards, Guard a, Guard b) {
    return guard_choose(guards, b, GUARD_NEVER, a);
}

// Whether both can hold at once. Cheaper than guard_and, since it builds nothing.
bool guard_overlaps(Guards *guards, Guard a, Guard b);
// A guard, usually smaller, that agrees with `guard` wherever `care` holds.
Guard guard_simplify(Guards *guards, Guard guard, Guard care);
// Holds where some value of the chosen symbols makes `guard` hold.
Guard guard_forget(Guards *guards, Guard guard, SymbolTest is_chosen, const void *context);
// The part of `guard` where those of the chosen symbols that it tests are zero.
Guard guard_at_zero(Guards *guards, Guard guard, SymbolTest is_chosen, const void *context);
// One of the ways in which the guard holds.
Guard guard_some_path(Guards *guards, Guard guard);
// Splits `guard` into a condition on its top symbol and the rest, if it is their conjunction.
bool guard_split_top(Guards *guards, Guard guard, Guard *top, Guard *rest);
// The number of nodes, counted no further than `limit`.
uint32_t guard_size(Guards *guards, Guard guard, uint32_t limit);
// Likewise, but only those that test a chosen symbol.
uint32_t guard_count(Guards *guards, Guard guard, uint32_t limit, SymbolTest is_chosen, const void *context);
// The same, remembered: for a test that has no effects and never changes its answer for a symbol.
uint32_t guard_count_once(Guards *guards, Guard guard, uint32_t limit, SymbolTest is_chosen,
                          const void *context);

#endif
