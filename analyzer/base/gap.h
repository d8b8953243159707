// Something that was left unanalysed. Every stage names its gaps, since quiet is not the same as clean.
#ifndef GPULINT_BASE_GAP_H
#define GPULINT_BASE_GAP_H

#include "base/location.h"

typedef enum {
    GAP_FILE_FAILED,    // unreadable, binary, or the parser crashed or ran out of time: exit status 2
    GAP_MISSING_HEADER, // an include was not found
    GAP_LOST_CODE,      // host code that did not parse
    GAP_SKIPPED_CODE,   // GPU code that the preprocessor left out
    GAP_SKIPPED_FILE,   // a file with GPU code that a folder's search passed over
    GAP_UNUSED_INPUT,   // settings or a compile database that could not be applied
    GAP_BUDGET,         // a function was too large or too tangled to follow to its end
} GapKind;

typedef struct {
    GapKind kind;
    Location where;
    // The missing header, the function concerned, or the macro that hides the code, after a `!` if the code
    // needs it undefined. May be NULL.
    const char *subject;
    // The cause in a few words, such as the parser's own message. May be NULL; of skipped code, it is
    // where a flag for the macro brings the code in.
    const char *cause;
} Gap;

#endif
