// The state of one function's analysis.
//
// All paths are followed at once. There is one memory, whose cells hold a value for each path, and each
// buffer has guards that say on which paths it was acquired, released or given away. A block runs under
// `path`, the condition for reaching it.
#ifndef GPULINT_ENGINE_STATE_FRAME_H
#define GPULINT_ENGINE_STATE_FRAME_H

#include "engine/link/flow.h"
#include "engine/logic/term.h"
#include "engine/state/incident.h"

typedef enum {
    EVENT_STORED,      // a pointer to it was put at `address`
    EVENT_OVERWRITTEN, // the pointer to it at `address` was replaced with `replacement`
    EVENT_UNSCOPED,    // the variable that pointed to it went out of scope
    EVENT_RELEASED,    // by `effect`, through the pointer at `address` if that is known
    EVENT_LENT,        // to code that is not followed; `loan` if that is a function with no body
    EVENT_CLEARED,     // it was passed to a function that only nulled its own copy
    EVENT_DESTROYED,   // a destructor ran on `address`, which lies in it
} EventKind;

typedef struct {
    const Symbol *borrower;
    int argument;
} Loan;

typedef struct Event {
    EventKind kind;
    Guard guard;
    uint32_t order;
    IrId place; // the expression for `address`, where the instruction has one
    Step step;
    Term *address;
    const Value *replacement;
    const Effect *effect;
    Loan loan;
    uint32_t known_fields;  // how many of the fields that lead to it the callee's own event has
    const Field *named;     // the field that the callee's store names, if `step` leads into one
    const Function *callee; // of EVENT_DESTROYED
    struct Track *moved_to; // of a release by a move: its result
    struct Event *earlier;
} Event;

// A loop adds the object to a container on every iteration.
typedef struct Accumulation {
    const Step *step;
    const char *name;
    Location loop;
    const FieldList *links; // the fields on the way from the container to the buffer
    bool has_bare_link;     // a variable or a plain array on that way, which the owner table knows nothing of
    bool has_new_slot;      // at an index that varies
} Accumulation;

// An object holds a reference to itself.
typedef struct Cycle {
    const char *chain;
    const FieldList *fields;
} Cycle;

// What stays true of an object from function to function.
typedef struct {
    const Family *family;
    const Accumulation *accumulation;
    const FieldList *claimed; // the fields whose ownership of it a callee has already put on record
    const Record *type;       // of one of the project's counted objects, if that is known
    const Record *made_as;    // the class of an object with virtual methods, if that is known
    const char *keeps;        // the chain by which it keeps memory alive, as the source spells it; or NULL
    const char *retained;     // what it keeps alive although the code released that; or NULL
    const struct Cycle *cycle;
    Location size_at;        // the size argument of the API call
    const Step *lasting_use; // the first that may go on after its call (lasting.h)
    const Step *lent_at;     // its first loan to a holder (loans.h)
    bool is_unreferenced;    // the code released a reference to it, and others remained
    bool is_enclosed;        // a counted object or a container has taken it
    bool is_managed;         // shared owners release it (sharing.h)
    bool is_reported;
    bool may_be_refused; // a wrapper gives it or not by a test that its callers cannot work out
    bool is_outlived;    // by its views, which may lie in memory that the program gave it
} Lineage;

// Why a buffer is given up on.
typedef struct {
    Reason reason; // none where an owner takes it
    bool is_loan;  // it is more likely to be used than kept, so its owner is still expected to release it
    const Symbol *callee; // that the reason speaks of, or NULL
} Cause;

typedef struct GiveUp {
    Cause cause;
    Guard guard;
    Step step; // with no instruction at the function's end
    struct GiveUp *earlier;
} GiveUp;

// A cell that points to a track's buffer (holders.h).
typedef struct Holder {
    Term *address; // of a cell
    Term *pointer; // that it holds: to the track's buffer, into it, or a view of it
    Guard guard;
    Guard spare; // the part where it has none of the function's references to a counted object
    struct Holder *next;
} Holder;

