// Tells from a parse's errors that the file is written in another dialect than the default.
#ifndef GPULINT_FRONTEND_DIALECTS_H
#define GPULINT_FRONTEND_DIALECTS_H

#include "frontend/language.h"

#include <glib.h>

// A flag that is worth another parse, or NULL. Takes an array of ParseError. A standard that `flags` name
// stands.
const char *dialect_suggested(const GArray *errors, Language language, const char *const *flags);

#endif
