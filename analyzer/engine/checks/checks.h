// The checks: one file for each family of findings.
#ifndef GPULINT_ENGINE_CHECKS_CHECKS_H
#define GPULINT_ENGINE_CHECKS_CHECKS_H

#include "engine/state/events.h"

extern const Subscriber CHECK_WRONG_RELEASE, CHECK_AFTER_RELEASE, CHECK_OVER_RELEASE, CHECK_DROPPED_REFERENCE,
    CHECK_CYCLE, CHECK_GLOBAL_NOT_FREED, CHECK_LEAK, CHECK_ACCUMULATION, CHECK_CHURN, CHECK_DANGLING,
    CHECK_KEPT_AT_EXIT, CHECK_REFILL, CHECK_DROPPED_MOVE, CHECK_FIELD_FAMILY, CHECK_FIELD_NOT_FREED,
    CHECK_NOT_FOLLOWED;
extern const Subscriber CHECK_STREAM_RACES, CHECK_HOST_FUNCTIONS;
extern const Subscriber CHECK_UNWINDING, CHECK_SHARED_OWNERS, CHECK_MEMBER_INVARIANT, CHECK_SLICED;
extern const Subscriber CHECK_OTHER_OWNERS, CHECK_GUARDED_FIELDS, CHECK_HELD_AT_EXIT;

// Every subscriber, in the order in which they hear of an event. The list ends in NULL.
const Subscriber *const *all_subscribers(void);

#endif
