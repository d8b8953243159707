// The part of NVML's interface that is used here. Not every toolkit has nvml.h; where one does, the tests'
// stand-in for the library checks these layouts against it.
#ifndef GPULINT_CONFIRM_LAUNCH_NVML_ABI_H
#define GPULINT_CONFIRM_LAUNCH_NVML_ABI_H

typedef struct {
    unsigned long long total, free, used;
} NvmlMemory;

typedef struct {
    unsigned pid;
    unsigned long long used; // all ones where the driver does not say
    unsigned gpu_instance, compute_instance;
} NvmlProcess;

#endif
