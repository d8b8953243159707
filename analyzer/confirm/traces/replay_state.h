// The state of one trace's replay. replay.c reads the records, ledger.c pairs the buffers' events, and
// history.c follows memory through time: readings, steps, phases and dumps. Beside them, holdings.c keeps the
// peaks, trends.c growth, pools.c the program's own pools and lives.c single buffers.
#ifndef GPULINT_CONFIRM_TRACES_REPLAY_STATE_H
#define GPULINT_CONFIRM_TRACES_REPLAY_STATE_H

#include "confirm/traces/live_table.h"
#include "confirm/traces/released.h"

enum { DEVICE_COUNT = UINT8_MAX + 1, DOUBTS = 64, ORIGIN_BITS = 24, MOST_ORIGINS = 1 << ORIGIN_BITS };

typedef struct {
    Origin *origin;
    uint64_t bytes;
} Shape;

typedef struct {
    Stack *stack;
    Origin *origins;
} Site;

// A release that matched no live buffer. It is a misuse only if the runtime then refuses it, since an
// untracked call may have acquired the address.
typedef struct {
    uint64_t address;
    const Stack *stack;
    Released earlier; // its origin is NULL if none is remembered
} Doubt;

typedef struct {
    uint32_t tick;
    Phase *phase;
} PhaseStart;

typedef struct Pools Pools;

typedef struct {
    Execution *run;
    Process *process;
    uint32_t tick;
    uint64_t time;
    GPtrArray *modules;
    GArray *sites;

    LiveTable live;
    GArray *shapes;
    GHashTable *shape_numbers; // by size and origin; each is one more than the index
    ReleasedSet *released;
    GHashTable *extra_references; // by key, for the buffers that have more than one
    GHashTable *holds;            // the key of a mapping or a sub-buffer, to the key that it keeps alive
    uint64_t context;             // of the coming acquisitions
    GHashTable *created_contexts; // those that the program made, and has not destroyed
    GHashTable *owning_contexts;  // by key, for the buffers of those
    GHashTable *variables;        // by key, the static variable that a handle was created in
    GHashTable *variable_values;  // by such a variable, the key of the last handle created in it
    Doubt doubts[DOUBTS];
    size_t doubt_count;
    uint64_t releases;
    uint32_t last_reset_tick;
    size_t first_origin; // of this process, in the run's

    Ledger devices[DEVICE_COUNT], opencl, total;
    uint64_t live_bytes; // of every kind
    GArray *step_ticks, *phase_starts;
    Phase *phase;
    int64_t cached_before_phase;
    size_t slot; // of the timeline

    Peak *peaks[DEVICE_COUNT], *pinned_peak;
    Load load, slot_high;                               // of all devices: now, and at most in this slot
    uint64_t high_serial, slot_serials[TIMELINE_SLOTS]; // of the last new high: of all, and in each slot
    // Counts launches, synchronisations, copies that do more than fill a new buffer, and acquisitions after a
    // release.
    uint64_t work;
    uint64_t releases_before_work;
    GPtrArray *changed_origins; // since the last step
    Pools *pools;               // NULL until the first block
    GHashTable *open_lives;     // by key
} Replay;

#endif
