// Reads the traces of a run.
#ifndef GPULINT_CONFIRM_TRACES_TRACES_H
#define GPULINT_CONFIRM_TRACES_TRACES_H

#include "report/report.h"

// The domain of the errors set here. Their messages are fit to print after "gpulint: error: ".
#define CONFIRM_ERROR g_quark_from_static_string("gpulint-confirm")

typedef struct Execution Execution;

// A trace that cannot be read is a problem that the run names. NULL means that the folder cannot be read.
Execution *execution_read(const char *folder, GError **error);
void execution_free(Execution *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Execution, execution_free)

#endif
