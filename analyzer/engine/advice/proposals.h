// The releases that could mend an incident, before anything is known of their safety.
#ifndef GPULINT_ENGINE_ADVICE_PROPOSALS_H
#define GPULINT_ENGINE_ADVICE_PROPOSALS_H

#include "engine/state/incident.h"

enum { MAX_PROPOSALS = 2 };

// Returns how many there are, the most natural first: 0 if the incident's remedy is no release. One that
// could not be written has its obstacle.
unsigned proposals_for(const Program *program, const Incident *incident, Verdict proposals[MAX_PROPOSALS]);

#endif
