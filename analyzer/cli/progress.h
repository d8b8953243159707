// A bar on standard error. It shows only on a terminal, and only once a run has gone on for a while.
#ifndef GPULINT_CLI_PROGRESS_H
#define GPULINT_CLI_PROGRESS_H

#include "base/progress.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    gint64 next_draw;
    bool is_drawn;
} Progress;

Progress progress_start(bool is_wanted);
ProgressListener progress_listener(Progress *progress);
void progress_erase(Progress *progress);

#endif
