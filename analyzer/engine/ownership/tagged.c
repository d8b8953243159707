// A release has a tag if its condition holds for only one value of a number in the struct.
#include "engine/ownership/tagged.h"

#include "engine/state/memory_read.h"
#include "engine/state/value.h"
#include "engine/summary/summary.h"

#include <stdlib.h>

enum { MIN_RELEASES = 8 };

typedef struct {
    const FieldRelease *release;
    uint32_t place; // in the row
    bool is_tagged;
    int64_t value;
} Entry;

struct TagIndex {
    const Field *tag;
    Entry *entries; // the untagged ones, and then by value; otherwise in the row's order
    uint32_t count, untagged_count;
};

// Empty if `least` is above `most`.
typedef struct {
    int64_t least, most;
    bool is_known;
} Range;

// A range of the symbol's values, outside which the guard cannot hold. `known` is by guard.
static Range range_of(const Summary *summary, Guard guard, uint32_t symbol, Range *known) {
    if (guard <= GUARD_ALWAYS) return guard ? (Range){INT64_MIN, INT64_MAX, true} : (Range){1, 0, true};
    if (known[guard].is_known) return known[guard];
    const GuardNode *node = &summary->guards[guard];
    Range low = range_of(summary, node->low, symbol, known),
          high = range_of(summary, node->high, symbol, known);
    if (node->symbol == symbol && node->bound < INT64_MAX) {
        low.most = MIN(low.most, node->bound);
        high.least = MAX(high.least, node->bound + 1);
    }
    if (low.least > low.most || high.least > high.most)
        return known[guard] = low.least > low.most ? high : low;
    return known[guard] = (Range){MIN(low.least, high.least), MAX(low.most, high.most), true};
}

// Returns the release's tag, or NULL. If `wanted` is not NULL, no other will do.
static const Field *find_tag(const FieldRelease *release, const Field *wanted, int64_t *value) {
    const Summary *summary = release->summary;
    for (uint32_t i = 1; summary && release->may > GUARD_ALWAYS && i < summary->term_count; i++) {
        const SavedTerm *address = &summary->terms[summary->terms[i].left];
        if (summary->terms[i].kind != TERM_INITIAL || address->kind != TERM_FIELD ||
            address->left != release->base)
            continue;
        const Field *field = address->entity;
        if (field->shape != IR_INTEGER || (wanted && field != wanted)) continue;
        g_autofree Range *known = g_new0(Range, summary->guard_count);
        Range range = range_of(summary, release->may, i, known);
        *value = range.least;
        if (range.least == range.most) return field;
    }
    return NULL;
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->is_tagged != b->is_tagged) return a->is_tagged - b->is_tagged;
    if (a->is_tagged && a->value != b->value) return a->value < b->value ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

static uint32_t count_releases(const FieldRelease *releases) {
    uint32_t count = 0;
    for (; releases; releases = releases->next_in_row) count++;
    return count;
}

const TagIndex *tagged_index(Arena *arena, const FieldRelease *releases) {
    TagIndex index = {.count = count_releases(releases)};
    if (index.count < MIN_RELEASES) return NULL;
    index.entries = ARENA_ARRAY(arena, Entry, index.count);
    for (uint32_t i = 0; releases; releases = releases->next_in_row, i++) {
        int64_t value = 0;
        const Field *tag = find_tag(releases, index.tag, &value);
        if (tag) index.tag = tag;
        index.entries[i] = (Entry){releases, i, tag != NULL, value};
        index.untagged_count += !tag;
    }
    qsort(index.entries, index.count, sizeof(Entry), compare_entries);
    return index.tag ? arena_copy(arena, &index, sizeof index) : NULL;
}

// The first tagged entry whose value is not below this one, or with `is_past` the first above it.
static const Entry *bound_of(const TagIndex *index, int64_t value, bool is_past) {
    uint32_t low = index->untagged_count;
    for (uint32_t high = index->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (index->entries[middle].value < value || (is_past && index->entries[middle].value == value))
            low = middle + 1;
        else
            high = middle;
    }
    return &index->entries[low];
}

static const FieldRelease *const *with_tag(Arena *arena, const TagIndex *index, int64_t value) {
    const Entry *plain = index->entries, *plain_end = plain + index->untagged_count;
    const Entry *own = bound_of(index, value, false), *own_end = bound_of(index, value, true);
    const FieldRelease **list =
        ARENA_ARRAY(arena, const FieldRelease *, index->untagged_count + (own_end - own) + 1);
    for (const FieldRelease **next = list; plain < plain_end || own < own_end; next++)
        *next =
            (own == own_end || (plain < plain_end && plain->place < own->place) ? plain++ : own++)->release;
    return list;
}

const FieldRelease *const *tagged_releases(Frame *frame, const TagIndex *index, const FieldRelease *releases,
                                           Term *base) {
    Term *address = index ? term_find(&frame->terms, TERM_FIELD, base, NULL, 0, index->tag) : NULL;
    const Term *tag = address && address->cell ? value_single(memory_load(frame, address)) : NULL;
    if (tag && tag->kind == TERM_CONSTANT) return with_tag(frame->arena, index, tag->number);
    const FieldRelease **list = ARENA_ARRAY(frame->arena, const FieldRelease *, count_releases(releases) + 1);
    for (const FieldRelease **next = list; releases; releases = releases->next_in_row) *next++ = releases;
    return list;
}
