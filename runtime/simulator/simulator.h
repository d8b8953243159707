// A stand-in for CUDA on host memory, preloaded in front of the real libraries. It keeps the books as a
// device would (pages, pools, errors) and computes nothing: kernels and library maths do not run.
#ifndef GPULINT_RUNTIME_SIMULATOR_SIMULATOR_H
#define GPULINT_RUNTIME_SIMULATOR_SIMULATOR_H

#include "tracker/tracker.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define STAND_IN(Result, name, parameters)                                                                   \
    EXPORTED Result name parameters;                                                                         \
    Result name parameters
// The name that a call has under `--default-stream per-thread`.
#define ALSO_NAMED(name, suffix) EXPORTED __typeof__(name) name##suffix __attribute__((alias(#name)))
// NOLINTEND(bugprone-macro-parentheses)

// A number that no other handle has had.
uintptr_t simulated_handle(void);

// Puts a call's name into the trace, the first time. `was_named` is the call's own flag.
void simulator_name_call(_Atomic bool *was_named, TraceNotice notice, const char *name);

// Counts a library's computation as the program's work. Returns the status for success.
int simulator_skip_work(void);

// Returns a runtime call's status, and keeps an error for cudaGetLastError.
int runtime_result(int status);

// The definitions of the toolkit's other functions, which the build lists. Real stand-ins override them.
#define OTHER_CALL(Result, name, notice, result)                                                             \
    EXPORTED __attribute__((weak)) Result name(void);                                                        \
    Result name(void) {                                                                                      \
        static _Atomic bool was_named;                                                                       \
        simulator_name_call(&was_named, notice, #name);                                                      \
        return result;                                                                                       \
    }
enum { STATUS_NOT_SUPPORTED = 801 };
#define RUNTIME_CALL(name) OTHER_CALL(int, name, NOTICE_NOT_SIMULATED, runtime_result(STATUS_NOT_SUPPORTED))
#define DRIVER_CALL(name) OTHER_CALL(int, name, NOTICE_NOT_SIMULATED, STATUS_NOT_SUPPORTED)
#define LIBRARY_QUERY(name) OTHER_CALL(int, name, NOTICE_NOT_SIMULATED, 0)
#define LIBRARY_TEXT(name) OTHER_CALL(const char *, name, NOTICE_NOT_SIMULATED, "simulated")
#define LIBRARY_SETTING(name) OTHER_CALL(int, name, NOTICE_SKIPPED, 0)
#define LIBRARY_WORK(name) OTHER_CALL(int, name, NOTICE_SKIPPED, simulator_skip_work())

#endif
