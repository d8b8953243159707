// Numbers call sites, so that a stack is written to the trace once. The caller serialises all calls.
#ifndef GPULINT_RUNTIME_TRACKER_SITES_H
#define GPULINT_RUNTIME_TRACKER_SITES_H

#include "tracker/trace_file.h"

enum { SITE_SLOTS = 1 << 16, MODULE_SLOTS = 1024 };

// A table of fixed size. When it fills up it starts afresh, and known sites get second numbers.
typedef struct {
    uint64_t hashes[SITE_SLOTS];
    uint32_t numbers[SITE_SLOTS];
    uint32_t used, last_number;
    uint64_t modules[MODULE_SLOTS]; // hashes of their paths
    uint32_t module_count;
} Sites;

// `frames` are return addresses, the innermost first. `call` is the name of the API call, a string constant.
uint32_t sites_number(Sites *sites, TraceFile *file, const char *call, void *const *frames, int frame_count);
// Whether an address is inside the program or one of its libraries, as a static variable's is.
bool is_in_module(const void *address);
void sites_forget(Sites *sites);

#endif
