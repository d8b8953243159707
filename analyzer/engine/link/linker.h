// Matches functions, globals, structs and fields across units.
#ifndef GPULINT_ENGINE_LINK_LINKER_H
#define GPULINT_ENGINE_LINK_LINKER_H

#include "engine/link/program.h"

// Everything lives in `arena`, until program_clear.
Program *program_link(Arena *arena, IrUnit *const *irs, size_t unit_count, ModelSet *models);
void program_clear(Program *program);
// Each has its own definition of some function, so no program is linked from both.
bool units_are_rivals(const Unit *a, const Unit *b);

#endif
