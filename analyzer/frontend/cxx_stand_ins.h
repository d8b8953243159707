// The stand-ins that only C++ needs.
#ifndef GPULINT_FRONTEND_CXX_STAND_INS_H
#define GPULINT_FRONTEND_CXX_STAND_INS_H

#include "frontend/guesses.h"

void write_cxx_opening(GString *out, const Guesses *guesses);
// Writes the guess with all that is inside it. Returns false for one that C could declare too.
bool write_cxx_stand_in(GString *out, const Guess *guess);

#endif
