// Cases and counted loops.
#ifndef GPULINT_FRONTEND_LOWER_EMIT_CONTROL_H
#define GPULINT_FRONTEND_LOWER_EMIT_CONTROL_H

#include "frontend/lower/emit/body.h"

typedef struct {
    IrId counter, index; // the address and the value
    IrId header, exit;
    IrSpan span;
} CountedLoop;

// Starts the block of a case of the innermost switch. With `low` IR_NONE its value is not known.
void add_case(Body *b, IrId low, IrId high, IrSpan span);
CountedLoop begin_counted_loop(Body *b, IrId from, IrId limit, IrSpan span);
void end_counted_loop(Body *b, CountedLoop loop);

#endif
