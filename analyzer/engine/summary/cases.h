// The few ways in which a call can go, as far as its caller's buffers can tell.
//
// A function that checks ten calls fails in ten ways, and most of them leave the same behind. Were each in
// its summary, a caller of ten such functions would have a hundred. So the unknowns that only choose among
// the cases (noise.h) give way to one new unknown for each choice.
#ifndef GPULINT_ENGINE_SUMMARY_CASES_H
#define GPULINT_ENGINE_SUMMARY_CASES_H

#include "engine/summary/noise.h"

enum { MAX_CASES = 8 };

typedef struct {
    Guard paths;
    Guard chosen; // the same, in the new unknowns
    Guard sample; // those that stand for the rest: a failure's paths need not all leave the same behind
    bool is_failure;
} Case;

typedef struct {
    Frame *frame;
    Noise noise;
    Guard paths;  // that return, less those that were made up
    Term *status; // zero for the successes
    uint32_t count;
    Case all[MAX_CASES];
} Cases;

// NULL where that would be no simpler. Otherwise what the caller's cells hold is the same throughout each
// case.
const Cases *cases_split(Frame *frame);
// In the new unknowns: where the guard holds on some path of the case, and where on all.
Guard cases_may(const Cases *cases, Guard guard);
Guard cases_must(const Cases *cases, Guard guard);

// Keeps of the case's sample the paths on which the guard holds, where the caller's state allows any.
void cases_narrow(const Cases *cases, Case *one, Guard guard);
// Rewrites the cells that the caller can read, and the status.
void cases_settle_values(Cases *cases);

#endif
