// Construction from arguments that the library passes on, as its `emplace` and `make` functions do.
#ifndef GPULINT_FRONTEND_LOWER_CXX_FORWARDING_H
#define GPULINT_FRONTEND_LOWER_CXX_FORWARDING_H

#include "frontend/lower/emit/invocations.h"

void construct_from(Body *b, const Call *call, const Want *want);

#endif
