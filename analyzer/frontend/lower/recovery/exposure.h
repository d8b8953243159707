// What lost code can do with a name, judged from the tokens around it.
#ifndef GPULINT_FRONTEND_LOWER_RECOVERY_EXPOSURE_H
#define GPULINT_FRONTEND_LOWER_RECOVERY_EXPOSURE_H

#include "frontend/lower/emit/body.h"
#include "frontend/lower/recovery/scan.h"

typedef enum {
    EXPOSED_NOTHING,
    EXPOSED_BORROWED, // a pointer that is used, and neither kept nor released
    EXPOSED_PLACE,    // anything may happen to the place and to all that it leads to
    EXPOSED_THIS,     // the same, for the whole object of the method
} ExposureKind;

typedef struct {
    ExposureKind kind;
    Operand place;
} Exposure;

// For a name that follows no `.` or `->`. It takes in the members that follow it, so `a.b->c` exposes only
// `c`.
Exposure exposure_of(Body *b, const ScannedToken *name);
// What the name means here if it is a variable or a field of `this`; else it has the id IR_NONE.
Operand find_variable(Body *b, const char *name);
bool is_own_method(Body *b, const char *name);

#endif
