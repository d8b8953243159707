// Names what kept a run from telling the whole story, each with what to do about it.
#include "confirm/judge/diagnosis.h"

#include "confirm/judge/wording.h"
#include "report/words.h"

#include <inttypes.h>

enum { NAMES_SHOWN = 12, PROCESSES_NAMED = 8, EXIT_CANNOT_LOAD = 127 };

static const char *list_of(Execution *run, const GPtrArray *names) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < MIN(names->len, NAMES_SHOWN); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > NAMES_SHOWN) g_string_append_printf(list, " and %u more", names->len - NAMES_SHOWN);
    return arena_strdup(run->arena, list->str);
}

#define RELINK "link the program with `nvcc -cudart shared`, or with the gpulint-wrap archive"

// Returns whether there was anything to say.
static bool diagnose_cupti(Execution *run) {
    size_t before = run->problems->len;
    bool is_error = !execution_was_tracked(run) || run->launch.uses_static_runtime;
    if (run->notices[NOTICE_CUPTI_TAKEN]->len)
        execution_add_problem(
            run, is_error,
            "CUPTI is already taken by a profiler or a debugger; run without that tool, or " RELINK);
    if (run->notices[NOTICE_CUPTI_MISSING]->len)
        execution_add_problem(run, is_error,
                              "CUPTI could not be loaded (%s); name libcupti.so in GPULINT_CUPTI, or " RELINK,
                              list_of(run, run->notices[NOTICE_CUPTI_MISSING]));
    if (run->notices[NOTICE_CUPTI_FAILED]->len)
        execution_add_problem(run, is_error,
                              "CUPTI refused %s with error %d; name a libcupti.so that suits the driver in "
                              "GPULINT_CUPTI, or " RELINK,
                              list_of(run, run->notices[NOTICE_CUPTI_FAILED]),
                              run->notice_status[NOTICE_CUPTI_FAILED]);
    return run->problems->len > before;
}

static const char *why_untracked(Execution *run) {
    const LaunchFacts *launch = &run->launch;
    if ((run->program.flags & TRACE_EXITED) && run->program.exit_status == EXIT_CANNOT_LOAD)
        return "the program seems not to have started; check that it runs by itself";
    if (run->notices[NOTICE_NO_DRIVER]->len || (launch->lacks_driver && launch->uses_static_runtime))
        return launch->uses_static_runtime
                   ? "there is no usable NVIDIA driver or GPU; link with `nvcc -cudart shared`, and "
                     "--simulate runs the program without one"
                   : "there is no usable NVIDIA driver or GPU; --simulate runs the program without one";
    if (launch->lacks_driver)
        return "the program made no tracked call, and there is no NVIDIA driver; if it needs one, --simulate "
               "runs it without";
    if (launch->uses_static_runtime && !(run->flags & (TRACE_BY_CUPTI | TRACE_BY_LINK_WRAP)))
        return "the program holds the static CUDA runtime, and CUPTI did not enter it; " RELINK;
    if (!launch->was_launched && !run->processes->len && !run->program.flags)
        return "the folder has no readable trace; record one with " TRACE_DIR_VARIABLE
               " set and libgpulint-tracker.so in LD_PRELOAD";
    return "the program acquired no buffer through a tracked call; give it input that makes it use the GPU, "
           "and link it with the shared runtime";
}

static void diagnose_simulator(Execution *run) {
    if (run->notices[NOTICE_NOT_SIMULATED]->len)
        execution_add_problem(run, false,
                              "the simulator lacks %s, which failed or gave no result; if the program "
                              "depends on that, confirm on a GPU",
                              list_of(run, run->notices[NOTICE_NOT_SIMULATED]));
    if (run->notices[NOTICE_SKIPPED]->len)
        execution_add_problem(run, false,
                              "the simulator did not run %s, so the program's own results mean nothing",
                              list_of(run, run->notices[NOTICE_SKIPPED]));
}

static void diagnose_process(Execution *run, const Process *process) {
    if (process->injected_failure)
        execution_add_problem(run, false, "--fail-call made this fail: %s",
                              stack_text(run, process->injected_failure));
    if (process->shortage.stack)
        execution_add_problem(run, false, "%s ran out of memory at %s, which asked for %s",
                              process_text(process).text, stack_text(run, process->shortage.stack),
                              bytes_text(process->shortage.asked_bytes).text);
    if (process->retried_allocations)
        execution_add_problem(
            run, false, "%s ran short of memory %" PRIu64 " time%s, and then got it on a retry",
            process_text(process).text, process->retried_allocations, plural(process->retried_allocations));
    if ((process->header.flags & TRACE_EXITED) && !process_ended_well(process) && !process->is_cut_short)
        execution_add_problem(run, false,
                              "%s %s, so of its live buffers only those that kept growing count as leaks; "
                              "let it finish to judge the rest",
                              process_text(process).text, ending_text(&process->header).text);
}

