// What the front ends (the wrappers and CUPTI) tell the tracker. Every function is thread-safe, keeps errno,
// and does nothing while the tracker is off.
#ifndef GPULINT_RUNTIME_TRACKER_TRACKER_H
#define GPULINT_RUNTIME_TRACKER_TRACKER_H

#include "trace_format.h"

#define EXPORTED __attribute__((visibility("default")))

// The simulator's notices come through gpulint_tracker_mark too, as the first plus a TraceNotice, and so does
// the library work that it skips. A race comes as a TraceRecord, and belongs to the call that is under way.
enum { MARK_RACE = 98, MARK_WORK = 99, MARK_FIRST_NOTICE = 100 };

// An API call in progress. One operation is often several nested calls, and only the outermost counts.
typedef struct {
    const char *name;   // a string constant
    const void *caller; // the return address at which its stack begins, or NULL for the whole stack
    bool is_tracked;    // the tracker is on, and this is the outermost call
    bool is_nested;
    uint8_t flags;      // for its records
    uint32_t site;      // once known
    const void *result; // where it writes the handle that it creates, or NULL
    uint64_t context;   // the CUDA context that it runs in, or TRACE_UNKNOWN for the tracker to ask
} Call;

Call tracker_begin(const char *name, const void *caller);
void tracker_end(Call *call);

// Adds the call's site and flags to the record. Of a nested call only releases are kept: a library's
// destructor may release what an untracked call of that library acquired. One that only repeats the outer
// call's is not.
void tracker_record(Call *call, TraceRecord record);
void tracker_acquired(Call *call, TraceKind kind, int device, uint64_t address, uint64_t bytes);
void tracker_releasing(Call *call, TraceKind kind, uint64_t address);
void tracker_notice(TraceNotice notice, int status, const char *subject);
void tracker_add_flags(uint32_t header_flags);
bool tracker_is_on(void);

// Names the function that gives the calling thread's CUDA context. Until a program creates a context of its
// own there is no need to ask, and no driver may be loaded to answer.
void tracker_set_context_query(uint64_t (*query)(void));

// Records that the process ends now, with no exit handlers. It is safe in a signal handler and after vfork.
void tracker_exiting_at_once(int status);

// Counts a launch or a synchronisation. These tell a loop that trains from one that sets up.
void tracker_count_work(void);

// Counts an allocation or a copy, and says whether this is the one that must fail.
bool tracker_must_fail(Call *call);

// Memory readings are slow, so each occasion has an allowance of them. None is due once the process exits.
typedef enum { OCCASION_CALL, OCCASION_SYNCHRONISE, OCCASION_STEP, OCCASION_COUNT } Occasion;
bool tracker_reading_is_due(Occasion occasion);
void tracker_reading(TraceSource source, int device, uint64_t used, uint64_t free);
// Names the function that takes readings at this thread's marks; NULL for none. It is per thread because a
// reading on a thread that never used the device would create a context.
void tracker_set_reader(void (*reader)(void));

// While any stream is being captured, a reading might break that.
void tracker_count_capture(int change);
bool tracker_is_capturing(void);

#endif
