// All that is kept of a run once its traces have been read. Its size grows with the program's call sites and
// not with the number of events.
#ifndef GPULINT_CONFIRM_TRACES_EXECUTION_H
#define GPULINT_CONFIRM_TRACES_EXECUTION_H

#include "base/arena.h"
#include "confirm/traces/traces.h"
#include "runtime/trace_format.h"

enum { DEVICE_PAGE_BYTES = 2 << 20, TIMELINE_SLOTS = 240, PINNED_MEMORY = -1 };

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

// The line that tells one kind of buffers apart from others, rather than the wrapper that they all share.
typedef struct {
    Frame frame;
    TraceKind kind;
} UserLine;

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
    int64_t *timeline;         // the change in its share of the devices in each slot, or NULL
    const UserLine *user_line; // NULL if it acquired nothing
    size_t user_frame;         // the index of that line among its frames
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

typedef struct Process Process;
typedef struct Origin Origin;
typedef struct Phase Phase;

typedef struct {
    uint64_t count, bytes;
} Amount;

typedef struct {
    const Origin *origin;
    Amount amount;
} Holding;

typedef struct {
    uint32_t tick;
    uint64_t time, step; // the step is 0 before the first mark
    const Phase *phase;
} Moment;

typedef struct {
    uint64_t bytes;
    uint64_t lent; // the part that is in the blocks of the program's own pools
} Load;

// The most that one process held on one device, or in pinned host memory.
typedef struct {
    const Process *process;
    int device; // or PINNED_MEMORY
    Load most;
    Moment moment;
    Ledger ledger;
    GArray *holdings;
    // While the trace is replayed:
    Load now;
    uint64_t serial;
} Peak;

// The first allocation that a process could not make for want of memory, and did not make at once on a retry.
typedef struct {
    const Stack *stack; // NULL if there was none
    const Peak *peak;   // of the memory that ran out
    uint64_t asked_bytes;
    Moment moment;
    uint64_t held_bytes;
    Ledger ledger;
    GArray *holdings;
    bool may_be_retried, went_to_managed;
} Shortage;

// A steady rise in an origin's live bytes.
typedef struct {
    uint64_t bytes_per_step; // 0 if there is none
    uint64_t steps;
    Amount top;
    uint32_t last_tick;
    bool is_marked;  // the steps are the program's own marks
    bool falls_back; // and then rises again, as in each epoch
} Trend;

typedef struct Climb Climb;

struct Process {
    TraceHeader header;
    bool is_cut_short; // its trace lacks the end
    uint32_t ticks;
    uint64_t steps;
    GArray *series;
    uint64_t numbered_calls;
    const Stack *injected_failure;
    Shortage shortage;
    uint64_t retried_allocations; // that failed, and succeeded once memory was released
    const Stack *last_failure;    // of any tracked call
    uint32_t last_failure_tick;   // 0 if none failed
    uint64_t cached_bytes;        // by pools, at the last reading
    uint64_t own_cached_bytes;    // by the program's own pools, at the end
};

// The buffers that one stack acquired on one device in one process.
struct Origin {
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
    uint64_t reclaimed_count;      // of them, by the end of their context
    uint64_t kept_count;           // of them, handles that a static variable still held
    uint64_t slab_count;           // of them, those that served the program's own pool
    uint64_t lost_before_shortage; // in bytes
    uint32_t first_lost_tick, last_lost_tick;
    uint64_t first_lost_step, last_lost_step;
    Origin *sibling; // of the same site
    uint32_t number;
    Peak *peak;      // that it counts towards, or NULL
    bool backs_pool; // its share of that is what the pool has cached, since its blocks have the rest
    Trend trend;
    // For holdings.c and trends.c, while the trace is replayed:
    Amount held, at_peak;
    uint64_t peak_serial, pending_serial;
    int64_t pending_bytes;
    uint32_t pending_slot;
    bool changed_in_step;
    Climb *by_step, *by_work;
};

