// Defines the calls that create and destroy a library's handles: as wrappers, or with GPULINT_SIMULATOR as
// the simulator's stand-ins. They need none of the libraries' headers, since a status is an int with 0 for
// success and a handle is a pointer or an int.
//
// Each library has a file of its own, so that a program linked with the archive needs only those that it
// uses. With a destroying call, list every call that creates what it destroys: an untracked handle at the
// address of a destroyed one would look like a double release.
#ifndef GPULINT_RUNTIME_WRAPPERS_LIBRARIES_HANDLES_H
#define GPULINT_RUNTIME_WRAPPERS_LIBRARIES_HANDLES_H

#include <stdint.h>

// In CREATE, the handle is written through the parameter `result`.
#ifdef GPULINT_SIMULATOR

#include "simulator/simulator.h"

#define CREATE(name, kind, parameters, arguments)                                                            \
    STAND_IN(int, name, parameters) {                                                                        \
        *result = (__typeof__(*result))simulated_handle();                                                   \
        return 0;                                                                                            \
    }
#define DESTROY(name, kind, Handle)                                                                          \
    STAND_IN(int, name, (Handle handle)) { return 0; }

#else

#include "wrappers/wrapper.h"

#define CREATE(name, kind, parameters, arguments)                                                            \
    WRAPPER(int, name, parameters) {                                                                         \
        TRACK(call, name);                                                                                   \
        int status = REAL(name) arguments;                                                                   \
        call.result = (const void *)result;                                                                  \
        if (status == 0) tracker_acquired(&call, kind, 0, (uintptr_t)*result, 0);                            \
        return status;                                                                                       \
    }
#define DESTROY(name, kind, Handle)                                                                          \
    WRAPPER(int, name, (Handle handle)) {                                                                    \
        TRACK(call, name);                                                                                   \
        tracker_releasing(&call, kind, (uintptr_t)handle);                                                   \
        return REAL(name)(handle);                                                                           \
    }

#endif

// The usual pair, whose only parameter is the handle.
#define PAIR(create, destroy, kind)                                                                          \
    CREATE(create, kind, (void **result), (result)) DESTROY(destroy, kind, void *)

#endif
