// Whether a method is run again and again on one object, as a layer's forward pass is by a training loop.
#ifndef GPULINT_ENGINE_LINK_REPETITION_H
#define GPULINT_ENGINE_LINK_REPETITION_H

#include "engine/link/program.h"

// Whether running the function may keep the repetition from mattering: by making the object anew, say.
typedef bool Intervenes(const Function *function, const void *context);

// Every iteration of some loop calls the method, through calls that no condition decides, on objects that
// are reached from the same values each time. Nothing else that the loop calls intervenes.
bool method_is_repeated(const Program *program, const Function *method, Intervenes *intervenes,
                        const void *context);

#endif
