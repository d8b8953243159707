// The child process that analyses the workspace as it was at the fork.
//
// Its first message has either `diagnostics` and `paths`, or a `mistake`, after which it ends. Each later one
// is the editor's response to a request that was passed on.
#ifndef GPULINT_SERVER_ANALYST_H
#define GPULINT_SERVER_ANALYST_H

#include "server/channel.h"
#include "server/server.h"
#include "server/workspace.h"

#include <sys/types.h>

typedef struct {
    pid_t pid; // 0 if there is none
    Channel channel;
    char **inputs;
    gint64 began; // a real time
    bool has_reported;
} Analyst;

// Takes the inputs. Returns false, with errno set, if no process can be made.
bool analyst_start(Analyst *analyst, Backend backend, const Workspace *workspace, char **inputs);
// Returns once it is gone.
void analyst_stop(Analyst *analyst);
// Whether requests with this method are for it.
bool analyst_answers(const char *method);

#endif
