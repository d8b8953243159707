// The trace: what the tracker writes while a program runs, and `gpulint confirm` reads afterwards.
//
// One file holds one process: a TraceHeader, then TraceRecords in the order in which things happened, in the
// writer's byte order. A record with a payload is followed by `bytes` bytes, padded to a whole record.
#ifndef GPULINT_RUNTIME_TRACE_FORMAT_H
#define GPULINT_RUNTIME_TRACE_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

#define TRACE_MAGIC "GLTRACE"
#define TRACE_SUFFIX ".gltrace"
#define TRACE_UNKNOWN UINT64_MAX

// The tracker's settings. It does nothing unless the first is set.
#define TRACE_DIR_VARIABLE "GPULINT_TRACE_DIR"
#define TRACE_FAIL_CALL_VARIABLE "GPULINT_FAIL_CALL"
// The size of each simulated device, which goes before GPULINT_SIMULATED_MIB.
#define TRACE_DEVICE_BYTES_VARIABLE "GPULINT_SIMULATED_BYTES"
#define TRACE_MOST_DEVICE_BYTES ((uint64_t)1 << 40)

// Each version only adds types of record, kinds and flags, so a reader takes all up to its own.
enum { TRACE_VERSION = 3, TRACE_MAX_FRAMES = 48, TRACE_MAX_PAYLOAD = 8192 };

enum {
    TRACE_SIMULATED = 1 << 0,
    TRACE_EXITED = 1 << 1,   // `exit_status` is set
    TRACE_KILLED = 1 << 2,   // `exit_status` is a signal; only the launcher knows
    TRACE_LAUNCHER = 1 << 3, // written by `gpulint confirm` about the program `pid`: its end, NVML's readings
    TRACE_ENDED = TRACE_EXITED | TRACE_KILLED,
    TRACE_BY_PRELOAD = 1 << 4,
    TRACE_BY_LINK_WRAP = 1 << 5,
    TRACE_BY_CUPTI = 1 << 6,
};

// Kept up to date after every record, so that it is right whenever the process dies.
typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t flags;
    uint64_t length;                // of the header and all complete records; the file may be longer
    uint64_t start_time, last_time; // nanoseconds since 1970, advancing with the monotonic clock
    uint64_t lost_records;          // those that came after a write failed
    int32_t write_error;            // the errno of that failure
    int32_t exit_status;
    int32_t pid;
    int32_t rank; // in a multi-process job, or -1
    char host[64];
} TraceHeader;

typedef enum {
    // These have a payload.
    RECORD_MODULE = 1, // site: its number, from 1; address: bytes of build id; payload: build id, then path
    RECORD_SITE,   // site: its number, from 1; address: frame count; payload: frames, then the call's name
    RECORD_PHASE,  // payload: the name of the phase that begins
    RECORD_DUMP,   // payload: a label for the list of buffers that are live now
    RECORD_NOTICE, // kind: TraceNotice; address: a status; payload: its subject
    // These have no payload, and have a site.
    RECORD_ACQUIRE, // address, bytes
    RECORD_RETAIN,  // address: gets one more reference
    RECORD_RELEASE, // address; written before the call, so that no thread can be given the address first
    RECORD_REFUSED, // address: its release was rejected as an invalid pointer
    RECORD_HOLD,    // address: a mapping or a sub-buffer; bytes: the buffer that it keeps alive
    RECORD_UNMAP,   // address, bytes: a range of mappings
    RECORD_USE,     // address: the destination of a copy or a fill; bytes: the source, or 0
    RECORD_FAILED,  // address: the status; bytes: what was asked for; from version 3, its kind and device
    RECORD_RESET,   // the device's primary context is destroyed
    RECORD_POOL_THRESHOLD, // bytes: what a pool may keep
    RECORD_POOL_TRIM,
    // These have neither.
    RECORD_STEP,
    RECORD_READING, // kind: TraceSource; address: bytes in use; bytes: bytes free, or TRACE_UNKNOWN
    RECORD_CONTEXT, // address: the context of the acquisitions that follow, or 0 if it is not known
    // These have a site again. A context that no record created is a device's primary one.
    RECORD_CONTEXT_CREATE,  // address
    RECORD_CONTEXT_DESTROY, // address
    // Only the launcher writes these.
    RECORD_ORPHAN_END, // site: a pid; flags: TRACE_EXITED or TRACE_KILLED; address: the status or the signal
    RECORD_LEFT_RUNNING, // site: the pid of a process that the launcher stopped waiting for
    // From version 3. It has no site.
    RECORD_WORK, // bytes: the launches and synchronisations since the last such record
    // From version 3, and only on the simulator. It has a site.
    RECORD_RACE, // address: a buffer; bytes: a TraceRace
    RECORD_TYPE_LIMIT,
} TraceRecordType;

