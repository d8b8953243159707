// Tells from a parse's errors that the file is written in another dialect than the default.
#ifndef GPULINT_FRONTEND_DIALECTS_H
#define GPULINT_FRONTEND_DIALECTS_H

#include "frontend/language.h"

#include <glib.h>

typedef enum { DIALECT_DEFAULT, DIALECT_BLOCKS, DIALECT_CXX20 } Dialect;

// The one that is worth another parse, or the default. Takes an array of ParseError. A standard that `flags`
// name stands.
Dialect dialect_suggested(const GArray *errors, Language language, const char *const *flags);

// Whether the standard is C++20 or later.
bool dialect_has_modules(Dialect dialect, const char *const *flags);

// NULL for the default.
const char *dialect_flag(Dialect dialect);

#endif
