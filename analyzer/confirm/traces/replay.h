// Replays one process's trace into the run.
#ifndef GPULINT_CONFIRM_TRACES_REPLAY_H
#define GPULINT_CONFIRM_TRACES_REPLAY_H

#include "confirm/traces/execution.h"
#include "confirm/traces/trace_reader.h"

// `nvml` is the launcher's readings that concern this process, as TraceRecords in time order.
void replay_trace(Execution *run, Process *process, TraceReader *reader, const GArray *nvml);

#endif
