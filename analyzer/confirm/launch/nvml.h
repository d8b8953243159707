// Reads the GPUs' memory from outside the program, through NVML, which needs no CUDA context.
#ifndef GPULINT_CONFIRM_LAUNCH_NVML_H
#define GPULINT_CONFIRM_LAUNCH_NVML_H

#include <glib.h>

typedef struct Nvml Nvml;

// NULL where there is no NVML or no device, which is a normal outcome. GPULINT_NVML names another library.
Nvml *nvml_open(void);
void nvml_close(Nvml *nvml);

// Appends TraceRecords with no time: one for all devices together, and one for each process on them.
void nvml_read(Nvml *nvml, GArray *readings);

#endif
