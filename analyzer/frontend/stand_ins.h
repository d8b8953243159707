// Declarations that stand in for those of a missing header.
#ifndef GPULINT_FRONTEND_STAND_INS_H
#define GPULINT_FRONTEND_STAND_INS_H

#include "frontend/guesses.h"

// A header to include first. Free with g_free.
char *stand_ins_text(const Guesses *guesses);
// Appends a Gap, with text in `arena`, for each name that has a stand-in, other than the GPU libraries' own.
void add_stand_in_gaps(Arena *arena, const Guesses *guesses, GArray *gaps);

#endif
