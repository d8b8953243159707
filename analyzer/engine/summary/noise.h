// Noise: the unknowns of a function's own, and the checks of its caller's numbers, that its caller has no use
// for.
#ifndef GPULINT_ENGINE_SUMMARY_NOISE_H
#define GPULINT_ENGINE_SUMMARY_NOISE_H

#include "engine/state/frame.h"

typedef struct {
    Frame *frame;
    bool *is_noise; // by symbol; those made later are none
    uint32_t symbol_count;
} Noise;

Noise noise_find(Frame *frame);
// The checks that the guard tests are no noise after all.
void noise_keep_checks(Noise *noise, Guard guard);
// A SymbolTest.
bool noise_has(const void *noise, uint32_t symbol);
// Holds where the guard does for some noise.
Guard noise_forget(const Noise *noise, Guard guard);

bool term_is_own_unknown(const Term *term);

#endif
