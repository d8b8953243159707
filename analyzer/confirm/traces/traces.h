// Reads the traces of a run.
#ifndef GPULINT_CONFIRM_TRACES_TRACES_H
#define GPULINT_CONFIRM_TRACES_TRACES_H

#include "report/report.h"

// The domain of the errors set here. Their messages are fit to print after "gpulint: error: ".
#define CONFIRM_ERROR g_quark_from_static_string("gpulint-confirm")

typedef struct Execution Execution;

// Both are included. The first mark begins step 1.
typedef struct {
    uint64_t first, last;
} StepRange;

// A trace that cannot be read is a problem that the run names. NULL means that the folder cannot be read.
Execution *execution_read(const char *folder, GError **error);
// The same, and with `steps` it keeps the life of each buffer that was live in them.
Execution *execution_read_lives(const char *folder, const StepRange *steps, GError **error);
void execution_free(Execution *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Execution, execution_free)

#endif
