// A dense array with a hash index over it. The two grow apart, so that growing never holds two copies.
#include "confirm/traces/live_table.h"

#include <glib.h>

enum { FIRST_SLOT_COUNT = 1024 };

static size_t home_slot(const LiveTable *table, uint64_t key) {
    uint64_t hash = key * 0x9e3779b97f4a7c15U;
    return (hash ^ hash >> 32) * 0xd6e8feb86659fd93U >> 32 & (table->slot_count - 1);
}

static size_t next_slot(const LiveTable *table, size_t slot) { return (slot + 1) & (table->slot_count - 1); }

// Returns the slot that holds the key, or the empty one where it would go.
static size_t slot_of(const LiveTable *table, uint64_t key) {
    size_t slot = home_slot(table, key);
    while (table->slots[slot] && table->buffers[table->slots[slot] - 1].key != key)
        slot = next_slot(table, slot);
    return slot;
}

static void enter(LiveTable *table, size_t index) {
    size_t slot = home_slot(table, table->buffers[index].key);
    while (table->slots[slot]) slot = next_slot(table, slot);
    table->slots[slot] = (uint32_t)index + 1;
}

static void grow_index(LiveTable *table) {
    g_free(table->slots);
    table->slot_count = MAX(table->slot_count * 2, FIRST_SLOT_COUNT);
    table->slots = g_new0(uint32_t, table->slot_count);
    for (size_t i = 0; i < table->count; i++) enter(table, i);
}

LiveBuffer *live_table_find(const LiveTable *table, uint64_t key) {
    uint32_t entry = table->count ? table->slots[slot_of(table, key)] : 0;
    return entry ? &table->buffers[entry - 1] : NULL;
}

void live_table_add(LiveTable *table, LiveBuffer buffer) {
    if (table->count >= table->slot_count / 3 * 2) grow_index(table);
    if (table->count == table->capacity) {
        table->capacity = MAX(table->capacity * 2, FIRST_SLOT_COUNT);
        table->buffers = g_renew(LiveBuffer, table->buffers, table->capacity);
    }
    table->buffers[table->count] = buffer;
    enter(table, table->count++);
}

// Moves later entries of the same cluster back, so that no search stops early at the hole.
static void close_hole(LiveTable *table, size_t hole) {
    size_t mask = table->slot_count - 1;
    for (size_t slot = next_slot(table, hole); table->slots[slot]; slot = next_slot(table, slot)) {
        size_t home = home_slot(table, table->buffers[table->slots[slot] - 1].key);
        if (((slot - home) & mask) < ((slot - hole) & mask)) continue;
        table->slots[hole] = table->slots[slot];
        hole = slot;
    }
    table->slots[hole] = 0;
}

void live_table_remove(LiveTable *table, LiveBuffer *buffer) {
    close_hole(table, slot_of(table, buffer->key));
    const LiveBuffer *last = &table->buffers[--table->count];
    if (buffer == last) return;
    table->slots[slot_of(table, last->key)] = (uint32_t)(buffer - table->buffers) + 1;
    *buffer = *last;
}

void live_table_clear(LiveTable *table) {
    g_free(table->buffers);
    g_free(table->slots);
    *table = (LiveTable){0};
}
