// All that is kept of a run once its traces have been read. Its size grows with the program's call sites and
// not with the number of events.
#ifndef GPULINT_CONFIRM_TRACES_EXECUTION_H
#define GPULINT_CONFIRM_TRACES_EXECUTION_H

#include "base/arena.h"
#include "confirm/traces/traces.h"
#include "runtime/trace_format.h"

enum { DEVICE_PAGE_BYTES = 2 << 20, TIMELINE_SLOTS = 240 };

typedef struct {
    const char *path;
    const char *build_id; // in hexadecimal; may be empty
} Module;

typedef struct {
    const Module *module; // NULL for code in no file
    uint64_t offset;
} CodeAddress;

typedef struct {
    const char *function; // NULL if unknown
    const char *path;     // NULL without debug information
    uint32_t line;
} Frame;

// One way to reach one API call. Processes that run the same program share it.
typedef struct {
    const char *call;
    const CodeAddress *addresses;
    size_t address_count;
    const Frame *frames; // the program's own, inlined ones too, from the innermost out
    size_t frame_count;
    bool is_inside_library; // a library that is not the project's made the call for itself
    bool may_hide_release;  // its module has the static runtime, and destructors that may outlast that
    uint64_t uses, releases, trims;
    int64_t *timeline; // the change in its live bytes in each slot, or NULL
} Stack;

// The bytes that the tracked buffers account for in a memory reading.
typedef struct {
    int64_t bytes;
    int64_t paged;   // the same, with each buffer rounded up as a device would
    int64_t managed; // the part of `paged` that may be on no device
    int64_t cached;  // kept by pools, in no buffer
} Ledger;

// A tick counts a process's records, and so orders everything in it.
typedef struct {
    uint32_t tick;
    uint64_t time, used, free;
    Ledger ledger;
} Reading;

typedef struct {
    TraceSource source;
    int device;
    GArray *readings; // thinned out in a long run, but with the latest
} Series;

typedef struct {
    TraceHeader header;
    bool is_cut_short; // its trace lacks the end
    uint32_t ticks;
    uint64_t steps;
    GArray *series;
    uint64_t numbered_calls;
    const Stack *injected_failure;
    const Stack *out_of_memory;
    const Stack *last_failure;  // of any tracked call
    uint32_t last_failure_tick; // 0 if none failed
    uint64_t cached_bytes;      // by pools, at the last reading
} Process;

// The buffers that one stack acquired on one device in one process.
typedef struct Origin {
    const Process *process;
    Stack *stack;
    TraceKind kind;
    int device;
    uint64_t acquired, released;
    uint64_t live_count, live_bytes;
    uint64_t next_numbered_call; // after its first buffer
    uint64_t rounds;             // runs of its acquisitions in which the process released nothing
    uint64_t releases_before_last;
    uint32_t last_acquired_tick;
    // Those that the program never released:
    uint64_t lost_count, lost_bytes;
    uint64_t reclaimed_count; // of them, by the end of their context
    uint64_t kept_count;      // of them, handles that a static variable still held
    uint32_t first_lost_tick, last_lost_tick;
    uint64_t first_lost_step, last_lost_step;
    struct Origin *sibling; // of the same site
    uint32_t number;
} Origin;

typedef enum {
    MISUSE_DOUBLE_RELEASE,
    MISUSE_WRONG_CALL, // the call cannot release that kind of memory
    MISUSE_INTERIOR,   // a release through a pointer into the middle
    MISUSE_UNKNOWN,    // the runtime refused to release something that no tracked call had acquired
    MISUSE_USE_AFTER_RELEASE,
} MisuseKind;

typedef struct {
    MisuseKind kind;
    const Stack *stack;
    const Stack *acquired_at, *released_at; // NULL where they do not apply
    TraceKind buffer_kind;
    uint64_t count, bytes; // bytes of the first such buffer
} Misuse;

// All the stretches of the run with one name, in all processes.
typedef struct {
    const char *name; // NULL for what comes before a process's first mark
    uint64_t entered, steps;
    uint64_t acquired_bytes, lost_bytes;
    uint64_t peak_bytes, cached_bytes; // the most in any one process; cached as the phase ended
    uint64_t most_added_to_cache;      // in any one stretch
    int64_t growth;
    int64_t measured[SOURCE_COUNT];
    bool is_measured[SOURCE_COUNT];
} Phase;

typedef struct {
    const Stack *stack;
    TraceKind kind;
    uint64_t count, bytes;
} DumpRow;

typedef struct {
    const Process *process;
    const char *label;
    uint64_t count, bytes;
    const DumpRow *rows; // the largest, in falling order
    size_t row_count;
} Dump;

typedef struct {
    uint64_t start_time, end_time;
    int64_t measured[SOURCE_COUNT][TIMELINE_SLOTS]; // the change in each slot
    bool is_measured[SOURCE_COUNT];
    const Phase *phases[TIMELINE_SLOTS]; // of the first process that has any
    const Process *phases_of;
} Timeline;

typedef struct {
    const char *text; // the cause, and what to do about it
    bool is_error;    // some of the run is unknown
} Problem;

// What the launcher knew of the program, for when nothing was tracked.
typedef struct {
    bool was_launched, uses_shared_runtime, uses_static_runtime, lacks_driver, offered_cupti;
    uint64_t fail_call;
} LaunchFacts;

struct Execution {
    Arena *arena;
    GPtrArray *processes, *origins, *stacks, *misuses, *phases;
    GHashTable *stacks_by_key, *modules_by_key, *phases_by_name;
    GArray *dumps, *problems;
    uint64_t dumps_left_out;
    GPtrArray *notices[NOTICE_COUNT]; // their subjects, each once
    int notice_status[NOTICE_COUNT];
    Timeline timeline;
    uint32_t flags; // of all the traces
    uint64_t events, acquisitions, memory_acquisitions;
    const Stack *pool_threshold_set_at;
    uint64_t pool_threshold;
    TraceHeader program;  // the launcher's record of how the program ended; its flags are 0 without one
    GArray *launchers;    // the TraceHeader of each, since one folder may serve a job's nodes
    GArray *left_running; // the pids of the processes that outlasted a launcher's wait
    LaunchFacts launch;
    bool is_stale; // a source file is newer than the program or library that was built from it
};

Execution *execution_new(void);
void execution_add_problem(Execution *run, bool is_error, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool execution_is_simulated(const Execution *run);
// False if the run says nothing about the program's buffers.
bool execution_was_tracked(const Execution *run);
// Whether the trace has all of a process that ended with status 0. Only then is a live buffer a lost one.
bool process_ended_well(const Process *process);
const Series *process_series(const Process *process, TraceSource source, int device);
// The readings to show where there are several kinds, or SOURCE_COUNT for none.
TraceSource execution_main_source(const Execution *run);

// Whether a kind's bytes are in the device's own readings.
static inline bool kind_is_on_device(TraceKind kind) {
    return kind <= KIND_MANAGED || kind == KIND_PHYSICAL || kind == KIND_ARRAY || kind == KIND_OPENCL;
}

#endif
