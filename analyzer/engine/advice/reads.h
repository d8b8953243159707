// Where a function's source names a place. A new line of code goes between statements, which a symbolic run
// does not see, so these look at spans.
#ifndef GPULINT_ENGINE_ADVICE_READS_H
#define GPULINT_ENGINE_ADVICE_READS_H

#include "engine/link/flow.h"
#include "engine/link/program.h"

// Whether the instruction reads what the place holds.
bool instruction_reads(const Function *function, const IrInstruction *instruction, IrId place);

// Whether the code within the span reads the place.
bool place_is_read_within(const Function *function, IrId place, IrSpan span);
bool variable_is_read_within(const Function *function, IrId variable, IrSpan span);

// Whether the place is read anywhere but in the loop, after the store.
bool place_is_read_beyond(const Function *function, IrId place, const Flow *flow, const Loop *loop,
                          const IrInstruction *store);

// Whether the variable may be read after the instruction, which is NULL for a return.
bool variable_is_read_after(const Function *function, IrId variable, const IrInstruction *instruction);

// Whether a macro that is used at the span decides to leave there.
bool exit_is_in_macro(const Function *function, IrSpan exit);

// Whether an inner variable of the same name hides this one at the span.
bool variable_is_hidden(const Function *function, IrId variable, IrSpan span);

#endif
