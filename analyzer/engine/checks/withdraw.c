// Turns an incident into a listed buffer.
#include "engine/checks/withdraw.h"

void incident_withdraw(const Program *program, Incident *open, Reason reason, const Function *subject) {
    const Step *acquired = open->buffers[0].acquired;
    Outcome *outcome = open->function->outcome;
    Site site = {.acquired = acquired,
                 .entry = {reason, step_location(acquired), open->name, subject ? subject->name : NULL},
                 .buffer = open->buffers[0],
                 .field = open->owning_field,
                 .next = outcome->sites};
    outcome->sites = arena_copy(program->arena, &site, sizeof site);
    open->is_dropped = true;
}

void global_unlist(const Program *program, const Symbol *global) {
    EACH_FUNCTION(function, program) {
        for (Site *site = function->outcome ? function->outcome->sites : NULL; site; site = site->next)
            if (site->global == global) site->entry.reason = REASON_NONE;
    }
}
