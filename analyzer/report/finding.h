// A finding, as the rules write it and every output format reads it. All strings are plain text; code in
// them stands in backticks.
#ifndef GPULINT_REPORT_FINDING_H
#define GPULINT_REPORT_FINDING_H

#include "base/location.h"
#include "report/signature.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum { LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR } Level;

typedef struct {
    const char *id;    // also names its page, rules/ID.md
    const char *group; // leak, move, escape, release, stream or advice
    Level level;       // the usual one; a finding has its own
} RuleInfo;

typedef struct {
    Location where;
    const char *text;
    unsigned depth; // calls below the function that the finding is in
    bool is_key;    // an acquisition, release, use or loss rather than a branch or a call: a related location
    bool is_acquisition; // the allocating API call, or a call on the way down to it
} TraceStep;

typedef enum { GROWTH_NONE, GROWTH_ONCE, GROWTH_PER_CALL, GROWTH_PER_OBJECT, GROWTH_PER_ITERATION } Growth;

// Where a field that a destructor leaves out should be released.
typedef struct {
    const char *destructor; // NULL for other findings
    Location where;         // of the destructor's name
    const char *line_to_add;
} Omission;

// A mistake that may give several findings, which are then shown as one.
typedef struct {
    const char *key;      // the same for all of them in one run; NULL for a finding that stands alone
    Location where;       // to look at for mending them
    const char *headline; // a `#` stands for their number
    const char *help;     // for all of them, or NULL if each has its own
} SharedCause;

// Text to put in place of a stretch of source, which is empty for an insertion.
typedef struct {
    Location where;
    const char *text;
} Edit;

// The edits, all in one file and in order, that were seen to remove a finding.
typedef struct {
    const char *description;
    const Edit *edits;
    size_t edit_count;
} Fix;

typedef struct {
    const RuleInfo *rule;
    Level level;
    Location where;
    const char *function; // that `where` is in
    const char *subject;  // the buffer as the source spells it
    // For a counted object or a container: the functions that lose it and that make it, ending in NULL. Else
    // NULL.
    const char *const *involved;
    const char *message; // one sentence, with no full stop
    const char *label;   // a few words for under the source line, or NULL
    const char *const *notes;
    size_t note_count;
    const char *help; // what to change: which call would release it, and where
    const TraceStep *trace;
    size_t trace_count;
    Omission omission;
    SharedCause cause;
    Signature signature;
    Growth growth;
    Location loop;                   // with GROWTH_PER_ITERATION
    uint64_t bytes;                  // lost each time; 0 where the source does not show it
    const struct Incident *incident; // what it was written from; only the fixer looks inside
    const Fix *fix;                  // NULL unless fixes were looked for and one is safe
    const char *suppression;         // the reason, maybe empty, of the comment that covers it; else NULL
    bool is_known;                   // the baseline has it
} Finding;

#endif
