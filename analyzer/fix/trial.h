// Analyses the project as it would be with some fixes applied, and says which of them went wrong.
#ifndef GPULINT_FIX_TRIAL_H
#define GPULINT_FIX_TRIAL_H

#include "fix/fixer.h"

typedef enum {
    FAULT_NONE,
    FAULT_NO_ROOM,     // the code there is not plain enough to edit, or another fix edits it
    FAULT_COMPILE,     // the compiler would object
    FAULT_REMAINS,     // the finding is still there
    FAULT_NEW_FINDING, // or code or buffers are no longer followed
} Fault;

typedef struct {
    const Fix *fix;
    GPtrArray *findings; // that it is to remove
    Fault fault;
} Attempt;

typedef struct Trials Trials;

Trials *trials_new(const FixRequest *request, CodeFiles *files);
void trials_free(Trials *trials);

// Tries an array of Attempt pointers together. Returns a fault that was seen, if any, and sets the faults of
// the attempts that are plainly to blame, which may be none.
Fault trials_run(Trials *trials, const GPtrArray *attempts);

#endif
