// The way into an unmodified program with the static CUDA runtime: the driver loads the library named in
// CUDA_INJECTION64_PATH and calls InitializeInjection, which subscribes to CUPTI's callbacks.
// No CUDA call is allowed inside a callback, so this front end takes no memory readings.
#include "cupti/calls.h"
#include "cupti/captures.h"
#include "tracker/outcome.h"

#include <cupti.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 8 };

typedef struct {
    Call call;
    const WatchedCall *watched;
    int device; // at the entry; the context may be gone by the exit
} OpenCall;

static __typeof__(&cuptiGetDeviceId) get_device_id;
static _Thread_local OpenCall open_calls[MAX_NESTING];
static _Thread_local int open_count;

static const WatchedCall *find_call(CUpti_CallbackDomain domain, CUpti_CallbackId id) {
    size_t count = 0;
    const WatchedCall *calls = watched_calls(&count);
    for (size_t i = 0; i < count; i++)
        if (calls[i].domain == domain && calls[i].id == id) return &calls[i];
    return NULL;
}

static uint64_t word_at(const CUpti_CallbackData *data, int offset) {
    uint64_t word = 0;
    if (offset != NO_ARGUMENT) memcpy(&word, (const char *)data->functionParams + offset, sizeof word);
    return word;
}

static int int_at(const CUpti_CallbackData *data, int offset, int otherwise) {
    if (offset != NO_ARGUMENT)
        memcpy(&otherwise, (const char *)data->functionParams + offset, sizeof otherwise);
    return otherwise;
}

static uint64_t word_through(const CUpti_CallbackData *data, int offset) {
    const uint64_t *pointer = (const uint64_t *)word_at(data, offset);
    return pointer ? *pointer : 0;
}

static int device_of(const CUpti_CallbackData *data) {
    uint32_t device = 0;
    if (data->context && get_device_id) (void)get_device_id(data->context, &device);
    return (int)device;
}

static uint64_t stream_at(const WatchedCall *watched, const CUpti_CallbackData *data, int offset) {
    return captures_stream_key(word_at(data, offset), watched->name);
}

static bool is_pitched(const WatchedCall *watched) {
    return watched->action == ACTION_ACQUIRE && watched->third != NO_ARGUMENT;
}

static void on_entry(OpenCall *open, const CUpti_CallbackData *data) {
    const WatchedCall *watched = open->watched;
    if (watched->action == ACTION_RESET) open->device = int_at(data, watched->first, device_of(data));
    if (watched->action == ACTION_DESTROY_CONTEXT)
        tracker_record(&open->call,
                       (TraceRecord){RECORD_CONTEXT_DESTROY, .address = word_at(data, watched->first)});
    if (watched->action == ACTION_RELEASE)
        tracker_releasing(&open->call, watched->kind, word_at(data, watched->first));
    if (watched->action == ACTION_COPY) {
        int direction = int_at(data, watched->third, cudaMemcpyDeviceToDevice);
        uint64_t to = word_at(data, watched->first), from = word_at(data, watched->second);
        tracker_record(&open->call, outcome_copy_record(to, from, direction));
    }
}

static void record_acquisition(Call *call, const WatchedCall *watched, const CUpti_CallbackData *data) {
    uint64_t bytes = is_pitched(watched) ? word_through(data, watched->second) * word_at(data, watched->third)
                                         : word_at(data, watched->second);
    uint64_t address = watched->action == ACTION_REGISTER ? word_at(data, watched->first)
                                                          : word_through(data, watched->first);
    bool is_captured = watched->action == ACTION_ACQUIRE_ON_STREAM &&
                       captures_include(stream_at(watched, data, watched->third));
    TraceKind kind = is_captured ? KIND_GRAPH : watched->kind;
    call->result = (const void *)word_at(data, watched->first);
    call->context = (uintptr_t)data->context;
    tracker_acquired(call, kind, device_of(data), address, bytes);
}

static void on_success(OpenCall *open, const CUpti_CallbackData *data) {
    const WatchedCall *watched = open->watched;
    Call *call = &open->call;
    switch (watched->action) {
    case ACTION_ACQUIRE:
    case ACTION_ACQUIRE_ON_STREAM:
    case ACTION_REGISTER: record_acquisition(call, watched, data); break;
    case ACTION_MAP:
    case ACTION_UNMAP:
        tracker_record(call, (TraceRecord){watched->action == ACTION_MAP ? RECORD_HOLD : RECORD_UNMAP,
                                           KIND_PHYSICAL, .address = word_at(data, watched->first),
                                           .bytes = word_at(data, watched->second)});
        break;
    case ACTION_RETAIN:
    case ACTION_CREATE_CONTEXT:
        tracker_record(call,
                       (TraceRecord){watched->action == ACTION_RETAIN ? RECORD_RETAIN : RECORD_CONTEXT_CREATE,
                                     watched->kind, .address = word_through(data, watched->first)});
        break;
    case ACTION_SET_POOL:
        if (int_at(data, watched->first, 0) == cudaMemPoolAttrReleaseThreshold)
            tracker_record(
                call, (TraceRecord){RECORD_POOL_THRESHOLD, .bytes = word_through(data, watched->second)});
        break;
    case ACTION_TRIM: tracker_record(call, (TraceRecord){.type = RECORD_POOL_TRIM}); break;
    case ACTION_RESET:
        tracker_record(call, (TraceRecord){RECORD_RESET, .device = (uint8_t)open->device});
        break;
    case ACTION_BEGIN_CAPTURE:
        captures_begin(stream_at(watched, data, watched->first));
        if (call->is_tracked) tracker_count_capture(1);
        break;
    case ACTION_RECORD_EVENT:
        captures_record_event(word_at(data, watched->second), stream_at(watched, data, watched->first));
        break;
    case ACTION_WAIT_FOR_EVENT:
        captures_wait_for_event(stream_at(watched, data, watched->first), word_at(data, watched->second));
        break;
    default: break;
    }
}

