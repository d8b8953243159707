// Reads a summary's terms and guards in a frame: parameters become arguments, and the callee's initial memory
// becomes the frame's present memory.
#ifndef GPULINT_ENGINE_SUMMARY_BINDING_H
#define GPULINT_ENGINE_SUMMARY_BINDING_H

#include "engine/summary/summary.h"

typedef struct Binding {
    Frame *frame;
    const Summary *summary;
    const Value **terms; // by saved index; NULL until read
    Guard *guards;       // by saved index, plus one; 0 until read
    bool is_call;        // otherwise the parameters are unknown
    bool assumes_success;
} Binding;

void binding_init(Binding *binding, Frame *frame, const Summary *summary);
void binding_clear(Binding *binding);
const Value *binding_term(Binding *binding, uint32_t term);
Guard binding_guard(Binding *binding, Guard guard);
// The parameter that a saved address is, counting from 0; or -1.
int binding_parameter(const Binding *binding, uint32_t address);

#endif