// The fate of an object, of a pointer that the caller provided, or of a variable's contents.
typedef struct Track {
    Term *term;
    uint32_t index;
    Guard acquired, released;
    // Only the doors write these (doors.h). Each guard is a part of the one before.
    Guard gone;          // handed over or given up on, so never called lost
    Guard kept;          // less where it is only on loan
    Guard handed;        // an owner did take it
    GiveUp *give_ups;    // one for each reason
    uint32_t gone_order; // when `gone` last grew
    Guard used, last_use;
    Guard first_use; // of an object: the path of its first use after the call that made it
    Step used_at;
    Event *events; // the latest first
    struct Incident *misuse;
    bool awaits_no_return;             // a misuse was let pass on that assumption
    uint32_t captured_order;           // when it was last used during a capture
    bool is_operated, is_reconfigured; // as a holder: it did its work; it was given a loan

    // For what is counted (references.h). The track of an object, or of the caller's pointer, stands for the
    // reference that came with it.
    struct Track *references; // the further ones, the latest first, linked by `next_reference`
    struct Track *referent, *next_reference;
    Guard shared;       // something else has, or had, a reference too
    Guard unreferenced; // the part of `released` where only a reference was
    Guard dropped;      // the function itself decrements the count of the caller's object
    Guard owed;         // it was released with no reference left, and none has come since
    Step dropped_at, owed_at;
    bool is_dismantled;         // the function has released something that the object holds
    const struct Track *sample; // one of the buffers inside it, whose acquisition stands for its own
    struct Track *kept_alive;   // an object that it holds a reference to
    const char *kept_by;        // the fields that lead there, as a chain

    // Only for objects.
    Lineage lineage;
    Step acquired_at;
    bool came_owned; // in a field of an object that a callee made
    uint32_t order;
    Guard contained;  // where it is an element of the container that it accumulates in
    const Loop *loop; // that it was acquired in
    Term *size;
    const Value *sizes; // where a wrapper was asked for it: the size on each path; else NULL
    bool is_moved_here; // one call made it and gave it its contents
    bool is_copied;     // it is the source of a move
    bool is_used;
    uint32_t used_order; // of its latest use, whose path is `last_use`
    int64_t shared_as;   // the tag of its IR_SHARE in this function
    bool is_judged;      // its loss is on record
    bool is_passed_on;   // the summary has it, with its fate
    Guard ruled_out;     // where it seems lost, but no run can get there with it

    const Value *copy_of; // the pointer whose contents it was given
    bool is_gpu_copy;     // by a GPU library, so the move rules apply to host memory too

    // Found by holders_find.
    Guard reached;
    struct Holder *holders;
} Track;

// A call of a function with no body whose result is not looked at.
typedef struct {
    Guard path;
    uint32_t order;
    const Symbol *callee;
    const IrInstruction *instruction;
} BlindCall;

// A modelled call that has effects.
typedef struct {
    const IrInstruction *instruction;
    const Model *model;
    Term *subject; // where its first argument is read from, or else its value; NULL if that varies
} EffectCall;

// A buffer that a function acquires and releases on every call.
typedef struct {
    Buffer buffer;
    const Step *released;
} Scratch;

typedef struct {
    const Scratch *scratch;
    Term *size; // as the caller sees it
    Guard path;
    uint32_t order;
} ScratchCall;

typedef enum {
    LATENT_MISUSE, // a second release or a late use that needs the caller's state to be just so
    LATENT_REFILL, // a store of a new buffer over what the caller left in a field
} LatentKind;

// An incident that depends on the caller's state. It goes into the summary, and a call settles it.
typedef struct {
    LatentKind kind;
    LatentId id;
    Guard guard;
    Term *subject;   // the pointer that is misused, or the cell that is refilled
    Term *size;      // of the new buffer, or NULL
    bool is_relayed; // from a callee
} Latent;

typedef struct Branch {
    const IrBlock *block;
    Guard then, otherwise; // for a return, `then` is its path
    uint32_t order;
} Branch;

// The instruction being run, with its operands.
typedef struct {
    const IrInstruction *instruction;
    const Value *target;
    const Value **arguments; // of an aggregate: its address
    IrId touched;            // the pointer expression being read or written through, or IR_NONE
} Operands;

// A cell as it was before a pass through a loop first wrote to it.
typedef struct {
    Term *address;
    const Value *before;
} Change;

// What a function may do to all that each of its arguments leads to, with a bit for each.
typedef struct {
    uint64_t kept, written, lasting;
} Reach;

