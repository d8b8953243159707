// Takes an incident back once the whole program is known.
#ifndef GPULINT_ENGINE_CHECKS_WITHDRAW_H
#define GPULINT_ENGINE_CHECKS_WITHDRAW_H

#include "engine/state/outcome.h"

// Its buffer is listed as not followed instead. `subject` is the function that the reason speaks of, or NULL.
void incident_withdraw(const Program *program, Incident *open, Reason reason, const Function *subject);
// The other way round: a finding speaks for the global's buffers, so they are listed no longer.
void global_unlist(const Program *program, const Symbol *global);

#endif
