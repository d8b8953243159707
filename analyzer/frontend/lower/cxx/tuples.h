// std::pair and std::tuple, whose members are followed like any struct's.
#ifndef GPULINT_FRONTEND_LOWER_CXX_TUPLES_H
#define GPULINT_FRONTEND_LOWER_CXX_TUPLES_H

#include "frontend/lower/emit/invocations.h"

// Those that return a bool return false, having emitted nothing, for what they do not know.

bool is_pair(Body *b, Record *record);
// As store, for a pair or a tuple whose members may have other types than those wanted.
void store_converted(Body *b, Operand value, const Want *want);
bool lower_tuple_constructor(Body *b, const Call *call, Record *record, IrId object);
// From a class that is not followed, it loses what the tuple refers to, and returns false.
bool lower_tuple_assignment(Body *b, const Call *call);
// `make_pair`, `make_tuple`, `tie` and `get`.
bool lower_tuple_utility(Body *b, const Call *call, const Want *want, Operand *result);

#endif
