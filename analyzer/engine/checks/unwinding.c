// A function's throwing twin repeats most of its code. All that the twin adds is what an exception loses.
#include "engine/checks/checks.h"

static bool is_in_twin(const Incident *incident) { return incident->function->ir->only_throws; }

// The buffer that the function itself gives, where it does not throw, has another track and may well be
// released.
static bool comes_from_twin(const Incident *open) {
    const Step *inner = open->buffer_count && open->buffers->acquired ? open->buffers->acquired->inner : NULL;
    return inner && inner->function->ir->only_throws;
}

static bool is_known_without_twins(const GPtrArray *incidents, const Incident *open) {
    Location acquired = step_location(open->buffers->acquired);
    for (guint i = 0; i < incidents->len; i++) {
        const Incident *other = incidents->pdata[i];
        if (is_in_twin(other) || other->is_dropped || !other->buffer_count || !other->buffers->acquired)
            continue;
        Location where = step_location(other->buffers->acquired);
        if (where.line == acquired.line && where.column == acquired.column &&
            g_str_equal(where.path, acquired.path))
            return true;
    }
    return false;
}

static void on_program_end(G_GNUC_UNUSED const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->kind == INCIDENT_LOST && comes_from_twin(open)) open->is_kept_elsewhere = true;
        if (!is_in_twin(open)) continue;
        open->is_dropped |= open->kind != INCIDENT_LOST || !open->exit_count || open->suspects ||
                            is_known_without_twins(incidents, open);
    }
}

const Subscriber CHECK_UNWINDING = {.on_program_end = on_program_end};
