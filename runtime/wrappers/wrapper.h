// Lets one source define wrappers for LD_PRELOAD and, with GPULINT_LINK_WRAP, for the linker's --wrap.
//
//     WRAPPER(result, name, (parameters)) { TRACK(call, name); ... REAL(name)(arguments) ... }
//
// REAL is the function that is wrapped, and UNWRAPPED is one of the same API that has no wrapper.
#ifndef GPULINT_RUNTIME_WRAPPERS_WRAPPER_H
#define GPULINT_RUNTIME_WRAPPERS_WRAPPER_H

#include "tracker/tracker.h"

#include <stddef.h>

#ifdef GPULINT_LINK_WRAP

#define WRAPPER(Result, name, parameters)                                                                    \
    Result __real_##name parameters;                                                                         \
    Result __wrap_##name parameters;                                                                         \
    Result __wrap_##name parameters
#define REAL(name) __real_##name
#define UNWRAPPED(name) name

#else

// Finds the definition that ours hides, and keeps it in `cache`. Ends the process if there is none, as the
// dynamic linker would have.
void *find_real_function(void *_Atomic *cache, const char *name);

// The first line has the compiler check the wrapper against the API's own header.
#define WRAPPER(Result, name, parameters)                                                                    \
    EXPORTED Result name parameters;                                                                         \
    Result name parameters
#define REAL(name)                                                                                           \
    ({                                                                                                       \
        static void *_Atomic cache;                                                                          \
        (__typeof__(&name))find_real_function(&cache, #name);                                                \
    })
#define UNWRAPPED(name) REAL(name)

#endif

// Declares `call`, which lasts until the wrapper returns.
#define TRACK(call, name)                                                                                    \
    __attribute__((cleanup(tracker_end))) Call call = tracker_begin(#name, __builtin_return_address(0))

#endif
