// Evaluates the IR's expressions on the current path.
#ifndef GPULINT_ENGINE_EXECUTE_EVALUATE_H
#define GPULINT_ENGINE_EXECUTE_EVALUATE_H

#include "engine/state/frame.h"

const Value *evaluate(Frame *frame, IrId expr);
// Where the expression is not zero.
Guard evaluate_condition(Frame *frame, IrId expr);
// An address that is about to be read or written, which is a use of the buffer that it lies in.
const Value *evaluate_access(Frame *frame, IrId expr);
// The address of an aggregate expression's bytes.
const Value *evaluate_aggregate(Frame *frame, IrId id);

#endif