static void diagnose_processes(Execution *run) {
    uint64_t most_calls = 0;
    size_t first_problem = run->problems->len;
    for (size_t i = 0; i < run->processes->len; i++) {
        const Process *process = run->processes->pdata[i];
        most_calls = MAX(most_calls, process->numbered_calls);
        if (run->problems->len - first_problem < PROCESSES_NAMED) diagnose_process(run, process);
    }
    if (run->launch.fail_call <= most_calls) return;
    if ((run->flags & TRACE_BY_CUPTI) && !most_calls)
        execution_add_problem(run, false, "--fail-call cannot work through CUPTI; " RELINK);
    else
        execution_add_problem(run, false,
                              "--fail-call %" PRIu64 " failed nothing: the program made only %" PRIu64
                              " allocations and copies",
                              run->launch.fail_call, most_calls);
}

// ---- Ends that were not seen. What a process would have gone on to do is unknown, so the run is not clean.

static bool was_left_running(const Execution *run, const Process *process) {
    for (size_t i = 0; i < run->left_running->len; i++)
        if (g_array_index(run->left_running, int32_t, i) == process->header.pid) return true;
    return false;
}

static void diagnose_left_running(Execution *run) {
    g_autoptr(GPtrArray) pids = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < run->left_running->len; i++)
        g_ptr_array_add(pids, g_strdup_printf("%d", g_array_index(run->left_running, int32_t, i)));
    if (pids->len)
        execution_add_problem(
            run, true,
            "the program ended and left process%s %s running, so the rest of the run is unknown; "
            "make the program wait for all that it starts, or stop it",
            pids->len == 1 ? "" : "es", list_of(run, pids));
}

static void diagnose_unfinished_processes(Execution *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->processes->len; i++) {
        const Process *process = run->processes->pdata[i];
        if ((process->header.flags & TRACE_EXITED) || was_left_running(run, process) ||
            ++count > PROCESSES_NAMED)
            continue;
        execution_add_problem(run, true,
                              "%s %s, so of its live buffers only those that kept growing count as leaks; "
                              "let it finish to judge the rest",
                              process_text(process).text, ending_text(&process->header).text);
    }
    if (count > PROCESSES_NAMED)
        execution_add_problem(run, true, "%zu more did not reach their end", count - PROCESSES_NAMED);
}

static bool has_unfinished_process(const Execution *run, int32_t pid) {
    for (size_t i = 0; i < run->processes->len; i++) {
        const TraceHeader *header = &((const Process *)run->processes->pdata[i])->header;
        if (header->pid == pid && !(header->flags & TRACE_EXITED)) return true;
    }
    return false;
}

// The program itself has no trace if it is a script, or leaves the GPU to its workers.
static void diagnose_unfinished_programs(Execution *run) {
    for (size_t i = 0; i < run->launchers->len; i++) {
        const TraceHeader *program = &g_array_index(run->launchers, TraceHeader, i);
        if (!(program->flags & TRACE_EXITED) && !has_unfinished_process(run, program->pid))
            execution_add_problem(run, true,
                                  "the program %s, so the rest of the run is unknown; let it finish",
                                  ending_text(program).text);
    }
}

// ---- The whole

// The wrappers stood in front of this program's runtime from its start to its successful end, so here no
// events mean no allocations, and not that the tracker missed them.
static bool stayed_off_the_gpu(const Execution *run) {
    return run->launch.uses_shared_runtime && !run->launch.lacks_driver &&
           !run->notices[NOTICE_NO_DRIVER]->len && !run->notices[NOTICE_NOT_SIMULATED]->len && !run->events &&
           !run->problems->len && (run->program.flags & TRACE_EXITED) && run->program.exit_status == 0;
}

static void diagnose_lives(Execution *run) {
    if (run->lives_left_out)
        execution_add_problem(run, false,
                              "the snapshot leaves out %" PRIu64
                              " later buffers, since no viewer could open it; mark the steps with "
                              "gpulint_step(), and choose some with --steps FIRST..LAST",
                              run->lives_left_out);
    else if (run->lives && !run->lives->len && run->wanted_steps.first)
        execution_add_problem(
            run, false,
            "the snapshot is empty: no buffer was live in those steps; gpulint_step() marks them, from 1");
}

void diagnose(Execution *run) {
    bool blames_cupti = diagnose_cupti(run);
    diagnose_simulator(run);
    diagnose_unfinished_programs(run);
    diagnose_unfinished_processes(run);
    diagnose_left_running(run);
    diagnose_lives(run);
    if (execution_was_tracked(run))
        diagnose_processes(run);
    else if (stayed_off_the_gpu(run))
        execution_add_problem(run, false,
                              "the program acquired no buffer, so this run says nothing about its leaks; "
                              "give it input that makes it use the GPU");
    else
        execution_add_problem(run, true, "nothing was tracked, so nothing is known about leaks%s%s",
                              blames_cupti ? "" : ": ", blames_cupti ? "" : why_untracked(run));
}
