// Large installed libraries, which are precompiled only for the sources that include them: their macros have
// everyday names.
#ifndef GPULINT_PROJECT_LIBRARIES_H
#define GPULINT_PROJECT_LIBRARIES_H

#include "frontend/toolchain.h"

// A bit for each library's header.
typedef unsigned Libraries;

// None unless the header is one of them, and installed.
Libraries libraries_of_header(const Toolchain *toolchain, const char *header);
// Those that mean something else once this macro is defined.
Libraries libraries_altered_by(const char *macro);
void libraries_append_includes(Libraries libraries, GString *text);

#endif
