// What to do about an incident: the release to write and where, or what stands in its way.
#ifndef GPULINT_ENGINE_STATE_VERDICT_H
#define GPULINT_ENGINE_STATE_VERDICT_H

#include "engine/link/program.h"
#include "engine/link/step.h"

typedef enum {
    OBSTACLE_NONE,
    // What the place may hold.
    OBSTACLE_UNSET,
    OBSTACLE_UNSET_FIELD, // in a struct that is made at the obstacle's location
    OBSTACLE_BORROWED,
    OBSTACLE_BORROWED_PART, // an object whose destructor would release what it only borrows
    OBSTACLE_HALF_BUILT,
    OBSTACLE_OTHER_FAMILY,
    // What other code may do with it.
    OBSTACLE_SHARED,
    OBSTACLE_HANDED_ON,
    OBSTACLE_RELEASED,
    OBSTACLE_RELEASED_OTHERWISE, // a release is there, under a condition that misses this buffer
    OBSTACLE_IN_USE,
    OBSTACLE_CAPTURED,
    OBSTACLE_READ_THERE, // by the statement that the release would have to precede
    // What could be written.
    OBSTACLE_NO_NAME,
    OBSTACLE_PRIVATE,
    OBSTACLE_IN_MACRO,
    OBSTACLE_EXCEPTION,
    OBSTACLE_NEEDS_ARGUMENTS,
    OBSTACLE_NO_RELEASER,
    OBSTACLE_NO_DROP, // no function that can be called there releases one reference
    OBSTACLE_SEVERAL,
    OBSTACLE_NO_BODY,       // the compiler writes the destructor
    OBSTACLE_NO_DESTRUCTOR, // the function may be a step, after which the object lives on
    OBSTACLE_TOO_LARGE,
} ObstacleKind;

typedef struct {
    ObstacleKind kind;
    Location where;     // line 0 if no one place shows it
    const char *callee; // the function that is called there, or NULL
} Obstacle;

static inline Obstacle obstacle_at_step(ObstacleKind kind, const Step *step) {
    if (!step || !step->instruction) return (Obstacle){.kind = kind};
    return (Obstacle){kind, step_location(step), step_callee_name(step)};
}

typedef enum {
    ADVISE_RELEASER,      // only which function would release it: the remedy is more than one new line
    ADVISE_AT_EXITS,      // the incident's
    ADVISE_ITERATION_END, // of the loop round `step`
    ADVISE_BEFORE_STORE,  // `step`
    ADVISE_IN_DESTRUCTOR,
    ADVISE_INSTEAD, // of the call at `step`
} Advice;

// With an obstacle the rest means nothing.
typedef struct {
    Obstacle obstacle;
    Advice advice;
    const Function *function; // that the release goes into
    const Step *step;         // that fills the place, or that is to be replaced
    IrId place;               // in `function`; IR_NONE in a destructor
    const char *buffer;       // the place, as source that compiles there
    const char *own_release;  // the project's function, or NULL
    const char *api_release;  // the library's, or NULL
    bool has_arguments; // with neither of those: the further arguments of the family's release are in scope
    bool needs_address; // `own_release` takes a pointer to the place
    bool needs_cast;    // its parameter is of another type than the place
    bool may_be_null;
} Verdict;

#endif
