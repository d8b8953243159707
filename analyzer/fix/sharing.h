// Whether other code may release, or go on using, a buffer that a fix would release.
#ifndef GPULINT_FIX_SHARING_H
#define GPULINT_FIX_SHARING_H

#include "engine/link/step.h"
#include "fix/stores.h"

// A place where the slot gets a pointer that is not new, or is copied into something lasting; else line 0.
Location find_sharing(const Program *program, const Slot *slot);
// Where an object's constructor puts a pointer that is not new into a field that destructors release, as one
// that makes a view does; else line 0. `acquired` leads through that constructor.
Location find_borrowed_part(const Step *acquired);
// Whether the instruction may give what the slot holds to someone who keeps it.
bool hands_on(const Slot *slot, const Function *function, const IrInstruction *instruction);
bool releases_slot(const Slot *slot, const Function *function, const IrInstruction *instruction);
// A release of the field after which its function may return with the pointer still there; else line 0.
Location find_stale_release(const Program *program, const Field *field);

#endif
