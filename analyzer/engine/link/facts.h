// Whole-program facts that only following paths can show.
//
// A function's analysis reads facts and never writes them: it leaves observations. The driver joins those
// between rounds, and runs the readers of a new fact again.
#ifndef GPULINT_ENGINE_LINK_FACTS_H
#define GPULINT_ENGINE_LINK_FACTS_H

#include "engine/link/program.h"

typedef enum {
    // These change what an analysis does.
    FACT_COUNT,         // the field's decrement guards a release
    FACT_REFERENCES,    // of the object itself; `argument` is the count at which the last one is dropped
    FACT_HOLDS,         // the field or the global has the Holding `argument`
    FACT_UNKNOWN_TABLE, // the global is indexed in ways that a summary cannot keep
    FACT_BORROWS,       // the function, which has no body, does not keep the argument
    FACT_ONLY_LOOKS,    // nor does it change or release anything that the argument leads to
                        // These are read only once every function has its summary.
    FACT_OUT_OF_SIGHT,  // code that could not be followed may release what the field holds
    FACT_STEP, // the function releases some of an object's buffers, and a caller then goes on using others
    FACT_LASTING_USE, // of what the field or the global holds
} FactKind;

typedef struct Observation {
    FactKind kind;
    const Field *field; // one of these two is set
    const Symbol *symbol;
    int argument;
    const struct Step *step;
    struct Observation *next;
} Observation;

// Joins those that change what an analysis does. Returns whether any was news, which is then dated `round`.
bool facts_join(const Observation *observations, uint32_t round);
// After a round. Marks the structs that have a count of references, and returns whether one is new.
bool facts_mark_counted(Program *program);
// Joins the others.
void facts_join_final(const Observation *observations);
// The latest round in which a fact was learnt about something that the function's own code names.
uint32_t facts_latest_in(const Function *function);

#endif
