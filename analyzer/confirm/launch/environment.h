// Chooses the way into a program, and builds the environment that takes it.
#ifndef GPULINT_CONFIRM_LAUNCH_ENVIRONMENT_H
#define GPULINT_CONFIRM_LAUNCH_ENVIRONMENT_H

#include "confirm/launch/launch.h"
#include "confirm/traces/elf_file.h"

// Returns the path of one of the runtime's libraries, or NULL if it was not built. Free with g_free.
char *runtime_library_path(const char *name);
#define TRACKER_LIBRARY "libgpulint-tracker.so"
#define SIMULATOR_LIBRARY "libgpulint-simulator.so"

bool launch_offers_cupti(const Launch *launch, const ElfFacts *program);
// The libraries that the launch needs must exist. Free with g_strfreev.
char **environment_for(const Launch *launch, const ElfFacts *program, const char *trace_folder);

#endif
