// Each run may take seconds, and memory is nearly linear in a batch's size. So the next size is guessed from
// the last two that fitted, and the range is halved only where guesses do not close it.
#include "confirm/launch/fit.h"

#include "confirm/traces/execution.h"

#include <inttypes.h>

enum { FREE_GUESSES = 5 };

typedef struct {
    uint64_t size;
    double bytes; // at the peak
    double room;  // left then
} Trial;

static Execution *run_with(const Launch *launch, uint64_t size, GError **error) {
    g_autofree char *number = g_strdup_printf("%" PRIu64, size);
    g_auto(GStrv) command = g_strdupv((char **)launch->command);
    for (char **word = command + 1; *word; word++) {
        g_auto(GStrv) pieces = g_strsplit(*word, FIT_PLACEHOLDER, -1);
        g_free(*word);
        *word = g_strjoinv(number, pieces);
    }
    Launch sized = *launch;
    sized.command = command;
    return launch_program(&sized, error);
}

// The simulated device's size, or UINT64_MAX if it was never read.
static uint64_t device_size(const Execution *run) {
    const Peak *peak = execution_peak(run);
    if (run->launch.device_bytes || !peak)
        return run->launch.device_bytes ? run->launch.device_bytes : UINT64_MAX;
    const Reading *reading = process_reading_at(peak->process, peak->device, 0);
    return reading ? reading->used + reading->free : UINT64_MAX;
}

// Why a run that had enough memory still does not show that its size fits, or NULL.
static const char *doubt_about(const Execution *run) {
    if (!(run->program.flags & TRACE_EXITED)) return "was killed or interrupted";
    if (run->program.exit_status != 0) return "failed";
    if (!execution_peak(run)) return "acquired no device memory through a tracked call";
    for (size_t i = 0; i < run->processes->len; i++)
        if (!process_ended_well(run->processes->pdata[i]))
            return "had a process that was not seen to end well";
    return run->left_running->len ? "left a process running" : NULL;
}

static Execution *try_size(const Launch *launch, const FitSearch *search, uint64_t size, bool *fits,
                           GError **error) {
    g_autoptr(Execution) run = run_with(launch, size, error);
    if (!run) return NULL;
    *fits = execution_fits(run, MIN(search->most_bytes, device_size(run)));
    const char *doubt = *fits ? doubt_about(run) : NULL;
    if (doubt) {
        g_set_error(error, CONFIRM_ERROR, 0,
                    "with %" PRIu64 " the program %s, and not for want of device memory; run it with that "
                    "number and without --fit to see why, or narrow the range",
                    size, doubt);
        return NULL;
    }
    search->report(size, run, *fits);
    return g_steal_pointer(&run);
}

static Trial trial_of(const Execution *run, const FitSearch *search, uint64_t size) {
    const Peak *peak = execution_peak(run);
    double bytes = (double)peak->most.bytes, taken = MAX((double)ledger_footprint(&peak->ledger), bytes);
    return (Trial){size, bytes, MIN((double)device_size(run) - taken, (double)search->most_bytes - bytes)};
}

// The answer lies from `best`, which fits, to `ceiling`, which is larger.
static uint64_t next_size(Trial earlier, Trial best, uint64_t ceiling, unsigned guesses) {
    uint64_t open = ceiling - best.size;
    if (guesses >= FREE_GUESSES && guesses % 2) return ceiling - open / 2;
    double step = (double)best.size;
    if (best.size > earlier.size)
        step = best.bytes > earlier.bytes
                   ? best.room * (double)(best.size - earlier.size) / (best.bytes - earlier.bytes)
                   : 8 * step;
    return step >= (double)open ? ceiling : best.size + (uint64_t)MAX(step, 1);
}

Execution *fit_search(const Launch *launch, const FitSearch *search, uint64_t *size, bool *fits,
                      GError **error) {
    *size = search->low;
    g_autoptr(Execution) largest = try_size(launch, search, *size, fits, error);
    if (!largest || !*fits) return g_steal_pointer(&largest);
    Trial best = trial_of(largest, search, *size), earlier = best;
    uint64_t ceiling = search->high;
    for (unsigned guesses = 0; best.size < ceiling; guesses++) {
        uint64_t next = next_size(earlier, best, ceiling, guesses);
        bool next_fits = false;
        g_autoptr(Execution) run = try_size(launch, search, next, &next_fits, error);
        if (!run) return NULL;
        if (!next_fits) {
            ceiling = next - 1;
            continue;
        }
        earlier = best;
        best = trial_of(run, search, next);
        execution_free(largest);
        largest = g_steal_pointer(&run);
    }
    *size = best.size;
    largest->fitted_size = arena_copy(largest->arena, size, sizeof *size);
    return g_steal_pointer(&largest);
}