typedef enum {
    RACE_RELEASE,    // nothing orders the release after the work on the buffer
    RACE_ALLOCATION, // nor the use after its allocation
    RACE_CALLBACK,   // the release is made by a stream's host function
    RACE_COUNT,
} TraceRace;

typedef enum {
    KIND_DEVICE,
    KIND_POOL,
    KIND_MANAGED,
    KIND_PINNED,
    KIND_GRAPH,      // allocated during stream capture, and so the graph's own
    KIND_PHYSICAL,   // cuMemCreate
    KIND_REGISTERED, // the program's own memory, pinned
    KIND_ARRAY,
    KIND_OPENCL,
    KIND_STREAM,
    KIND_EVENT,
    KIND_MEMORY_POOL,
    KIND_HANDLE,
    KIND_DESCRIPTOR,
    KIND_BLOCK, // a part of another buffer, which the program's own pool handed out
    KIND_COUNT,
} TraceKind;

typedef enum {
    SOURCE_CUDA,         // cudaMemGetInfo or cuMemGetInfo: the whole of one device
    SOURCE_NVML_PROCESS, // site: a pid; its memory on all devices
    SOURCE_NVML_DEVICES, // all processes on all devices
    SOURCE_HOST,         // the process's resident memory, for an OpenCL device that uses host memory
    SOURCE_POOLS,        // the pools of one device; "free" is what they have reserved and do not use
    SOURCE_COUNT,
} TraceSource;

typedef enum {
    NOTICE_NO_DRIVER,
    NOTICE_CUPTI_MISSING,
    NOTICE_CUPTI_TAKEN,
    NOTICE_CUPTI_FAILED,
    NOTICE_NOT_SIMULATED, // the call failed, or left its results unset
    NOTICE_SKIPPED,       // the simulator let a computation succeed without doing it
    NOTICE_COUNT,
} TraceNotice;

enum {
    EVENT_NUMBERED = 1 << 0,  // an allocation or copy that --fail-call counts
    EVENT_INJECTED = 1 << 1,  // and that it made fail
    EVENT_NESTED = 1 << 2,    // a release inside another tracked call, which is never the program's mistake
    EVENT_TO_HOST = 1 << 3,   // the call says that the destination is host memory
    EVENT_FROM_HOST = 1 << 4, // or the source
    EVENT_OUT_OF_MEMORY = 1 << 5, // why it failed
    EVENT_INTO_STATIC = 1 << 6,   // a handle went into a static variable, whose address is in `bytes`
};

typedef struct {
    uint8_t type;
    uint8_t kind;
    uint8_t flags;
    uint8_t device;
    uint32_t site;
    uint64_t time;
    uint64_t address;
    uint64_t bytes;
} TraceRecord;

_Static_assert(sizeof(TraceHeader) == 128 && sizeof(TraceRecord) == 32, "the layout is the format");

// A frame is a module's number (0 for none) above an address inside the call instruction, as the module's
// debug information counts addresses.
enum { TRACE_FRAME_MODULE_SHIFT = 48 };

static inline bool trace_version_is_known(uint32_t version) {
    return version >= 1 && version <= TRACE_VERSION;
}

// These kinds have no size.
static inline bool trace_kind_is_handle(TraceKind kind) {
    return kind >= KIND_STREAM && kind <= KIND_DESCRIPTOR;
}

static inline bool trace_has_payload(const TraceRecord *record) { return record->type <= RECORD_NOTICE; }

static inline uint64_t trace_padded(uint64_t bytes) {
    return (bytes + sizeof(TraceRecord) - 1) / sizeof(TraceRecord) * sizeof(TraceRecord);
}

#endif
