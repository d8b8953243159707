// A forked worker usually ends with _exit. Without these wrappers, its trace would look like that of a crash.
#include "wrappers/exits.h"

#include "wrappers/wrapper.h"

#include <stdlib.h>
#include <unistd.h>

typedef void (*Exit)(int status);

#define EXIT(name)                                                                                           \
    static Exit real_##name(void);                                                                           \
    WRAPPER(void, name, (int status)) {                                                                      \
        tracker_exiting_at_once(status);                                                                     \
        real_##name()(status);                                                                               \
        __builtin_unreachable();                                                                             \
    }                                                                                                        \
    static Exit real_##name(void) { return REAL(name); }

EXIT(_exit)
EXIT(_Exit)
EXIT(quick_exit)

void exits_prepare(void) {
    (void)real__exit();
    (void)real__Exit();
    (void)real_quick_exit();
}
