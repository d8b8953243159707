// The decision diagrams behind guard.h: a table of unique nodes and a cache of results.
#include "engine/logic/guard.h"

#include <glib.h>
#include <string.h>

enum { FIRST_CAPACITY = 128, LARGEST_CACHE = 1 << 15, KNOWN_COUNTS = 64 };

// Stand in the cache where guard_choose has its third operand.
static const uint32_t SIMPLIFY_KEY = UINT32_MAX, OVERLAP_KEY = UINT32_MAX - 1;

typedef struct {
    uint32_t a, b, c;
    Guard result;
} CacheEntry;

// What the current walk over a diagram found at a node.
typedef struct {
    uint32_t walk;
    Guard result;
} Visit;

// The same few guards are measured again and again.
typedef struct {
    Guard guard;
    uint32_t limit, count;
    SymbolTest is_chosen;
} KnownCount;

struct Guards {
    GuardNode *nodes;
    Visit *visits;
    Guard *unique; // open addressing, twice the capacity
    CacheEntry *cache;
    uint32_t count, capacity, cache_size, walk;
    uint64_t steps, budget;
    KnownCount counts[KNOWN_COUNTS];
};

static uint32_t mix(uint64_t a, uint64_t b, uint64_t c) {
    uint64_t hash = (a * 0x9E3779B97F4A7C15U) ^ (b * 0xC2B2AE3D27D4EB4FU) ^ (c * 0x165667B19E3779F9U);
    return (uint32_t)(hash >> 32U);
}

static bool is_same_node(const GuardNode *a, const GuardNode *b) {
    return a->symbol == b->symbol && a->low == b->low && a->high == b->high && a->bound == b->bound;
}

// Most nodes are the only parent of their newer child, which is at hand. That spares a slow trip to the
// table.
static Guard *unique_slot(const Guards *guards, GuardNode node) {
    Guard *first = &guards->nodes[MAX(node.low, node.high)].first_parent;
    if (!*first || is_same_node(&guards->nodes[*first], &node)) return first;
    uint32_t mask = 2 * guards->capacity - 1;
    uint32_t at = mix((uint64_t)node.bound + ((uint64_t)node.symbol << 20U), node.low, node.high) & mask;
    while (guards->unique[at] && !is_same_node(&guards->nodes[guards->unique[at]], &node))
        at = (at + 1) & mask;
    return &guards->unique[at];
}

static void reserve(Guards *guards, uint32_t capacity) {
    guards->nodes = g_renew(GuardNode, guards->nodes, capacity);
    guards->visits = g_renew(Visit, guards->visits, capacity);
    memset(guards->visits + guards->capacity, 0, (capacity - guards->capacity) * sizeof(Visit));
    guards->capacity = capacity;
    g_free(guards->unique);
    guards->unique = g_new0(Guard, 2 * (size_t)capacity);
    for (Guard id = 2; id < guards->count; id++) *unique_slot(guards, guards->nodes[id]) = id;
    if (guards->cache_size >= LARGEST_CACHE) return;
    g_free(guards->cache);
    guards->cache_size = 2 * capacity;
    guards->cache = g_new0(CacheEntry, guards->cache_size);
}

Guards *guards_new(uint64_t budget) {
    Guards *guards = g_new0(Guards, 1);
    guards->budget = budget;
    reserve(guards, FIRST_CAPACITY);
    guards->nodes[GUARD_NEVER] = guards->nodes[GUARD_ALWAYS] = (GuardNode){0};
    guards->count = 2;
    return guards;
}

void guards_free(Guards *guards) {
    g_free(guards->nodes);
    g_free(guards->visits);
    g_free(guards->unique);
    g_free(guards->cache);
    g_free(guards);
}

uint64_t guards_spent(const Guards *guards) { return guards->steps; }
void guards_spend(Guards *guards, uint64_t steps) { guards->steps += steps; }

bool guards_have_spent(const Guards *guards, unsigned parts) {
    return guards->steps > guards->budget / parts;
}
void guards_exhaust(Guards *guards) { guards->steps = guards->budget + 1; }
bool guards_exhausted(const Guards *guards) { return guards->steps > guards->budget; }
GuardNode guard_node(const Guards *guards, Guard guard) { return guards->nodes[guard]; }

