// What the files that write a summary share.
#ifndef GPULINT_ENGINE_SUMMARY_WRITER_H
#define GPULINT_ENGINE_SUMMARY_WRITER_H

#include "engine/summary/cases.h"
#include "engine/summary/summary.h"
#include "engine/summary/visibility.h"

enum { MAX_GUARD_NODES = 48, MAX_MINOR_TESTS = 5, MAX_SUBJECT_DEPTH = 12 };

typedef struct {
    Frame *frame;
    Saver *saver;
    Summary *summary;
    GArray *effects, *writes, *choices;
    bool is_crowded;       // the function makes a very large struct
    guint objects_written; // how many of the saver's objects have had their cells written
    const Cases *cases;    // or NULL
} Writer;

// The guard, given that the function returns.
Guard writer_tidy(const Writer *writer, Guard guard);
// The same, for a guard that must not be overstated.
Guard writer_tidy_surely(const Writer *writer, Guard guard);
bool writer_is_small(const Writer *writer, Guard guard);
// Saves a guard that a buffer's fate depends on, so that the condition for returning keeps its symbols.
Guard writer_save_decisive(Writer *writer, Guard guard);
void writer_note_kept_parameter(Writer *writer, const Term *term);

// The caller's pointer whose contents the track was given, or NULL.
Term *track_callers_source(const Track *track);

// In this order, since each may give up on pointers that the next then has to list.
void writer_write_borrowings(Writer *writer);
void writer_write_retains(Writer *writer);
void writer_write_memory(Writer *writer);
void writer_write_handovers(Writer *writer);

#endif
