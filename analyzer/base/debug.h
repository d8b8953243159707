// Checks that cost time are compiled in every build, so that they cannot rot, and run only in a debug build.
#ifndef GPULINT_BASE_DEBUG_H
#define GPULINT_BASE_DEBUG_H

#include <assert.h>

#ifdef NDEBUG
enum { IS_DEBUG_BUILD = 0 };
#else
enum { IS_DEBUG_BUILD = 1 };
#endif

#endif
