// A ring of released buffers, with a tree over it for finding the one around an address.
#include "confirm/traces/released.h"

enum { REMEMBERED = 4096 };

struct ReleasedSet {
    GTree *by_range;
    Released ring[REMEMBERED]; // an entry with no origin is empty
    size_t next;
};

// The ranges in the tree never overlap, so a range that overlaps one of them can count as equal to it.
static int compare_ranges(const void *left, const void *right) {
    const Released *a = left, *b = right;
    if (a->start < b->start) return b->start - a->start < a->length ? 0 : -1;
    return a->start - b->start < b->length ? 0 : 1;
}

ReleasedSet *released_new(void) {
    ReleasedSet *set = g_new0(ReleasedSet, 1);
    set->by_range = g_tree_new(compare_ranges);
    return set;
}

void released_free(ReleasedSet *set) {
    g_tree_unref(set->by_range);
    g_free(set);
}

static void forget(ReleasedSet *set, Released *entry) {
    g_tree_remove(set->by_range, entry);
    entry->origin = NULL;
}

void released_reuse(ReleasedSet *set, uint64_t start, uint64_t length) {
    Released range = {.start = start, .length = length};
    for (Released *entry; (entry = g_tree_lookup(set->by_range, &range));) forget(set, entry);
}

void released_add(ReleasedSet *set, Released buffer) {
    Released *entry = &set->ring[set->next++ % REMEMBERED];
    if (entry->origin) forget(set, entry);
    released_reuse(set, buffer.start, buffer.length);
    *entry = buffer;
    g_tree_insert(set->by_range, entry, entry);
}

const Released *released_around(const ReleasedSet *set, uint64_t key) {
    return g_tree_lookup(set->by_range, &(Released){.start = key, .length = 1});
}
