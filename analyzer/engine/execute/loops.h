// What is done between and after the passes through a loop.
#ifndef GPULINT_ENGINE_EXECUTE_LOOPS_H
#define GPULINT_ENGINE_EXECUTE_LOOPS_H

#include "engine/state/frame.h"

typedef struct LoopRun {
    const Loop *loop;
    Guard entered;
    Guard repeats; // the paths that came back to its start
    Guard second_paths;
    const struct Incident *older_incidents; // than the second pass
    bool has_counter;
    uint32_t first_counter, counters_end; // its own counters are among the terms with these ids
    uint32_t first_change;
    uint32_t first_order, second_order; // when each pass began
} LoopRun;

LoopRun loop_start(Frame *frame, const Loop *loop);
// In place of a second pass.
void loop_skip_iterations(Frame *frame, const LoopRun *run);
// After the first pass.
bool loop_is_worth_repeating(const Frame *frame, const LoopRun *run);
// Before the second pass: what the first stepped by a constant now stands for any later iteration.
void loop_widen_counters(Frame *frame, LoopRun *run);
// The first pass's track for the same buffer of the source, or NULL.
Track *loop_first_twin(const Frame *frame, const LoopRun *run, const Track *second);
// After the second pass: tells the subscribers.
void loop_end_iteration(Frame *frame, const LoopRun *run);
// After the second pass: whether variables pass a buffer down a line, whose end only a further pass shows.
bool loop_needs_third_pass(const Frame *frame, const LoopRun *run);
// False if the second or the last iteration always leaves by some other way than the loop's test.
bool loop_can_run_out(Frame *frame, const LoopRun *run);
// Before leaving: nothing is known of what further iterations would compute.
void loop_forget_counters(Frame *frame, const LoopRun *run);
// The paths `unwilling` leave although they had more iterations to run.
void loop_cut_short(Frame *frame, const LoopRun *run, Guard unwilling);
void loop_finish(Frame *frame, const LoopRun *run);

#endif
