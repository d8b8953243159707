// How many of a program's buffers were followed, and which were not.
#ifndef GPULINT_ENGINE_COVERAGE_H
#define GPULINT_ENGINE_COVERAGE_H

#include "base/not_followed.h"
#include "engine/link/program.h"

// Appends each NotFollowed once, in the order of the files. Returns the number of places in the source that
// acquire only buffers that were followed.
size_t coverage_list(const Program *program, GArray *not_followed);

#endif
