// A run shows calls and no branches, so these are the conditions that it can rule out.
#include "confirm/judge/conditions.h"

#include "confirm/judge/places.h"

// A call that the simulator lacks fails with no record of when.
bool lacks_failed_call(const Execution *run, const Finding *finding, const Origin *lost) {
    return finding->signature.condition == PRECONDITION_FAILED_CALL &&
           !run->notices[NOTICE_NOT_SIMULATED]->len &&
           lost->process->last_failure_tick < lost->first_lost_tick;
}

bool saw_failed_call(const Finding *finding, const Origin *lost) {
    const Process *process = lost->process;
    return finding->signature.condition == PRECONDITION_FAILED_CALL &&
           process->last_failure_tick > lost->last_lost_tick &&
           stack_enters(process->last_failure, finding->function);
}

static bool has_released(const Execution *run, const char *function) {
    for (size_t i = 0; i < run->stacks->len; i++) {
        const Stack *stack = run->stacks->pdata[i];
        if (stack->releases && stack_enters(stack, function)) return true;
    }
    return false;
}

static bool is_same_line(const Frame *a, const Frame *b) {
    return a->line == b->line && g_strcmp0(a->path, b->path) == 0;
}

// The stacks reach the constructor by the same calls, and leave it from different lines.
static bool part_in(const Stack *a, const Stack *b, const char *constructor) {
    for (size_t i = a->frame_count, j = b->frame_count; i-- > 0 && j-- > 0;)
        if (!is_same_line(&a->frames[i], &b->frames[j]))
            return frame_is_in(&a->frames[i], constructor) && frame_is_in(&b->frames[j], constructor);
    return false;
}

bool lacks_destruction(const Execution *run, const Finding *finding, const Origin *lost,
                       const GPtrArray *unexplained) {
    const char *destructor = finding->signature.destructor;
    for (size_t i = 0; destructor && lost->lost_count && !lost->released && i < unexplained->len; i++) {
        const Origin *other = unexplained->pdata[i];
        if (other->process == lost->process && other->kind == lost->kind && !other->released &&
            other->lost_count >= lost->lost_count && part_in(lost->stack, other->stack, finding->function))
            return !has_released(run, destructor);
    }
    return false;
}

bool may_be_released_unseen(const Origin *lost) {
    uint32_t ways = lost->process->header.flags & (TRACE_BY_CUPTI | TRACE_BY_LINK_WRAP);
    return ways == TRACE_BY_CUPTI && lost->stack->may_hide_release &&
           g_str_has_prefix(lost->stack->call, "cuda");
}
