// Pairs a baseline's entries with a run's findings.
#ifndef GPULINT_POLICY_MATCHING_H
#define GPULINT_POLICY_MATCHING_H

#include "policy/baseline.h"
#include "policy/sight.h"

// Takes an array of pointers to sorted findings, marks the known ones, and gives every entry its state. An
// entry excuses only one finding.
void baseline_match(Baseline *baseline, const GPtrArray *findings, Sight *sight);
// Gives each finding of an array of pointers a new entry.
void baseline_add(Baseline *baseline, const GPtrArray *findings);

#endif
