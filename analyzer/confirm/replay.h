// Replays one process's trace into the run. replay.c reads the records, ledger.c pairs the buffers' events,
// and history.c follows memory through time: readings, steps, phases and dumps.
#ifndef GPULINT_CONFIRM_REPLAY_H
#define GPULINT_CONFIRM_REPLAY_H

#include "confirm/live_table.h"
#include "confirm/released.h"
#include "confirm/trace_reader.h"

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
} Replay;

// `nvml` is the launcher's readings that concern this process, as TraceRecords in time order.
void replay_trace(Execution *run, Process *process, TraceReader *reader, const GArray *nvml);

// Takes any record with a site and no payload. `site` is NULL only for a nested release.
void ledger_apply(Replay *replay, const TraceRecord *record, Site *site);
// Counts what is still live as lost.
void ledger_close(Replay *replay);

void history_begin(Replay *replay);
void history_advance(Replay *replay, uint64_t time);
// `sign` is 1 for a buffer that comes to life, and -1 for one that ends.
void history_count(Replay *replay, Origin *origin, uint64_t bytes, int sign);
void history_count_loss(Replay *replay, Origin *origin, uint64_t bytes, uint32_t tick);
void history_add_reading(Replay *replay, const TraceRecord *record);
void history_add_step(Replay *replay);
void history_enter_phase(Replay *replay, const char *name);
void history_add_dump(Replay *replay, const char *label);
void history_end(Replay *replay);

#endif