static Guard make(Guards *guards, GuardNode test, Guard low, Guard high) {
    if (low == high) return low;
    if (guards->nodes[high].symbol == test.symbol && guards->nodes[high].low == low) return high;
    if (guards->count == guards->capacity) reserve(guards, 2 * guards->capacity);
    GuardNode node = {test.bound, test.symbol, low, high, 0};
    Guard *slot = unique_slot(guards, node);
    if (!*slot) {
        *slot = guards->count++;
        guards->nodes[*slot] = node;
    }
    return *slot;
}

Guard guard_at_most(Guards *guards, uint32_t symbol, int64_t bound) {
    return make(guards, (GuardNode){.symbol = symbol, .bound = bound}, GUARD_ALWAYS, GUARD_NEVER);
}

static GuardNode earlier(GuardNode a, GuardNode b) {
    if (a.symbol != b.symbol) return a.symbol > b.symbol ? a : b;
    return a.bound <= b.bound ? a : b;
}

// Bounds rise along a symbol's chain, so being at most the first bound settles all the others.
static Guard low_of(const Guards *guards, Guard guard, GuardNode test) {
    return guards->nodes[guard].symbol == test.symbol ? guards->nodes[guard].low : guard;
}

static Guard high_of(const Guards *guards, Guard guard, GuardNode test) {
    const GuardNode *node = &guards->nodes[guard];
    return node->symbol == test.symbol && node->bound == test.bound ? node->high : guard;
}

static CacheEntry *cache_entry(const Guards *guards, uint32_t a, uint32_t b, uint32_t c) {
    return &guards->cache[mix(a, b, c) & (guards->cache_size - 1)];
}

// Also answers, with nonsense, once the budget is spent.
static bool recall(Guards *guards, uint32_t a, uint32_t b, uint32_t c, Guard *result) {
    const CacheEntry *entry = cache_entry(guards, a, b, c);
    bool is_known = entry->a == a && entry->b == b && entry->c == c;
    *result = is_known ? entry->result : GUARD_NEVER;
    return is_known || ++guards->steps > guards->budget;
}

static Guard remember(Guards *guards, uint32_t a, uint32_t b, uint32_t c, Guard result) {
    *cache_entry(guards, a, b, c) = (CacheEntry){a, b, c, result};
    return result;
}

Guard guard_combine(Guards *guards, Guard test, Guard then, Guard otherwise) {
    Guard result;
    if (recall(guards, test, then, otherwise, &result)) return result;
    GuardNode top = earlier(guards->nodes[test], earlier(guards->nodes[then], guards->nodes[otherwise]));
    Guard low = guard_choose(guards, low_of(guards, test, top), low_of(guards, then, top),
                             low_of(guards, otherwise, top));
    Guard high = guard_choose(guards, high_of(guards, test, top), high_of(guards, then, top),
                              high_of(guards, otherwise, top));
    return remember(guards, test, then, otherwise, make(guards, top, low, high));
}

bool guard_overlaps(Guards *guards, Guard a, Guard b) {
    if (!a || !b) return false;
    if (a == GUARD_ALWAYS || b == GUARD_ALWAYS || a == b) return true;
    Guard result;
    if (recall(guards, a, b, OVERLAP_KEY, &result)) return result;
    GuardNode top = earlier(guards->nodes[a], guards->nodes[b]);
    result = guard_overlaps(guards, low_of(guards, a, top), low_of(guards, b, top)) ||
             guard_overlaps(guards, high_of(guards, a, top), high_of(guards, b, top));
    return remember(guards, a, b, OVERLAP_KEY, result);
}

static Guard simplify_at(Guards *guards, Guard guard, Guard care, GuardNode top) {
    Guard care_low = low_of(guards, care, top), care_high = high_of(guards, care, top);
    if (!care_low) return guard_simplify(guards, high_of(guards, guard, top), care_high);
    if (!care_high) return guard_simplify(guards, low_of(guards, guard, top), care_low);
    if (guards->nodes[guard].symbol != top.symbol)
        return guard_simplify(guards, guard, guard_or(guards, care_low, care_high));
    Guard low = guard_simplify(guards, low_of(guards, guard, top), care_low);
    return make(guards, top, low, guard_simplify(guards, high_of(guards, guard, top), care_high));
}

Guard guard_simplify(Guards *guards, Guard guard, Guard care) {
    if (guard <= GUARD_ALWAYS || care <= GUARD_ALWAYS) return guard;
    if (guard == care) return GUARD_ALWAYS;
    Guard result;
    if (recall(guards, guard, care, SIMPLIFY_KEY, &result)) return result;
    result = simplify_at(guards, guard, care, earlier(guards->nodes[guard], guards->nodes[care]));
    return remember(guards, guard, care, SIMPLIFY_KEY, result);
}

