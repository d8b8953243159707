// A buffer gets one finding, so a check that comes earlier has the first claim to it.
#include "engine/checks/checks.h"
#include "engine/ownership/inference.h"

const Subscriber *const *all_subscribers(void) {
    static const Subscriber *const SUBSCRIBERS[] = {&CHECK_WRONG_RELEASE,
                                                    &CHECK_AFTER_RELEASE,
                                                    &CHECK_OVER_RELEASE,
                                                    &CHECK_DROPPED_REFERENCE,
                                                    &INFER_CONSUMED,
                                                    &CHECK_SHARED_OWNERS,
                                                    &CHECK_SHARED_CIRCLES,
                                                    &CHECK_CLOSURE_CIRCLES,
                                                    &CHECK_SLICED,
                                                    &CHECK_LEAK,
                                                    &CHECK_CYCLE,
                                                    &CHECK_ACCUMULATION,
                                                    &CHECK_CHURN,
                                                    &CHECK_DANGLING,
                                                    &CHECK_KEPT_AT_EXIT,
                                                    &CHECK_REFILL,
                                                    &CHECK_DROPPED_MOVE,
                                                    &CHECK_FIELD_FAMILY,
                                                    &CHECK_FIELD_NOT_FREED,
                                                    &CHECK_GLOBAL_NOT_FREED,
                                                    &CHECK_REMADE_GLOBAL,
                                                    &CHECK_HELD_AT_EXIT,
                                                    &CHECK_OTHER_OWNERS,
                                                    &CHECK_GUARDED_FIELDS,
                                                    &CHECK_NOT_FOLLOWED,
                                                    &CHECK_STREAM_RACES,
                                                    &CHECK_HOST_FUNCTIONS,
                                                    &CHECK_UNWINDING,
                                                    &CHECK_MEMBER_INVARIANT,
                                                    &CHECK_SHALLOW_COPIES,
                                                    &CHECK_GROWING_MEMBERS,
                                                    &INFER_BORROWERS,
                                                    &INFER_COUNTS,
                                                    &INFER_HOLDINGS,
                                                    &INFER_STEPS,
                                                    &INFER_FREE_LISTS,
                                                    NULL};
    return SUBSCRIBERS;
}
