// The tracker's state, its lock and its life cycle. It keeps no table of buffers: pairing the events is left
// to `gpulint confirm`, so the tracker's memory is the same however long the program runs or much it leaks.
#include "tracker/tracker.h"

#include "include/gpulint_marks.h"
#include "tracker/sites.h"
#include "tracker/stacks.h"
#include "wrappers/exits.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_TEXT = 256, READING_BURST = 1024, READING_INTERVAL_NS = 10 * 1000 * 1000 };

typedef void (*MarkFunction)(int mark, const void *subject);

static struct {
    pthread_once_t once;
    pthread_mutex_t lock;
} guards = {PTHREAD_ONCE_INIT, PTHREAD_MUTEX_INITIALIZER};

static struct {
    atomic_bool is_on, is_exiting, is_finalised;
    atomic_int exit_status; // once it is exiting
    uint64_t (*_Atomic context_query)(void);
    atomic_int captures;
    atomic_uint flags;
    _Atomic uint64_t numbered_calls;
    _Atomic uint64_t work; // that the trace does not have yet
    _Atomic uint64_t readings_paid_until[OCCASION_COUNT];
    uint64_t call_to_fail;
    MarkFunction successor; // a tracker linked into the program, which does the work in place of this one
    char folder[PATH_MAX];
    // Under the lock:
    bool watches_exit;
    uint64_t context; // of the last RECORD_CONTEXT
    TraceFile file;
    Sites sites;
    KnownStacks stacks;
} tracker;

static _Thread_local unsigned depth;
static _Thread_local uint64_t being_released; // by the outermost call
static _Thread_local TraceRecord race;        // that the outermost call is part of; its type is 0 for none
static _Thread_local void (*thread_reader)(void);

static void lock(void) { pthread_mutex_lock(&guards.lock); }
static void unlock(void) { pthread_mutex_unlock(&guards.lock); }

// The child gets a trace of its own, if it ever makes a tracked call.
static void restart_in_child(void) {
    trace_file_forget(&tracker.file);
    sites_forget(&tracker.sites);
    known_stacks_forget(&tracker.stacks);
    tracker.numbered_calls = 0;
    tracker.work = 0;
    tracker.context = 0;
    thread_reader = NULL;
    unlock();
}

// Under the lock, with the file open.
static void write_work(void) {
    if (!atomic_load_explicit(&tracker.work, memory_order_relaxed)) return;
    trace_file_append(&tracker.file, (TraceRecord){RECORD_WORK, .bytes = atomic_exchange(&tracker.work, 0)},
                      NULL);
}

// Only an exit handler learns the status, but the program's own handlers and destructors come after it, and
// may still crash. So the end is recorded by the later of the handler and the tracker's destructor.
static void note_end_of_exit(void) {
    if (!tracker.is_exiting || !tracker.is_finalised) return;
    lock();
    if (tracker.file.header) write_work();
    trace_file_note_exit(&tracker.file, tracker.exit_status);
    unlock();
}

static void note_exit(int status, void *unused) {
    (void)unused;
    tracker.exit_status = status;
    tracker.is_exiting = true;
    note_end_of_exit();
}

// The lowest priority runs last, which matters where the tracker is linked into the program.
__attribute__((destructor(101))) static void note_finalised(void) {
    tracker.is_finalised = true;
    note_end_of_exit();
}

// It takes no lock, since it may have interrupted the thread that holds it.
void tracker_exiting_at_once(int status) { trace_file_note_exit(&tracker.file, status); }

// The folder is made absolute now, since the program may change its working folder.
static bool read_settings(void) {
    const char *folder = secure_getenv(TRACE_DIR_VARIABLE), *call = secure_getenv(TRACE_FAIL_CALL_VARIABLE);
    if (!folder || !*folder) return false;
    if (*folder != '/' && !getcwd(tracker.folder, sizeof tracker.folder)) return false;
    size_t used = strlen(tracker.folder);
    (void)snprintf(tracker.folder + used, sizeof tracker.folder - used, "%s%s", used ? "/" : "", folder);
    tracker.call_to_fail = call ? strtoull(call, NULL, 10) : 0;
    return true;
}

#ifdef GPULINT_LINK_WRAP
static void choose_one_tracker(void) {
    void (*hand_over)(MarkFunction) = dlsym(RTLD_DEFAULT, "gpulint_tracker_hand_over");
    if (hand_over) hand_over(gpulint_tracker_mark);
    tracker.flags |= TRACE_BY_LINK_WRAP;
}
#else
static void choose_one_tracker(void) { tracker.flags |= TRACE_BY_PRELOAD; }

