// What tells a finding's buffers from all others in a run, and what must happen for its fault to show.
// The rules write it, SARIF carries it, and `confirm` reads it.
#ifndef GPULINT_REPORT_SIGNATURE_H
#define GPULINT_REPORT_SIGNATURE_H

#include "base/location.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *family; // its id in the models; NULL if unknown
    bool is_memory;
    const Location *calls; // from the outermost down to the API's; none if a caller provided the buffer
    size_t call_count;
} Acquisition;

// In rising order of how much the fault needs.
typedef enum { PRECONDITION_NONE, PRECONDITION_BRANCH, PRECONDITION_FAILED_CALL } Precondition;

// As SARIF spells it.
const char *precondition_name(Precondition condition);

typedef struct {
    const Acquisition *acquisitions; // all of them, where the trace shows only the first few
    size_t acquisition_count;
    Precondition condition;
    Location release;       // the one that comes before a misuse; else line 0
    const char *destructor; // that leaves the buffer out, or NULL
    const char *filler;     // the function that acquired the buffer which a refill loses, or NULL
} Signature;

#endif
