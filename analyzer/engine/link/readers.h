// Functions that cannot keep or release anything of their caller's, whatever path they take. Their callers
// lose nothing when the analysis of one meets a limit.
#ifndef GPULINT_ENGINE_LINK_READERS_H
#define GPULINT_ENGINE_LINK_READERS_H

#include "engine/link/call_graph.h"

// Sets `only_reads` for the functions of the groups.
void readers_find(const Program *program, const GArray *groups);

// The variable, global or loaded pointer that the address is an offset from.
const IrExpr *address_base(const IrFunction *ir, IrId address);
// An integer as wide as an address may be a handle.
bool may_be_pointer(const Function *function, IrId value);

#endif
