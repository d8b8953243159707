// A project's own pool or caching allocator, as a family.
//
// Its blocks never leave it, so following them would show no leak. The function that takes a block and the
// one that gives it back get models instead, as a library's would.
#ifndef GPULINT_ENGINE_LINK_POOLS_H
#define GPULINT_ENGINE_LINK_POOLS_H

#include "engine/link/program.h"

void pools_find(Program *program);

#endif
