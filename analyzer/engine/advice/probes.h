// A probe stands where a release would go, and inspects the place each time that a replay passes.
#ifndef GPULINT_ENGINE_ADVICE_PROBES_H
#define GPULINT_ENGINE_ADVICE_PROBES_H

#include "engine/advice/contents.h"

typedef struct {
    const Incident *incident;
    Verdict verdict; // that is proposed
    Inspection inspection;
    bool is_reached;
    bool is_scoped; // the variable ends before the iteration does, and was inspected there
} Probe;

// Fills in the inspections of an array of Probe pointers, with one replay for each function.
void probes_run(const Program *program, const GPtrArray *probes);

#endif
