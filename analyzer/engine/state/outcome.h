// What one function's analysis leaves behind, besides its summary. Analysing it again replaces all of it.
#ifndef GPULINT_ENGINE_STATE_OUTCOME_H
#define GPULINT_ENGINE_STATE_OUTCOME_H

#include "engine/link/facts.h"
#include "engine/state/frame.h"

// A field on the way from a destroyed owner to a buffer that it left behind.
typedef struct Suspect {
    const Field *field;
    const char *name;
    const Step *stored;
    const Function *destructor; // that ran, or that freed the struct itself
    struct Suspect *outer;
} Suspect;

// A store of a new buffer over what the caller left in a field. Its incident is latent.
typedef struct Refill {
    Incident *pending;
    bool is_sized_by_call;   // the size comes from an argument
    const Field *size_field; // that the size is read from, or NULL
    const Field *within;     // that embeds the struct, or NULL
    bool is_returned;        // the function gives its caller the pointer too
    bool is_on_change;       // it happens whenever an argument differs from the last
    bool is_untested;        // it would happen again on a second call
    bool expects_old;        // it would happen again, though other paths test the field and release it
    uint32_t only_allocated; // the buffers that are made with it, if the function only ever allocates; else 0
    struct Site *site;       // for listing it
    struct Refill *next;
} Refill;

// What a call showed of a callee's latent incident.
typedef enum {
    SEEN_CERTAIN = 1,       // it happens
    SEEN_EMPTY = 2,         // the field held nothing
    SEEN_UNKNOWN = 4,       // the field held something that is not known
    SEEN_SIZED_BY_CALL = 8, // the size comes from the caller's own argument
    SEEN_ON_CHANGE = 16,    // the caller calls it whenever an argument differs from the last
} Seen;

typedef struct Sighting {
    LatentId id;
    unsigned seen; // of Seen
    struct Sighting *next;
} Sighting;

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

typedef struct SymbolList {
    const Symbol *symbol;
    struct SymbolList *next;
} SymbolList;

// What a constructor leaves in one field of its struct.
typedef struct FieldState {
    const Field *field;
    const Family *family; // of the block or the buffer that it may hold, or NULL
    struct FieldState *next;
} FieldState;

// One state that a struct is made in.
typedef struct Variant {
    Record *record;
    const Function *constructor;
    FieldState *fields; // those that it sets one by one
    bool starts_unset;  // the others hold whatever was in the memory
    struct Variant *next;
    const struct Variant *next_of_record;
} Variant;

typedef struct Fill {
    Field *field;
    const Family *family; // each has a Fill of its own
    bool creates_owner;   // the function makes the struct too, and always with this buffer
    struct Fill *next;
} Fill;

typedef struct StepList {
    const Step *step;
    const struct StepList *next;
} StepList;

// What became of a buffer in one function.
typedef struct Site {
    const Step *acquired;
    NotFollowed entry; // with no reason for one that is followed
    // These may still explain it, once the whole program is known.
    bool is_callers_business; // the summary passes it on, so it is listed only if no call reads that
    const FieldList *fields;  // on the way to it, the outermost first
    const Symbol *global;     // that holds it, or NULL
    const char *owner;        // the object that it came with, as the source spells it; or NULL
    bool is_owned_here;       // this function put it in a field, and the owner check has judged that
    bool is_left_in_place;    // a callee put it in a field, and this function neither moved it nor made the
                              // object
    // For telling an editor.
    Buffer buffer;            // with no name
    const StepList *releases; // in this function, the earliest first
    const Field *field;       // the innermost that holds it, or NULL
    struct Site *next;
} Site;

typedef struct Call {
    Function *callee;
    bool is_applied; // by its summary, from outside its group
    Location loop;   // line 0 outside loops
    struct Call *next;
} Call;

struct Outcome {
    Incident *incidents;
    Refill *refills;
    Sighting *sightings;
    Observation *observations;
    FieldRelease *releases;
    Fill *fills;
    RecordList *freed;      // structs that it frees
    RecordList *given_away; // structs that it passes whole to code that is not followed
    RecordList *created;
    Variant *variants;
    Site *sites;
    Call *calls;
    Record *dropped;     // the struct whose count it decrements, and which it destroys at the last
    SymbolList *emptied; // globals whose buffers it releases and does not replace
    bool shuts_down;     // it names one of those itself
    bool fills_global;
    bool is_destructor;
    bool is_resize; // it releases a field and fills it again

    bool is_exhausted;

    // Filled in last.
    bool has_caller;
    bool serves_drop;      // the release of an object's last reference may call it
    bool ends_dropped;     // that is its argument, or it frees it itself and not by a destructor
    Location calling_loop; // a loop that repeats the function
};

// Puts on record what the function shows about the whole program. It is a fact from the next round on.
void frame_observe(Frame *frame, Observation observation);
// `place` is the address of a field or of a global.
void frame_observe_holding(Frame *frame, const Term *place, Holding holding);
void frame_note_sighting(Frame *frame, LatentId id, unsigned seen);

// Lists the buffer as not followed, at the step or, if that has no instruction, where it was acquired.
Site *frame_list(Frame *frame, const Track *track, Cause cause, Step step);

// Adds an incident about the track's buffer. The track may be NULL.
Incident *incident_open(Frame *frame, IncidentKind kind, const Track *track, const char *name);
// A buffer keeps one misuse. Returns NULL if it has one already that ranks as high.
Incident *incident_open_misuse(Frame *frame, IncidentKind kind, Track *track, const Step *inner);
Buffer track_describe(Frame *frame, const Track *track, const char *name);
// Whether two tracks are the same buffer of the source, acquired in different passes through a loop.
static inline bool track_same_site(const Track *a, const Track *b) {
    return a == b ||
           (track_is_object(a) && track_is_object(b) && a->acquired_at.inner == b->acquired_at.inner &&
            a->acquired_at.instruction == b->acquired_at.instruction);
}

// A statement makes several buffers at one site only in a loop or through a callee.
static inline bool track_may_have_twin(const Track *track) { return track->loop || track->acquired_at.inner; }
// The accumulation that the buffer is part of, unless this function releases one of its elements.
const Accumulation *track_undrained(const Frame *frame, const Track *buffer);
// Gives the incident the branches since `since` that lead to `bad` rather than `good`.
void incident_add_decisions(Frame *frame, Incident *open, Guard bad, Guard good, uint32_t since);

#endif