typedef struct Frame {
    Arena *arena;   // the frame's own
    Arena *results; // its group's, for what outlives the frame
    const Program *program;
    const Reach *group_reaches; // by place in the group, for calls that have no summary; NULL if not known
    const Summary *const *group_summaries;       // by place in the group; NULL to read the published ones
    const struct Subscriber *const *subscribers; // ends in NULL
    const Function *function;
    Outcome *outcome;
    Guards *guards;
    Terms terms;
    Flow *flow;

    Guard path;
    Guard *waiting;         // by block: the paths that have reached it and not run it yet
    uint32_t *ran_at;       // by block: the order when it last ran
    GArray *waiting_blocks; // of IrId
    Guard parked;           // paths set aside while the others take one target of an indirect call
    Guard returned;
    Guard in_variables;  // of the function's Ending
    Guard shared_check;  // the latest condition that was added to the waiting paths
    uint32_t tight_size; // of the latest path that could not be made smaller
    Guard doubtful;      // paths that were forced out of a loop, on which nothing is reported
    Guard selectors[2];  // see frame_selector; GUARD_NEVER until needed

    Operands now;
    IrInstruction condition; // stands in as the instruction while a branch's condition is read
    const Loop *loop;
    bool has_paths_apart; // its guards hold on paths that cannot happen, which no caller could tell
    bool is_in_loop_test, takes_group_as_unknown;
    bool has_bookkeeping;  // some term is that
    bool keeps_unset;      // a cell that one path writes is still known to be unset on the others
    bool releases_unknown; // it releases a buffer that is neither its own nor known to be the caller's

    uint32_t loop_depth, pass, order;
    uint32_t buffer_order; // when a buffer was last acquired or released
    uint32_t event_order;  // when anything last befell a pointer

    GPtrArray *cells;      // the addresses that were written
    GPtrArray *tracks;     // in the order of their making
    GPtrArray *unknowns;   // the calls of unknown functions so far
    GHashTable *stand_ins; // a tangled test -> its vague term; NULL until needed
    GArray *made_up;       // of Guard: paths that cannot happen, added to keep a condition small
    GArray *spills;        // of Choice: what did not fit in a value, until doors_flush gives it up
    GArray *latents, *changes, *branches, *blind_calls, *scratch_calls;
    GHashTable *drains;       // a Container -> what the function does with its elements; NULL until needed
    struct Orphan *orphans;   // buffers that the current instruction took a shared owner from
    struct Discard *discards; // the members that have let go of something
    Track *unchecked;         // what the latest call acquired, if it dropped its status
    bool has_just_released;   // the latest call did, and dropped its status
    EffectCall last_effect;
    uint32_t capture_order; // when the capture that is under way began, or 0
    bool ends_capture;
    struct Streams *streams; // NULL until needed (streams.h)
    Guard context_retained;  // where the function holds a reference of its own to the device's context
    uint32_t context_order;  // and since when
    Guard reset;             // where the device was reset
    Step trimmed;            // the latest trim of a pool
    uint32_t trim_order;
    Guard trimmed_on;
} Frame;

// What the analysis of a group's functions is given.
typedef struct {
    const Program *program;
    Arena *results;
    const Summary *const *group_summaries;
    const struct Subscriber *const *subscribers;
    bool takes_group_as_unknown;
    const Reach *group_reaches;
} GroupContext;

Frame *frame_new(const GroupContext *context, const Function *function, Outcome *outcome, uint64_t budget);
void frame_free(Frame *frame);

static inline Guard both(const Frame *frame, Guard a, Guard b) { return guard_and(frame->guards, a, b); }
static inline Guard either(const Frame *frame, Guard a, Guard b) { return guard_or(frame->guards, a, b); }
static inline Guard unless(const Frame *frame, Guard a, Guard b) {
    return guard_without(frame->guards, a, b);
}
static inline bool overlap(const Frame *frame, Guard a, Guard b) {
    return guard_overlaps(frame->guards, a, b);
}
static inline Guard on_path(const Frame *frame, Guard guard) { return both(frame, frame->path, guard); }

static inline bool frame_is_temporary(const Frame *frame, const Term *address) {
    return address->root->kind == TERM_LOCAL &&
           frame->function->ir->variables[address->root->number].is_temporary;
}