// Called by a tracker that is linked into the program, so that no call is recorded twice.
EXPORTED void gpulint_tracker_hand_over(MarkFunction successor);
void gpulint_tracker_hand_over(MarkFunction successor) {
    (void)tracker_is_on();
    tracker.successor = successor;
    tracker.is_on = false;
}
#endif

static void start(void) {
    int saved_errno = errno;
    if (read_settings()) {
        choose_one_tracker();
        if (dlsym(RTLD_DEFAULT, "gpulint_simulator_is_loaded")) tracker.flags |= TRACE_SIMULATED;
        (void)dlerror();
        pthread_atfork(lock, unlock, restart_in_child);
        tracker.is_on = true;
    }
    errno = saved_errno;
}

// Other libraries' constructors may make calls before ours runs.
bool tracker_is_on(void) {
    pthread_once(&guards.once, start);
    return tracker.is_on;
}

__attribute__((constructor)) static void start_early(void) {
    exits_prepare();
    (void)tracker_is_on();
}

// The file is made at the first event, so that the shells and helpers around a program leave none.
static bool open_trace(void) {
    if (tracker.file.header) return true;
    if (!tracker.is_on) return false;
    int error = trace_file_open(&tracker.file, tracker.folder, tracker.flags);
    if (error) {
        tracker.is_on = false;
        dprintf(STDERR_FILENO,
                "gpulint: cannot write a trace in %s: %s. The program runs untracked; name a writable folder "
                "with free space.\n",
                tracker.folder, strerror(error));
        return false;
    }
    // Registered this late, it runs before the destructors of the program's globals.
    if (!tracker.watches_exit) tracker.watches_exit = on_exit(note_exit, NULL) == 0;
    return true;
}

// Under the lock, so that no other thread's record comes between an acquisition and its context.
static void write_record(const Call *call, TraceRecord record) {
    write_work();
    if (record.type == RECORD_ACQUIRE && call->context != tracker.context) {
        tracker.context = call->context;
        trace_file_append(&tracker.file, (TraceRecord){RECORD_CONTEXT, .address = call->context}, NULL);
    }
    if (record.type == RECORD_ACQUIRE && trace_kind_is_handle(record.kind) && call->result &&
        is_in_module(call->result)) {
        record.flags |= EVENT_INTO_STATIC;
        record.bytes = (uintptr_t)call->result;
    }
    trace_file_append(&tracker.file, record, NULL);
}

static void append(TraceRecord record, const void *payload) {
    int saved_errno = errno;
    lock();
    if (open_trace()) trace_file_append(&tracker.file, record, payload);
    unlock();
    errno = saved_errno;
}

static void append_text(TraceRecord record, const char *text) {
    text = text ? text : "";
    record.bytes = strnlen(text, MAX_TEXT);
    append(record, text);
}

// The lock is let go for the unwinding, which is slow and takes the dynamic linker's locks.
static uint32_t learn_site(const Call *call, Slot first) {
    CallStack stack = {.first = first};
    unlock();
    stack_unwind(&stack);
    lock();
    int skipped = 0;
    while (skipped < stack.count && stack.frames[skipped] != call->caller) skipped++;
    if (skipped == stack.count) skipped = 0;
    int count = stack.count - skipped < TRACE_MAX_FRAMES ? stack.count - skipped : TRACE_MAX_FRAMES;
    uint32_t site = sites_number(&tracker.sites, &tracker.file, call->name, stack.frames + skipped, count);
    known_stacks_add(&tracker.stacks, call->name, &stack, site);
    return site;
}

__attribute__((noinline)) static void append_with_stack(Call *call, TraceRecord record) {
    int saved_errno = errno;
    lock();
    if (open_trace()) {
        if (!call->site) call->site = known_stacks_find(&tracker.stacks, call->name, OWN_SLOT());
        if (!call->site) call->site = learn_site(call, OWN_SLOT());
        record.site = call->site;
        write_record(call, record);
    }
    unlock();
    errno = saved_errno;
}

Call tracker_begin(const char *name, const void *caller) {
    bool is_on = tracker_is_on(), is_outermost = depth++ == 0;
    return (Call){name, caller, .is_tracked = is_on && is_outermost, .is_nested = is_on && !is_outermost,
                  .context = TRACE_UNKNOWN};
}

void tracker_end(Call *call) {
    if (--depth) return;
    if (race.type && call->site) append_with_stack(call, race);
    race.type = 0;
    being_released = 0;
}

void tracker_record(Call *call, TraceRecord record) {
    record.flags |= call->flags;
    if (call->is_tracked) {
        if (record.type == RECORD_RELEASE) being_released = record.address;
        append_with_stack(call, record);
    } else if (call->is_nested && record.type == RECORD_RELEASE && record.address != being_released) {
        record.flags |= EVENT_NESTED;
        append(record, NULL);
    }
}

