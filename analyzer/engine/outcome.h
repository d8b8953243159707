// What one function's analysis leaves behind, besides its summary. Analysing it again replaces all of it.
#ifndef GPULINT_ENGINE_OUTCOME_H
#define GPULINT_ENGINE_OUTCOME_H

#include "engine/frame.h"

// A field on the way from a destroyed owner to a buffer that it left behind.
typedef struct Suspect {
    const Field *field;
    const char *name;
    const Step *stored;
    const Function *destructor; // that ran, or that freed the struct itself
    struct Suspect *outer;
} Suspect;

// An incident, with what is needed to settle it once the whole program is known.
typedef struct Case {
    Incident incident;
    const Function *function;
    const Record *owner;  // the struct that was lost with its buffers
    const Field *field;   // that holds the buffer
    const Symbol *global; // likewise
    const Suspect *suspects;
    bool needs_no_caller; // reported at the calls instead, if there are any
    const Accumulation *accumulation;
    Guard paths; // on which it happens; only while its function is being run
    bool is_owner_by_value;
    bool is_from_table;
    bool is_dropped;
    struct Case *next;
} Case;

// A store of a new buffer over what the caller left in a field.
typedef struct Refill {
    Case *pending;
    bool is_sized_by_call;       // the size comes from an argument, of this function or of a caller
    const Field *size_field;     // that the size is read from, or NULL
    bool is_untested;            // it would happen again on a second call
    bool met_empty, met_unknown; // what the field held at the calls in sight
    // A relay has no case. It stands for callees' stores over what this function's own caller left.
    struct Refill *relayed, *next;
} Refill;

enum { HOPS_DEEP = 0 };

// A function releases, or gives away, what a field of the caller's struct leads to.
typedef struct FieldRelease {
    Field *field;
    const Function *function;
    unsigned hops; // pointers followed from the field to the buffer, or HOPS_DEEP through further fields
    const Effect *effect; // NULL where it is given away
    const Step *step;
    const char *spelling; // of the argument
    bool is_refilled;
    // Conditions over the struct's own fields, in `summary`: where it may happen, and where it does whatever
    // else holds. With no summary it always may.
    const Summary *summary;
    uint32_t base, may, surely;
    struct FieldRelease *next, *next_in_row;
} FieldRelease;

typedef struct RecordList {
    Record *record;
    struct RecordList *next;
} RecordList;

typedef struct Fill {
    Field *field;
    bool creates_owner; // the function makes the struct too, and always with this buffer
    struct Fill *next;
} Fill;

typedef struct Site {
    const Step *acquired;
    bool is_followed;
    struct Site *next;
} Site;

typedef struct Call {
    Function *callee;
    Location loop; // line 0 outside loops
    struct Call *next;
} Call;

struct Outcome {
    Case *cases;
    Refill *refills;
    FieldRelease *releases;
    Fill *fills;
    RecordList *freed;      // structs that it frees
    RecordList *given_away; // structs that it passes whole to code that is not followed
    RecordList *created;
    Site *sites;
    Call *calls;
    bool is_destructor;
    bool is_resize; // it releases a field and fills it again
    bool found_borrower;
    bool is_exhausted;
    Location calling_loop; // filled in last: a loop that repeats the function
};

// Adds a case about the track's buffer.
Case *outcome_open_case(Frame *frame, IncidentKind kind, const Track *track, const char *name);
Buffer track_describe(Frame *frame, const Track *track, const char *name);
// Whether two tracks are the same buffer of the source, acquired in different passes through a loop.
static inline bool track_same_site(const Track *a, const Track *b) {
    return a == b ||
           (track_is_object(a) && track_is_object(b) && a->acquired_at.inner == b->acquired_at.inner &&
            a->acquired_at.instruction == b->acquired_at.instruction);
}
// The accumulation that the buffer is part of, unless this function releases one of its elements.
const Accumulation *track_undrained(const Frame *frame, const Track *buffer);
// Gives the case the branches since `since` that lead to `bad` rather than `good`.
void case_add_decisions(Frame *frame, Case *open, Guard bad, Guard good, uint32_t since);
Location frame_location(const Frame *frame, IrSpan span);

#endif