// One buffer, from its acquisition to its end.
typedef struct {
    const Origin *origin;
    uint64_t address, bytes;
    uint32_t start_tick, end_tick; // the end's is 0 if none was seen
    uint64_t start_time, end_time;
    bool is_slab;
} Life;

typedef enum {
    MISUSE_DOUBLE_RELEASE,
    MISUSE_WRONG_CALL, // the call cannot release that kind of memory
    MISUSE_INTERIOR,   // a release through a pointer into the middle
    MISUSE_UNKNOWN,    // the runtime refused to release something that no tracked call had acquired
    MISUSE_USE_AFTER_RELEASE,
    // In the order of TraceRace.
    MISUSE_RELEASE_RACE,
    MISUSE_ALLOCATION_RACE,
    MISUSE_RELEASE_IN_CALLBACK,
} MisuseKind;

typedef struct {
    MisuseKind kind;
    const Stack *stack;
    const Stack *acquired_at, *released_at; // NULL where they do not apply
    TraceKind buffer_kind;
    uint64_t count, bytes; // bytes of the first such buffer
} Misuse;

// All the stretches of the run with one name, in all processes.
struct Phase {
    const char *name; // NULL for what comes before a process's first mark
    uint64_t entered, steps;
    uint64_t steps_in_process; // that is being replayed
    uint64_t acquired_bytes, lost_bytes;
    uint64_t peak_bytes, cached_bytes; // the most in any one process; cached as the phase ended
    uint64_t most_added_to_cache;      // in any one stretch
    int64_t growth;
    int64_t measured[SOURCE_COUNT];
    bool is_measured[SOURCE_COUNT];
};

typedef struct {
    const Stack *stack;
    TraceKind kind;
    uint64_t count, bytes;
    bool is_cache;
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
    uint64_t device_bytes; // the simulated device's, if the user chose it
} LaunchFacts;

struct Execution {
    Arena *arena;
    GPtrArray *processes, *origins, *stacks, *misuses, *phases, *peaks;
    GHashTable *stacks_by_key, *modules_by_key, *phases_by_name;
    GArray *dumps, *problems;
    uint64_t dumps_left_out;
    GArray *lives; // NULL unless they were asked for
    StepRange wanted_steps;
    uint64_t lives_left_out;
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
    const uint64_t *fitted_size; // that a search found, and this run was made with; or NULL
    bool is_stale;               // a source file is newer than the program or library that was built from it
};

Execution *execution_new(void);
void execution_add_problem(Execution *run, bool is_error, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool execution_is_simulated(const Execution *run);
// False if the run says nothing about the program's buffers.
bool execution_was_tracked(const Execution *run);
// Whether the trace has all of a process that ended with status 0. Only then is a live buffer a lost one.
bool process_ended_well(const Process *process);
const Series *process_series(const Process *process, TraceSource source, int device);
// The latest reading of a device's free memory that is not after `tick`, or else the first; NULL for none.
const Reading *process_reading_at(const Process *process, int device, uint32_t tick);
// What tracked buffers take of a device.
uint64_t ledger_footprint(const Ledger *ledger);
// The highest of any process on any device, or NULL if no device memory was acquired.
const Peak *execution_peak(const Execution *run);
// Whether no process ran out of memory, and no peak is above `most_bytes`.
bool execution_fits(const Execution *run, uint64_t most_bytes);
size_t timeline_slot(const Timeline *timeline, uint64_t time);
// The readings to show where there are several kinds, or SOURCE_COUNT for none.
TraceSource execution_main_source(const Execution *run);

// What a buffer takes of a device, which rounds it up.
uint64_t buffer_footprint(TraceKind kind, uint64_t bytes);

// Whether a kind's bytes are in the device's own readings.
static inline bool kind_is_on_device(TraceKind kind) {
    return kind <= KIND_MANAGED || kind == KIND_PHYSICAL || kind == KIND_ARRAY || kind == KIND_OPENCL;
}

#endif
