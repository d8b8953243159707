// What the source says before any path is followed: constant globals, and the targets of indirect calls.
#ifndef GPULINT_ENGINE_LINK_SCAN_H
#define GPULINT_ENGINE_LINK_SCAN_H

#include "engine/link/program.h"

void program_scan(const Program *program);

#endif
