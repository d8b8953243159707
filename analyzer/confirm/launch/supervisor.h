// Runs a program and all that it starts to their end.
#ifndef GPULINT_CONFIRM_LAUNCH_SUPERVISOR_H
#define GPULINT_CONFIRM_LAUNCH_SUPERVISOR_H

#include "confirm/launch/launch.h"
#include "confirm/launch/launcher_trace.h"

// Writes to the trace how each process that it waited for ended, and which were left running.
// Returns 0, or the errno for which the program could not be started.
int supervise(const Launch *launch, const char *path, char **environment, LauncherTrace *trace);

#endif
