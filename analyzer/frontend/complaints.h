// Whether lines that gpulint wrote would compile.
#ifndef GPULINT_FRONTEND_COMPLAINTS_H
#define GPULINT_FRONTEND_COMPLAINTS_H

#include "base/arena.h"
#include "base/location.h"

#include <clang-c/Index.h>
#include <glib.h>

// Turns on, as warnings, what recent compilers refuse and the usual parse lets pass.
void complaints_add_arguments(GPtrArray *arguments);
// Appends a Gap for each warning or error on the watched lines. Their list ends with a null path.
void add_complaints(Arena *arena, CXTranslationUnit tu, const Location *watched, GArray *gaps);

#endif
