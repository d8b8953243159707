// A buffer that the analysis gave up on, and why. It has no finding, and is not known to be released either.
#ifndef GPULINT_BASE_NOT_FOLLOWED_H
#define GPULINT_BASE_NOT_FOLLOWED_H

#include "base/location.h"

#include <stdbool.h>

typedef enum {
    REASON_NONE,

    // The code that would tell is not at hand.
    REASON_NO_BODY,        // it went to a function with no body and no model
    REASON_UNKNOWN_TARGET, // or through a function pointer whose targets are not known
    REASON_UNKNOWN_MEMORY, // it was stored through a pointer that such a function gave
    REASON_UNKNOWN_RESULT, // its release depends on what such a function answers
    REASON_MAY_NOT_RETURN, // a misuse needs such a function to return
    REASON_MAY_BE_REFUSED, // a result that is only tested is taken to be a refusal
    REASON_RUNS_ONCE,      // a function that only allocates is taken to set its object up
    REASON_BOUNDED,        // a container that gains one with each step is taken to stay small
    REASON_OTHER_KIND,     // a release that cannot release it is taken to be for other objects of its struct
    REASON_OTHER_OWNER,   // its destructor leaves it, but code that may get the pointer releases what it gets
    REASON_GETTER,        // a getter may take it back from the handle that it was lent to
    REASON_NO_DESTRUCTOR, // a struct leaves with it, and no code releases that field
    REASON_GLOBAL,        // a global keeps it, and no code releases that global
    REASON_UNKNOWN_STREAM, // whether it races with queued work depends on a stream of unknown origin
    REASON_LOST_CODE,      // code that did not parse names it; that has a notice of its own

    // gpulint's own limits.
    REASON_TANGLED,
    REASON_TOO_LARGE,
    REASON_RECURSION,
    REASON_MANY_TARGETS,
    REASON_VARIADIC,
    REASON_UNKNOWN_INDEX,
    REASON_LOOP,
    REASON_BYTE_COPY,
    REASON_COMPUTED_POINTER,
    REASON_ALIASED,
    REASON_REFERENCE_COUNT,
    REASON_COUNT,
} Reason;

static inline bool reason_is_limit(Reason reason) { return reason >= REASON_TANGLED; }

typedef struct {
    Reason reason;
    Location where;
    const char *buffer;  // as the source spells it there; for the buffers of an object, the object
    const char *subject; // the function that the reason speaks of, or NULL
} NotFollowed;

#endif