void tracker_acquired(Call *call, TraceKind kind, int device, uint64_t address, uint64_t bytes) {
    TraceRecord record = {RECORD_ACQUIRE, kind, .device = (uint8_t)device, .address = address,
                          .bytes = bytes};
    uint64_t (*query)(void) = tracker.context_query;
    if (call->is_tracked && call->context == TRACE_UNKNOWN) call->context = query ? query() : 0;
    tracker_record(call, record);
}

void tracker_set_context_query(uint64_t (*query)(void)) { tracker.context_query = query; }

void tracker_releasing(Call *call, TraceKind kind, uint64_t address) {
    if (address) tracker_record(call, (TraceRecord){RECORD_RELEASE, kind, .address = address});
}

void tracker_notice(TraceNotice notice, int status, const char *subject) {
    if (tracker_is_on())
        append_text((TraceRecord){RECORD_NOTICE, notice, .address = (uint64_t)status}, subject);
}

void tracker_add_flags(uint32_t header_flags) {
    lock();
    tracker.flags |= header_flags;
    if (tracker.file.header) tracker.file.header->flags |= header_flags;
    unlock();
}

void tracker_count_work(void) { atomic_fetch_add_explicit(&tracker.work, 1, memory_order_relaxed); }

bool tracker_must_fail(Call *call) {
    if (!call->is_tracked) return false;
    bool must_fail = ++tracker.numbered_calls == tracker.call_to_fail;
    call->flags |= EVENT_NUMBERED | (must_fail ? EVENT_INJECTED : 0);
    return must_fail;
}

static bool may_read(void) { return tracker.is_on && !tracker.is_exiting && !tracker_is_capturing(); }

// A token bucket: each reading costs one interval, and up to a burst of them may be taken on credit.
bool tracker_reading_is_due(Occasion occasion) {
    if (!may_read()) return false;
    uint64_t now = monotonic_time(), paid_until = tracker.readings_paid_until[occasion];
    if (paid_until > now + (uint64_t)READING_BURST * READING_INTERVAL_NS) return false;
    tracker.readings_paid_until[occasion] = (paid_until > now ? paid_until : now) + READING_INTERVAL_NS;
    return true;
}

void tracker_reading(TraceSource source, int device, uint64_t used, uint64_t free) {
    append((TraceRecord){RECORD_READING, source, .device = (uint8_t)device, .address = used, .bytes = free},
           NULL);
}

void tracker_set_reader(void (*reader)(void)) { thread_reader = reader; }

void tracker_count_capture(int change) {
    if (change > 0 || tracker.captures > 0) tracker.captures += change;
}

bool tracker_is_capturing(void) { return tracker.captures > 0; }

// The reading comes first, so that it belongs to the phase or step that ends.
static void record_mark(int mark, const char *text) {
    bool wants_reading = mark == GPULINT_MARK_STEP ? tracker_reading_is_due(OCCASION_STEP) : may_read();
    if (thread_reader && wants_reading) thread_reader();
    if (mark == GPULINT_MARK_STEP) append((TraceRecord){.type = RECORD_STEP}, NULL);
    if (mark == GPULINT_MARK_PHASE) append_text((TraceRecord){.type = RECORD_PHASE}, text);
    if (mark == GPULINT_MARK_DUMP) append_text((TraceRecord){.type = RECORD_DUMP}, text);
}

// The block's device is that of the buffer around it, which only the trace's reader knows.
static void record_block(int mark, const struct gpulint_block *block, const void *caller) {
    bool is_taken = mark == GPULINT_MARK_TAKE;
    Call call = tracker_begin(is_taken ? "gpulint_pool_take" : "gpulint_pool_give", caller);
    if (!is_taken)
        tracker_releasing(&call, KIND_BLOCK, (uintptr_t)block->pointer);
    else if (block->pointer)
        tracker_acquired(&call, KIND_BLOCK, 0, (uintptr_t)block->pointer, block->bytes);
    tracker_end(&call);
}

void gpulint_tracker_mark(int mark, const void *subject) {
    if (!tracker_is_on()) {
        if (tracker.successor) tracker.successor(mark, subject);
    } else if (mark >= MARK_FIRST_NOTICE) {
        tracker_notice((TraceNotice)(mark - MARK_FIRST_NOTICE), 0, subject);
    } else if (mark == MARK_RACE) {
        if (depth) race = *(const TraceRecord *)subject;
    } else if (mark == MARK_WORK) {
        tracker_count_work();
    } else if (mark == GPULINT_MARK_TAKE || mark == GPULINT_MARK_GIVE) {
        record_block(mark, subject, __builtin_return_address(0));
    } else {
        record_mark(mark, subject);
    }
}
