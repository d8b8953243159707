// What the engine saw go wrong, as facts. The rules decide what to call it and how to say it.
#ifndef GPULINT_ENGINE_STATE_INCIDENT_H
#define GPULINT_ENGINE_STATE_INCIDENT_H

#include "engine/link/program.h"
#include "engine/link/step.h"
#include "engine/state/verdict.h"

typedef enum {
    INCIDENT_LOST,    // nothing points to a live buffer any more
    INCIDENT_OMITTED, // a field owns a buffer, and no destructor of its struct releases it
    INCIDENT_KEPT,    // a global still holds a buffer when the program ends
    INCIDENT_LEFT, // a function releases the other buffers in a file's globals, and no code releases this one
    INCIDENT_CYCLE, // an object holds a reference to itself
    INCIDENT_CHURN, // every iteration acquires and releases the same
    INCIDENT_TRIM,  // every iteration empties a pool
    // Misuses, in rising precedence: a buffer keeps only the highest.
    INCIDENT_WRONG_RELEASE,
    INCIDENT_LATE_USE,
    INCIDENT_SECOND_RELEASE,
    INCIDENT_UNRETAINED, // a place that will release the object is given no reference to it
    INCIDENT_DANGLING,   // a function returns with a released buffer left where its caller can reach it
    // Queued work; each has a Race.
    INCIDENT_RELEASE_RACE,      // nothing orders a release after work that uses the buffer
    INCIDENT_ALLOCATION_RACE,   // nor a use after the allocation
    INCIDENT_CALLBACK_RELEASE,  // a stream's host function releases a GPU buffer
    INCIDENT_CALLBACK_DANGLING, // a function returns before the host function that has its variable has run
} IncidentKind;

// How a class fails a member that it owns.
typedef enum {
    MEMBER_IS_SOUND,
    MEMBER_DISCARDED, // a method takes a pointer out of it, and does nothing with that
    MEMBER_ASSIGNED,  // an assignment operator stores over it
    MEMBER_KEPT,      // a method releases its elements, and leaves them in it
    MEMBER_STALE,     // a method releases it, and throws before it has stored the new buffer
    MEMBER_SLICED,    // its object is deleted as a base, whose name is the `destructor`'s
    MEMBER_REFILLED,  // a method stores a new object over the one that it points to
    // Shallow copies.
    MEMBER_COPIED,    // a copy of its object is destroyed
    MEMBER_SHARED,    // a constructor or an assignment takes it from another object, which keeps it too
    MEMBER_RELOCATED, // a vector of such objects grows
} MemberFault;

typedef enum { WRONG_FAMILY, WRONG_INTERIOR, WRONG_ADDRESS } WrongRelease;

typedef struct {
    const char *name;
    const Family *family;
    const Record *type; // as in Lineage
    const char *keeps;
    uint64_t bytes;       // 0 if unknown
    const char *size;     // as an expression, or NULL
    Location size_at;     // the source's own expression, where that is in the same function; else line 0
    const Step *acquired; // NULL if the caller provided the buffer
} Buffer;

typedef struct {
    Location where;
    bool is_taken; // the condition held
} Decision;

typedef struct {
    const char *name; // NULL if there is none
    Location where;
    const struct Function *releaser; // that it calls for the like, or NULL
    const struct Function *function;
    const struct Field *field;
} Destructor;

// The queued work that an incident's own step is not ordered after.
typedef struct Race {
    const Step *queued;
    const Step *reused;              // the next use of a block that went back to a pool, or NULL
    const char *stream, *own_stream; // of the work, and of the step or the reuse; NULL for the default stream
    const char *callback;            // the host function's name, if the work is one
    bool is_by_host;                 // the step or the reuse is on no stream
    bool is_allocation;              // the work is the buffer's allocation
    bool is_callers_choice;          // arguments decide it, so it is reported at the calls, if there are any
} Race;

// Names a latent incident across summaries.
typedef struct {
    const Function *function;
    const IrInstruction *instruction;
    const Field *field; // or NULL
} LatentId;

typedef struct Incident {
    IncidentKind kind;
    const char *name; // of the buffer, or of the owner of several
    const Buffer *buffers;
    uint32_t buffer_count;
    Verdict verdict;

    // Each of these is NULL where there was no such event.
    const Step *at;          // the misuse or the trim
    const Step *released;    // the release before a misuse; of a loss, one that misses this buffer
    const Step *stored;      // the store into the field, the global or the place that dangles
    const Step *overwritten; // the store over the last pointer
    const Step *cleared;     // the call that was handed the buffer and only cleared its own pointer
    const Step *accumulated; // the statement in a loop that adds it to a container that nothing drains
    const Step *received;    // where the owner that retains it came from
    const Step *moved;       // the move that made it, copied it or consumed it

    // The first use that is not known to end before a release would; then no release may be advised.
    const Step *lasting_use;

    bool has_more;          // a loop has made an unknown number of some of the buffers
    bool needs_failure;     // it is lost only after a call has failed
    bool is_owner;          // `name` is the struct that holds the buffers
    bool is_sub_object;     // the omitted field holds a struct with buffers
    bool is_refill;         // `overwritten` is known from other functions, and the buffer is the new one
    bool is_move_result;    // `moved` made it, and it was dropped at once
    bool is_consumed;       // `moved` released its source, which the code then uses
    bool is_in_loop;        // it was acquired in `loop`, and is lost when the next iteration starts
    bool is_kept_elsewhere; // other paths release it or hand it on
    const char *retained;   // a buffer whose reference the code dropped, and which this owner still holds
    const char *source;     // the source of the move, or the place that dangles
    const char *accumulated_name; // the buffer, as the loop that adds it spells it
    const char *chain;            // of a cycle: the fields that lead round it
    const char *field;            // that is omitted
    const char *releaser;         // the project's function that releases such a counted object, or NULL
    const char *filler;           // the function that filled the field before a refill
    WrongRelease wrong;
    MemberFault member_fault;
    bool is_shared;        // by shared owners, or inside an object that is
    bool is_by_closure;    // of a cycle: a member keeps a closure that has captured an owner
    bool has_more_circles; // through the other elements of a container on this one
    bool has_second_owner; // of INCIDENT_UNRETAINED: new shared owners are made for what has some
    Destructor destructor;
    const Race *race;

    const Decision *decisions;
    uint32_t decision_count;
    const Location *exits; // where it is lost
    uint32_t exit_count;
    Location loop;     // the loop that repeats it, here or in a caller; line 0 if there is none
    bool happens_once; // it is in `main`, outside any loop

    // The rest is for settling it once the whole program is known.
    const Function *function; // that it was seen in
    const Record *owner;      // the struct that was lost with its buffers
    const Field *owning_field;
    const Field *capacity; // of MEMBER_RELOCATED: what `reserve` sets in such a vector
    const Symbol *global;  // that holds the buffer
    const struct Suspect *suspects;
    const struct Accumulation *accumulation;
    const struct Cycle *cycle;
    bool is_for_callers;  // of a cycle: it is reported at the calls instead, if there are any
    uint32_t paths;       // the Guard on which it happens; only while its function is being run
    LatentId latent;      // of one that needs its callers' word
    unsigned seen;        // of Seen: what the calls showed of it
    bool needs_no_caller; // reported at the calls instead, if there are any
    bool is_owner_by_value;
    bool is_from_table;
    bool is_dropped;
    struct Incident *next; // in its function
} Incident;

#endif