// NULL for a function that has none, or none yet.
const Summary *frame_summary_of(const Frame *frame, const Function *callee);
const IrArgument *call_argument(const Frame *frame, uint32_t index);
bool call_argument_is_aggregate(const Frame *frame, uint32_t index);
Location frame_location(const Frame *frame, IrSpan span);
Step frame_step(const Frame *frame, const Step *inner);

void frame_set_path(Frame *frame, Guard path);
// The paths that are not being run but still will be; with `returned`, also those that have returned.
Guard frame_other_paths(const Frame *frame, bool returned);
// A small guard that holds on the current path and on none of the other paths.
Guard frame_selector(Frame *frame, bool returned);
// The part of `bad` that stays bad whatever the vague terms turn out to be, given where things are `good`.
Guard frame_certain(const Frame *frame, Guard bad, Guard good);
// The part that some run may take.
Guard frame_possible(const Frame *frame, Guard guard);
// As frame_certain, for code that is at fault whether or not any numbers lead there.
Guard frame_as_written(const Frame *frame, Guard bad);
// The part of `guard` on which no modelled call failed.
Guard frame_successes(const Frame *frame, Guard guard);

// Holds where `guard` does for some values of the fields that this function did not set.
Guard frame_forget_callers_fields(const Frame *frame, Guard guard);
// Likewise for globals and array elements too: all but the arguments themselves.
Guard frame_forget_stored_state(const Frame *frame, Guard guard);
// Likewise for the terms that are bookkeeping.
Guard frame_forget_bookkeeping(const Frame *frame, Guard guard);

// Whether the guard has more than `limit` tests, leaving aside those of statuses, which nest without
// branching out.
bool frame_is_tangled(const Frame *frame, Guard guard, uint32_t limit);

// Why the guard is vague: a bit for the Reason of each of its vague terms.
uint32_t frame_vague_causes(const Frame *frame, Guard guard);
// One of those, and a limit rather than missing code.
Reason frame_vague_cause(const Frame *frame, Guard guard);
bool frame_is_vague(const Frame *frame, Guard guard);
// Whether it tests a value that arose in this function, statuses aside.
bool frame_tests_own_value(const Frame *frame, Guard guard);

Term *frame_fresh(Frame *frame, unsigned flags);
Term *frame_vague(Frame *frame, Reason cause);
Track *frame_track(Frame *frame, Term *term);
Event *frame_log(Frame *frame, Track *track, EventKind kind, Guard guard, const Step *inner);
// The latest event of that kind on any of the paths `among`, or NULL.
const Event *frame_last_event(const Frame *frame, const Track *track, EventKind kind, Guard among);

// The latest store of a pointer to it at that address, or NULL.
const Event *track_store_at(const Track *track, const Term *address);
// Whether the pointer to it was replaced, after `release`, with something other than null.
bool track_was_replaced(const Track *track, const Event *release);

static inline bool track_is_object(const Track *track) { return track && track->term->kind == TERM_OBJECT; }
// An object of a kind that is reported.
static inline bool track_is_buffer(const Track *track) {
    return track_is_object(track) && !track->lineage.family->is_quiet;
}

static inline bool track_is_counted(const Track *track) {
    return track_is_object(track) && track->lineage.family->is_counted;
}
static inline bool track_is_contents(const Frame *frame, const Track *track) {
    return track_is_object(track) && track->lineage.family == frame->program->drain->families[0];
}
// Where the memory itself is gone, and not just one of several references.
static inline Guard track_ended(const Frame *frame, const Track *track) {
    return unless(frame, track->released, track->shared);
}

// NULL past the last one.
static inline Track *frame_track_at(const Frame *frame, uint32_t index) {
    return index < frame->tracks->len ? frame->tracks->pdata[index] : NULL;
}

// A walk over the tracks is charged to the budget, since it may be made once for each of them.
static inline Track *frame_first_track(const Frame *frame) {
    guards_spend(frame->guards, frame->tracks->len / 64);
    return frame_track_at(frame, 0);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable to declare
#define EACH_REFERENCE(name, track)                                                                          \
    for (Track *name = (track) ? (track)->references : NULL; (name); (name) = (name)->next_reference)
#define EACH_TRACK(track, frame)                                                                             \
    for (Track *track = frame_first_track(frame); (track);                                                   \
         (track) = frame_track_at(frame, (track)->index + 1))
// NOLINTEND(bugprone-macro-parentheses)

#endif
