// The buffers that are live, by key. A run that leaks may have millions, so they are kept
// more tightly than a GHashTable would keep them.
#ifndef GPULINT_CONFIRM_TRACES_LIVE_TABLE_H
#define GPULINT_CONFIRM_TRACES_LIVE_TABLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    uint32_t tick;
    uint32_t shape : 30;      // the number of its origin and size, which many buffers share
    uint32_t was_written : 1; // by a copy or a fill
    uint32_t was_misused : 1; // it has its finding, and is not a leak as well
} LiveBuffer;

// Starts zeroed. Adding or removing a buffer moves the others.
typedef struct {
    LiveBuffer *buffers;
    size_t count, capacity;
    uint32_t *slots; // open addressing; each is an index into `buffers` plus one, or 0
    size_t slot_count;
} LiveTable;

LiveBuffer *live_table_find(const LiveTable *table, uint64_t key);
// The key must not be there yet.
void live_table_add(LiveTable *table, LiveBuffer buffer);
// The last buffer takes its place.
void live_table_remove(LiveTable *table, LiveBuffer *buffer);
void live_table_clear(LiveTable *table);

#endif
