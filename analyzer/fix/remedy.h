// What a finding needs, before it is put into a file's own words: which buffer to release, how, and where.
#ifndef GPULINT_FIX_REMEDY_H
#define GPULINT_FIX_REMEDY_H

#include "engine/state/incident.h"
#include "fix/catalog.h"
#include "fix/slots.h"
#include "report/finding.h"

typedef enum {
    SPOT_BEFORE,    // the statement at the location
    SPOT_AFTER,     // that statement, and any test of its own buffer round it
    SPOT_EXIT,      // the jump or the closing brace at the location
    SPOT_BLOCK_END, // of the block that holds the location
    SPOT_REPLACE,   // the call at the location
} SpotKind;

typedef struct {
    SpotKind kind;
    const Location *spots; // all in one file; each gets the release
    size_t spot_count;
    const char *where_text; // "before the next iteration"

    const char *buffer;      // as source text
    const char *own_release; // the project's function, or NULL
    const char *api_release; // or NULL
    bool needs_address;      // of the buffer, for `own_release`
    bool may_be_null;
    bool api_takes_null;
    bool clears;           // the buffer is set to null afterwards
    bool is_integer;       // so that null is 0
    const char *neighbour; // with SPOT_AFTER: the field that the statement releases
    const char *replaced;  // with SPOT_REPLACE: the function that is called now

    const Function *function; // that the spots are in
    Slot held;                // the variable, global or field that has the buffer
    const Field *field;       // that a destructor leaves out, or NULL

    Location filled;      // the release goes under the same `#if`s as this
    const Step *acquired; // the API call, whose check macro may suit the release too

    // From builds_settle.
    const Condition *const *conditions; // the `#if`s that the release must be under; ends in NULL
    const Formula *given;               // holds in every build that has `function`
    const Formula *builds;              // those that would compile the release
} Remedy;

typedef struct {
    Arena *arena;
    const struct Program *program;
    CodeFiles *files;
    Catalog *catalog;
    ModelSet *models;
} Workshop;

// "`subject` problem (file.c:12)"
const char *obstacle_at(const Workshop *workshop, const char *subject, const char *problem, Location where);

// Appends to an array of Remedy, the most natural first. With none, returns what stands in the way, or NULL
// if the finding is not of a kind that has a fix.
const char *remedies_for(const Workshop *workshop, const Finding *finding, GArray *remedies);

// For remedies_for (destructor.c). `remedy` has all but the spot, the buffer and the neighbour.
void remedies_in_destructor(const Workshop *workshop, const Incident *incident, Remedy remedy,
                            GArray *remedies);

// Returns the ways to write the release in the file's own manner, the likeliest to compile first (wording.c).
// Each is a call with no `;`. The list ends in NULL.
const char *const *remedy_wordings(const Workshop *workshop, const Remedy *remedy);

// Returns NULL where the code is not plain enough to edit (edits.c).
const Fix *remedy_edits(const Workshop *workshop, const Remedy *remedy, const char *call);
// The last token of what SPOT_AFTER goes after, or NO_TOKEN.
size_t neighbour_end(const Code *code, size_t token, const char *field, bool *is_tested);
// How many `#if`s one is under and the other is not.
size_t conditions_lacking(const Condition *wanted, const Condition *present);

#endif
