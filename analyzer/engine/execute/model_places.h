// A call that is being run by its model, and the places that the model names in it.
#ifndef GPULINT_ENGINE_EXECUTE_MODEL_PLACES_H
#define GPULINT_ENGINE_EXECUTE_MODEL_PLACES_H

#include "engine/state/frame.h"

typedef struct {
    Frame *frame;
    const Model *model;
    Term *status;
    Guard succeeds;
    const Value *result;   // as the effects have set it so far, or NULL
    const Value *made;     // the latest acquisition
    bool is_result_stored; // field by field
    uint64_t written;      // the arguments whose pointees the effects deal with
} ModelCall;

// -1 if the place is no argument of the call.
int argument_index(const ModelCall *call, ModelPlace place);
// The addresses that a place stands for, or NULL if it is a value rather than memory.
const Value *place_address(ModelCall *call, ModelPlace place);
const Value *place_value(ModelCall *call, ModelPlace place);
void place_set(ModelCall *call, ModelPlace place, const Value *value, Guard guard);

// The address of a place's fields, from that of their outermost struct.
const Value *place_follow_fields(Frame *frame, const Value *address, const char *fields);
// Whether the address is that of a field which the code never names.
static inline bool place_is_unmentioned(const Frame *frame, const Value *address) {
    return address->choices[0].term->entity == &frame->program->unmentioned;
}

#endif
