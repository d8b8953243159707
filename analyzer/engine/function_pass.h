// One run over one function.
#ifndef GPULINT_ENGINE_FUNCTION_PASS_H
#define GPULINT_ENGINE_FUNCTION_PASS_H

#include "engine/program.h"

// Replaces the function's summary and outcome.
void function_analyse(Program *program, Function *function);
// Adds to its outcome what the owner table says of the fields that it fills.
void function_check_owners(Program *program, Function *function);
// Frees what was kept for that check.
void function_drop_frame(Function *function);

#endif
