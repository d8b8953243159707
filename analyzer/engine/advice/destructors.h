// Where and how a destructor can name a field that it leaves out.
#ifndef GPULINT_ENGINE_ADVICE_DESTRUCTORS_H
#define GPULINT_ENGINE_ADVICE_DESTRUCTORS_H

#include "engine/ownership/owners.h"

// The expression for the struct being destroyed, in a release of another of its fields; else IR_NONE.
IrId destructor_struct_in(const FieldRelease *release, const Field *field);

// The call that releases the struct's own memory, or NULL.
const IrInstruction *destructor_release_of_struct(const Function *destructor, const Record *record);

// Proposes the release for an omission.
Verdict destructor_propose(const Program *program, const Incident *incident);

#endif
