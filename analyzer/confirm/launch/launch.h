// Runs a program under the tracker.
#ifndef GPULINT_CONFIRM_LAUNCH_LAUNCH_H
#define GPULINT_CONFIRM_LAUNCH_LAUNCH_H

#include "confirm/traces/traces.h"

typedef enum { ATTACH_AUTO, ATTACH_WRAPPERS, ATTACH_CUPTI } Attach;

// Where the program's standard output goes, since it may mix with the report.
typedef enum { OUTPUT_KEPT, OUTPUT_TO_STDERR, OUTPUT_DROPPED } ProgramOutput;

typedef struct {
    char *const *command;     // the program and its arguments, ending with NULL
    const char *trace_folder; // where to keep the traces, or NULL to drop them once they are read
    Attach attach;
    bool simulate;
    uint64_t fail_call;    // 0 for none
    uint64_t device_bytes; // of each simulated device, or 0 for its own default
    ProgramOutput output;
    const StepRange *lives; // as for execution_read_lives
} Launch;

// Finds what would stop launch_program, before time is spent on analysis.
bool launch_is_possible(const Launch *launch, GError **error);
// Returns when the program and its processes have ended, however they did, or have been given up on.
// NULL means that it could not be started.
Execution *launch_program(const Launch *launch, GError **error);

#endif
