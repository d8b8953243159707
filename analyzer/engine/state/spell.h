// Spells places and values as the source would. The strings last as long as the program.
#ifndef GPULINT_ENGINE_STATE_SPELL_H
#define GPULINT_ENGINE_STATE_SPELL_H

#include "engine/state/frame.h"

// The expression of the current instruction that gives this address, or IR_NONE.
IrId operand_place(const Frame *frame, const Term *address);

// The place that an event concerns.
const char *spell_event(Frame *frame, const Event *event);
const char *spell_address(Frame *frame, const Term *address);
// As the current instruction has it, if it does.
const char *spell_operand(Frame *frame, const Term *pointer);
// An object by the first name that it was given, or as the call that made it.
const char *spell_pointer(Frame *frame, const Term *pointer);
// The call's argument that goes through `field`, or NULL.
const char *spell_argument_with(Frame *frame, const IrInstruction *call, const Field *field);
// NULL if it depends on something that has no name.
const char *spell_number(Frame *frame, const Term *number);
// The shared_ptr that first had it.
const char *spell_shared_owner(Frame *frame, const Term *object);

#endif
