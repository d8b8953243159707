// How many of a program's buffers were followed, and which were not.
#ifndef GPULINT_ENGINE_COVERAGE_H
#define GPULINT_ENGINE_COVERAGE_H

#include "base/not_followed.h"
#include "engine/link/program.h"

// Appends each NotFollowed once, in the order of the files. Appends to `followed` the path of each place in
// the source that acquires only buffers that were followed.
void coverage_list(const Program *program, GArray *not_followed, GPtrArray *followed);

#endif
