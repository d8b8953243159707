// Asks whether some path through a function gets from one point to another. Conditions are not weighed, so
// the answer errs towards yes.
#ifndef GPULINT_FIX_PATHS_H
#define GPULINT_FIX_PATHS_H

#include "engine/link/program.h"

typedef enum {
    PATH_GOES_ON,
    PATH_ENDS,
    PATH_ENDS_ON_SUCCESS, // it goes on only where the code tests this call's status and finds a failure
    PATH_ARRIVES,
} PathStep;

typedef struct {
    PathStep (*at_instruction)(const Function *function, const IrInstruction *instruction, void *context);
    bool (*arrives_at_return)(const Function *function, const IrBlock *block, void *context); // may be NULL
    void *context;
} PathQuery;

// Starts with the instruction `first`, or at the function's entry if that is NULL.
bool path_exists(const Function *function, const IrInstruction *first, const PathQuery *query);

#endif
