// Defines the wrapper of a call that makes the device work. It is only counted, which takes no lock.
#ifndef GPULINT_RUNTIME_WRAPPERS_LAUNCHES_H
#define GPULINT_RUNTIME_WRAPPERS_LAUNCHES_H

#include "wrappers/wrapper.h"

#define LAUNCH(Result, name, parameters, arguments)                                                          \
    WRAPPER(Result, name, parameters) {                                                                      \
        tracker_count_work();                                                                                \
        return REAL(name) arguments;                                                                         \
    }
#define LAUNCH_AND_PER_THREAD(Result, name, ...)                                                             \
    LAUNCH(Result, name, __VA_ARGS__) LAUNCH(Result, name##_ptsz, __VA_ARGS__)

#endif
