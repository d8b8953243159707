// Reads a stretch of text together with the project's macros that it uses.
#ifndef GPULINT_FRONTEND_LOWER_RECOVERY_SCAN_H
#define GPULINT_FRONTEND_LOWER_RECOVERY_SCAN_H

#include "frontend/lower/tree/macros.h"

typedef struct {
    Token token, previous;
    Reader rest;
    Token callee; // the name before the innermost call's brackets, or `<<<` in a launch's; may be empty
    const Macro *within; // NULL outside a macro's body
} ScannedToken;

// Returns true to stop.
typedef bool VisitToken(const ScannedToken *at, void *data);

// Visits every token but a macro's parameters. Returns whether it was stopped.
bool scan_text(Unit *unit, Range range, VisitToken *visit, void *data);
bool is_macro_parameter(const Macro *macro, Token name);

#endif
