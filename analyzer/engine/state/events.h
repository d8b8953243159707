// What running a function makes known. A check subscribes to the events that it needs, and holds its own
// logic.
#ifndef GPULINT_ENGINE_STATE_EVENTS_H
#define GPULINT_ENGINE_STATE_EVENTS_H

#include "engine/state/frame.h"
#include "engine/state/queued.h"

// How a buffer is released.
typedef struct {
    const Effect *effect;
    const Step *inner; // where in a callee
    Term *through;     // the address that the pointer was read from, or NULL
    uint32_t known_fields;
} Release;

// The paths of a function, or of an iteration, come to their end.
typedef struct {
    Guard paths;
    Guard in_variables;        // the part on which variables still hold their buffers
    const struct LoopRun *run; // at the end of an iteration; else NULL
} Ending;

// A store, prepared ahead so that all the stores of one instruction read the memory as it was before them.
typedef struct Store {
    Term *address;
    const Value *value;
    Guard guard;        // within the current path
    const Step *inner;  // where in a callee it happens
    const Field *named; // the field that the callee's store names
    bool is_computed;
    bool is_scribble; // as memory_scribble
    bool is_settled;  // the callee has accounted for the reference that comes with it
} Store;

struct Binding;
struct Saver;

// Any member may be NULL. Guards are absolute, and at an ending every track's holders have been found.
typedef struct Subscriber {
    // Before it runs; and for a call, again once its arguments are known.
    void (*on_instruction)(Frame *frame, const IrInstruction *instruction);
    void (*on_arguments)(Frame *frame, const IrInstruction *call);
    // After it has run, if it took a shared owner from a buffer.
    void (*on_owner_dropped)(Frame *frame, const IrInstruction *instruction);
    void (*on_store)(Frame *frame, const Store *store); // before it takes effect
    void (*on_return)(Frame *frame, const IrBlock *block);
    // Of a buffer that was released on some path.
    void (*on_use)(Frame *frame, Track *track, Guard here, const Step *inner);
    // Before it takes effect.
    void (*on_release)(Frame *frame, Term *pointer, Guard here, const Release *release);
    void (*on_stream)(Frame *frame, const StreamOp *op); // likewise
    // After the callee's effects, and before its stores.
    void (*on_call)(Frame *frame, struct Binding *call);
    void (*on_return_from_call)(Frame *frame, struct Binding *call);
    // Of a loop's later pass.
    void (*on_iteration_end)(Frame *frame, const Ending *ending);
    void (*on_process_end)(Frame *frame, const Ending *ending);
    void (*on_function_end)(Frame *frame, const Ending *ending);
    void (*on_summary)(Frame *frame, struct Saver *saver, Summary *summary);
    // At the end of a function that fills fields, when it is run again with the owner table at hand.
    void (*on_owners_known)(Frame *frame, const Ending *ending);
    // Once, with every function's results at hand. It may drop or complete its own incidents.
    void (*on_program_end)(const Program *program, const GPtrArray *incidents);
} Subscriber;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a member
#define RAISE(frame, event, ...)                                                                             \
    for (const Subscriber *const *subscriber = (frame)->subscribers; *subscriber; subscriber++)              \
        if ((*subscriber)->event) (*subscriber)->event(frame, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

#endif
