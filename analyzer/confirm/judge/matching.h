// Matches what a run showed to the findings.
#ifndef GPULINT_CONFIRM_JUDGE_MATCHING_H
#define GPULINT_CONFIRM_JUDGE_MATCHING_H

#include "confirm/judge/places.h"
#include "confirm/judge/results.h"

typedef struct {
    GPtrArray *origins, *misuses;
} Unexplained;

// Gives each origin and each misuse to the result that explains it best, and returns the others.
Unexplained match_results(const Execution *run, Places *places, GArray *results);

#endif
