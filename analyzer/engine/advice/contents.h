// Whether what a place holds, on every path, is null or a live buffer that the place alone owns.
#ifndef GPULINT_ENGINE_ADVICE_CONTENTS_H
#define GPULINT_ENGINE_ADVICE_CONTENTS_H

#include "engine/state/frame.h"

// A release that is being considered, and what was found against it.
typedef struct {
    const Family *family;       // of the buffer; NULL for an object
    const Function *destructor; // of the object
    bool is_replacement;        // of a release that is there, so only the family matters
    bool is_counted;            // it drops one reference, so other holders do not matter
    bool outlives_release;      // the struct round the place is still used afterwards
    Guard passed;               // where the code has given the place's value to a call already

    Obstacle obstacle;
    bool may_be_null;
    bool has_callers_value; // the field or global may hold what other functions left there
    bool has_unknown_part;  // the object's constructor was too large for its summary to show every field
} Inspection;

// Judges the place at `address` on the current path. Call after holders_find.
void contents_inspect(Frame *frame, Inspection *inspection, Term *address);

// Whether a pointer that is stored there is more than a passing view. One in a variable is none, nor is one
// in a local struct's field that nothing releases.
bool address_is_lasting(const Term *address);

// It was read from a variable, or from new host memory, that nothing wrote.
bool term_is_unset(const Term *value);

// Whether the same calls release both.
bool family_is_like(const Family *a, const Family *b);

#endif