typedef struct {
    SymbolTest is_chosen;
    const void *context;
    bool at_zero;
} Choosing;

static Guard remove_symbols(Guards *guards, Guard guard, const Choosing *choosing) {
    if (guard <= GUARD_ALWAYS) return guard;
    if (guards->visits[guard].walk == guards->walk) return guards->visits[guard].result;
    guards->steps++;
    GuardNode node = guards->nodes[guard];
    bool is_chosen = choosing->is_chosen(choosing->context, node.symbol);
    Guard result;
    if (is_chosen && choosing->at_zero) {
        Guard rest = remove_symbols(guards, node.bound >= 0 ? node.low : node.high, choosing);
        Guard is_zero = guard_without(guards, guard_at_most(guards, node.symbol, 0),
                                      guard_at_most(guards, node.symbol, -1));
        result = guard_and(guards, is_zero, rest);
    } else {
        Guard low = remove_symbols(guards, node.low, choosing);
        Guard high = remove_symbols(guards, node.high, choosing);
        result = is_chosen ? guard_or(guards, low, high) : make(guards, node, low, high);
    }
    guards->visits[guard] = (Visit){guards->walk, result};
    return result;
}

Guard guard_forget(Guards *guards, Guard guard, SymbolTest is_chosen, const void *context) {
    guards->walk++;
    return remove_symbols(guards, guard, &(Choosing){is_chosen, context, false});
}

Guard guard_at_zero(Guards *guards, Guard guard, SymbolTest is_chosen, const void *context) {
    guards->walk++;
    return remove_symbols(guards, guard, &(Choosing){is_chosen, context, true});
}

Guard guard_some_path(Guards *guards, Guard guard) {
    if (guard <= GUARD_ALWAYS) return guard;
    GuardNode node = guards->nodes[guard];
    return node.low ? make(guards, node, guard_some_path(guards, node.low), GUARD_NEVER)
                    : make(guards, node, GUARD_NEVER, guard_some_path(guards, node.high));
}

// Rebuilds the chain of `symbol` with its one living branch, `rest`, replaced by "always".
static bool split_chain(Guards *guards, Guard guard, uint32_t symbol, Guard *top, Guard *rest) {
    GuardNode node = guards->nodes[guard];
    if (node.symbol != symbol) {
        *top = guard ? GUARD_ALWAYS : GUARD_NEVER;
        if (!*rest) *rest = guard;
        return !guard || guard == *rest;
    }
    Guard low, high;
    if (!split_chain(guards, node.low, symbol, &low, rest)) return false;
    if (!split_chain(guards, node.high, symbol, &high, rest)) return false;
    *top = make(guards, node, low, high);
    return true;
}

bool guard_split_top(Guards *guards, Guard guard, Guard *top, Guard *rest) {
    *rest = GUARD_NEVER;
    guards->steps++;
    return guard > GUARD_ALWAYS && split_chain(guards, guard, guards->nodes[guard].symbol, top, rest);
}

static uint32_t count_nodes(Guards *guards, Guard guard, uint32_t limit, const Choosing *choosing) {
    if (guard <= GUARD_ALWAYS || !limit || guards->visits[guard].walk == guards->walk) return 0;
    guards->visits[guard].walk = guards->walk;
    const GuardNode *node = &guards->nodes[guard];
    uint32_t count = !choosing->is_chosen || choosing->is_chosen(choosing->context, node->symbol);
    count += count_nodes(guards, node->low, limit - count, choosing);
    return count + count_nodes(guards, node->high, limit - count, choosing);
}

uint32_t guard_count(Guards *guards, Guard guard, uint32_t limit, SymbolTest is_chosen, const void *context) {
    guards->walk++;
    return count_nodes(guards, guard, limit, &(Choosing){is_chosen, context, false});
}

uint32_t guard_count_once(Guards *guards, Guard guard, uint32_t limit, SymbolTest is_chosen,
                          const void *context) {
    KnownCount *known = &guards->counts[mix(guard, limit, is_chosen != NULL) % KNOWN_COUNTS];
    if (known->guard != guard || known->limit != limit || known->is_chosen != is_chosen)
        *known = (KnownCount){guard, limit, guard_count(guards, guard, limit, is_chosen, context), is_chosen};
    return known->count;
}

uint32_t guard_size(Guards *guards, Guard guard, uint32_t limit) {
    return guard_count_once(guards, guard, limit, NULL, NULL);
}
