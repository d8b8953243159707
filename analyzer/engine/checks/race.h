// What the checks of queued work share.
#ifndef GPULINT_ENGINE_CHECKS_RACE_H
#define GPULINT_ENGINE_CHECKS_RACE_H

#include "engine/state/streams.h"

// Something that has to come after a piece of queued work.
typedef struct {
    IncidentKind kind;
    const Queued *work;
    Guard pending;       // where the work is about the buffer
    Guard here;          // where the other thing happens
    const Party *stream; // that it happens on, or NULL for the host
    Step at;             // where it is reported
    const Step *reused;
} Hazard;

// Opens an incident where nothing can order the two, and lists the buffer where that is not known.
void race_judge(Frame *frame, const Hazard *hazard);
// The host function that an operation calls, or NULL.
const Function *race_callback(const StreamOp *op);

#endif