static void on_exit_from(OpenCall *open, const CUpti_CallbackData *data) {
    const WatchedCall *watched = open->watched;
    int status = data->functionReturnValue ? *(const int *)data->functionReturnValue : 0;
    if (watched->action == ACTION_RELEASE) {
        outcome_of_release(&open->call, status, word_at(data, watched->first));
    } else if (watched->action == ACTION_END_CAPTURE) {
        captures_end(stream_at(watched, data, watched->first));
        if (open->call.is_tracked) tracker_count_capture(-1);
    } else if (status == 0) {
        on_success(open, data);
    } else if (watched->action == ACTION_ACQUIRE || watched->action == ACTION_ACQUIRE_ON_STREAM) {
        outcome_failed(&open->call, status, watched->kind, device_of(data),
                       is_pitched(watched) ? 0 : word_at(data, watched->second));
    } else {
        (void)outcome_of_work(&open->call, status);
    }
}

// An exit may come without its entry. Its nested driver call was then recorded, and the reader lets an
// acquisition at the same address replace that one.
static void CUPTIAPI on_callback(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                 const void *callback_data) {
    (void)unused;
    const CUpti_CallbackData *data = callback_data;
    const WatchedCall *watched = find_call(domain, id);
    if (!watched) return;
    if (watched->action == ACTION_WORK) {
        if (data->callbackSite == CUPTI_API_ENTER) tracker_count_work();
        return;
    }
    if (data->callbackSite == CUPTI_API_ENTER) {
        if (open_count == MAX_NESTING) return;
        open_calls[open_count] = (OpenCall){tracker_begin(watched->name, NULL), watched, 0};
        on_entry(&open_calls[open_count++], data);
        return;
    }
    bool had_entry = open_count > 0 && open_calls[open_count - 1].watched == watched;
    OpenCall open =
        had_entry ? open_calls[--open_count] : (OpenCall){tracker_begin(watched->name, NULL), watched, 0};
    on_exit_from(&open, data);
    tracker_end(&open.call);
}

// A Python wheel has the library under its soname only.
static void *open_in_toolkit(const char *toolkit, const char *soname) {
    static const char *const folders[] = {"lib64", "extras/CUPTI/lib64", "lib"};
    void *library = NULL;
    for (size_t i = 0; toolkit && !library && i < sizeof folders / sizeof *folders; i++) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/%s/%s", toolkit, folders[i], soname);
        library = dlopen(path, RTLD_LAZY);
        (void)snprintf(path, sizeof path, "%s/%s/libcupti.so", toolkit, folders[i]);
        if (!library) library = dlopen(path, RTLD_LAZY);
    }
    return library;
}

static void *open_cupti(void) {
    const char *chosen = secure_getenv("GPULINT_CUPTI");
    if (chosen && *chosen) return dlopen(chosen, RTLD_LAZY);
    char soname[32];
    (void)snprintf(soname, sizeof soname, "libcupti.so.%d", CUDA_VERSION / 1000);
    void *library = dlopen(soname, RTLD_LAZY);
    if (!library) library = open_in_toolkit(secure_getenv("CUDA_HOME"), soname);
    if (!library) library = open_in_toolkit(GPULINT_TOOLKIT_DIR, soname);
    return library ? library : dlopen("libcupti.so", RTLD_LAZY);
}

// Returns the status of the last refusal, and the name of the refused call.
static CUptiResult enable_calls(__typeof__(&cuptiEnableCallback) enable, CUpti_SubscriberHandle subscriber,
                                const char **refused) {
    CUptiResult result = CUPTI_SUCCESS;
    size_t count = 0;
    const WatchedCall *calls = watched_calls(&count);
    for (size_t i = 0; i < count; i++) {
        CUptiResult status = enable(1, subscriber, calls[i].domain, calls[i].id);
        if (status == CUPTI_SUCCESS) continue;
        result = status;
        *refused = calls[i].name;
    }
    return result;
}

static void subscribe(void) {
    void *library = open_cupti();
    __typeof__(&cuptiSubscribe) subscribe_to = library ? dlsym(library, "cuptiSubscribe") : NULL;
    __typeof__(&cuptiEnableCallback) enable = subscribe_to ? dlsym(library, "cuptiEnableCallback") : NULL;
    if (!enable) {
        tracker_notice(NOTICE_CUPTI_MISSING, 0, dlerror());
        return;
    }
    get_device_id = dlsym(library, "cuptiGetDeviceId");
    CUpti_SubscriberHandle subscriber = NULL;
    const char *refused = "cuptiSubscribe";
    CUptiResult status = subscribe_to(&subscriber, on_callback, NULL);
    if (status == CUPTI_SUCCESS) {
        tracker_add_flags(TRACE_BY_CUPTI);
        status = enable_calls(enable, subscriber, &refused);
    }
    if (status == CUPTI_SUCCESS) return;
    bool is_taken = status == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    tracker_notice(is_taken ? NOTICE_CUPTI_TAKEN : NOTICE_CUPTI_FAILED, (int)status, refused);
}

// Always reports success: the program must run the same whether or not it can be tracked.
EXPORTED int InitializeInjection(void);
int InitializeInjection(void) {
    static atomic_bool was_called;
    if (tracker_is_on() && !atomic_exchange(&was_called, true)) subscribe();
    return 1;
}
