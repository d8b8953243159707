// Starts the program and waits, taking NVML's readings meanwhile. As a subreaper, the launcher adopts each
// process whose parent ends, so it learns how that one ends too, or that it is still running.
#include "confirm/launch/supervisor.h"

#include "confirm/launch/nvml.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// A process that outlives the program may be a server that never ends, so the wait for it has a limit.
enum { READING_INTERVAL_NS = 20 * 1000 * 1000, ORPHAN_WAIT_SECONDS = 5 };

typedef struct {
    pid_t program;
    GHashTable *bystanders; // children from before the launch, such as a shell's `>(tee log)`
    sigset_t signals;       // blocked, and taken by sigtimedwait
    Nvml *nvml;
    LauncherTrace *trace;
} Supervisor;

// ---- Children

// The line is "PID (NAME) STATE PARENT ...", and the name may hold anything.
static pid_t parent_of(const char *pid) {
    g_autofree char *path = g_build_filename("/proc", pid, "stat", NULL);
    g_autofree char *line = NULL;
    const char *rest = g_file_get_contents(path, &line, NULL, NULL) ? strrchr(line, ')') : NULL;
    return rest && strlen(rest) > strlen(") S ") ? (pid_t)strtol(rest + strlen(") S "), NULL, 10) : 0;
}

static bool has_children(void) {
    siginfo_t unused;
    return waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
}

// Returns a set of pids. `except` may be NULL.
static GHashTable *list_children(GHashTable *except) {
    GHashTable *children = g_hash_table_new(NULL, NULL);
    g_autoptr(GDir) listing = has_children() ? g_dir_open("/proc", 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        void *pid = GINT_TO_POINTER(strtol(name, NULL, 10));
        if (pid && parent_of(name) == getpid() && !(except && g_hash_table_contains(except, pid)))
            g_hash_table_add(children, pid);
    }
    return children;
}

static void note_end(Supervisor *supervisor, pid_t pid, int status) {
    uint8_t how = WIFEXITED(status) ? TRACE_EXITED : TRACE_KILLED;
    int number = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    LauncherTrace *trace = supervisor->trace;
    if (pid == supervisor->program) {
        trace->header.flags |= how;
        trace->header.exit_status = number;
        supervisor->program = 0;
    } else if (!g_hash_table_remove(supervisor->bystanders, GINT_TO_POINTER(pid))) {
        TraceRecord end = {RECORD_ORPHAN_END, .flags = how, .site = (uint32_t)pid,
                           .address = (uint64_t)number};
        launcher_trace_append(trace, &end, 1);
    }
}

// Returns whether any child is left.
static bool reap(Supervisor *supervisor) {
    int status = 0;
    pid_t pid = 0;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) note_end(supervisor, pid, status);
    return pid == 0;
}

// ---- Waiting

static void take_readings(const Supervisor *supervisor) {
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(TraceRecord));
    nvml_read(supervisor->nvml, readings);
    launcher_trace_append(supervisor->trace, (TraceRecord *)(void *)readings->data, readings->len);
}

// Returns after a short while or when a child ends. True means that `signal` asks the launcher to stop.
static bool wait_briefly(const Supervisor *supervisor, siginfo_t *signal) {
    const struct timespec interval = {supervisor->nvml ? 0 : 1, supervisor->nvml ? READING_INTERVAL_NS : 0};
    if (supervisor->nvml) take_readings(supervisor);
    return sigtimedwait(&supervisor->signals, signal, &interval) > 0 && signal->si_signo != SIGCHLD;
}

// A terminal sends its Ctrl-C to the program too. One that is ignored there gets a second chance to end it.
static void pass_on(const siginfo_t *signal, pid_t program, int interruptions) {
    if (interruptions > 1 && signal->si_signo == SIGINT)
        kill(program, SIGKILL);
    else if (signal->si_code != SI_KERNEL)
        kill(program, signal->si_signo);
}

static void wait_for_program(Supervisor *supervisor) {
    siginfo_t signal;
    for (int interruptions = 0; reap(supervisor) && supervisor->program;)
        if (wait_briefly(supervisor, &signal)) pass_on(&signal, supervisor->program, ++interruptions);
}

static void note_left_running(void *pid, G_GNUC_UNUSED void *value, void *trace) {
    launcher_trace_append(trace, &(TraceRecord){RECORD_LEFT_RUNNING, .site = GPOINTER_TO_UINT(pid)}, 1);
}

static void wait_for_orphans(Supervisor *supervisor) {
    int64_t deadline = g_get_monotonic_time() + (int64_t)ORPHAN_WAIT_SECONDS * G_USEC_PER_SEC;
    siginfo_t signal;
    while (reap(supervisor)) {
        g_autoptr(GHashTable) orphans = list_children(supervisor->bystanders);
        if (!g_hash_table_size(orphans)) return;
        if (g_get_monotonic_time() < deadline && !wait_briefly(supervisor, &signal)) continue;
        g_hash_table_foreach(orphans, note_left_running, supervisor->trace);
        return;
    }
}

// ---- Starting

// Returns 0 or an errno.
static int spawn(const Launch *launch, const char *path, char **environment, const sigset_t *mask,
                 pid_t *program) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    if (launch->output == OUTPUT_TO_STDERR)
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (launch->output == OUTPUT_DROPPED)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int failure = posix_spawn(program, path, &actions, &attributes, launch->command, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

// The signals that would end us are blocked meanwhile, so that an interrupted run still gets its report.
static void block_signals(sigset_t *signals, sigset_t *old_mask) {
    static const int awaited[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    sigemptyset(signals);
    for (size_t i = 0; i < G_N_ELEMENTS(awaited); i++) sigaddset(signals, awaited[i]);
    sigprocmask(SIG_BLOCK, signals, old_mask);
    (void)signal(SIGCHLD, SIG_DFL); // where it is ignored, the kernel discards the children's statuses
}

int supervise(const Launch *launch, const char *path, char **environment, LauncherTrace *trace) {
    g_autoptr(GHashTable) bystanders = list_children(NULL);
    Supervisor supervisor = {.bystanders = bystanders, .trace = trace};
    sigset_t old_mask;
    block_signals(&supervisor.signals, &old_mask);
    supervisor.nvml = launch->simulate ? NULL : nvml_open(); // after blocking, which its threads inherit
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    fflush(NULL);
    int failure = spawn(launch, path, environment, &old_mask, &supervisor.program);
    if (!failure) {
        trace->header.pid = supervisor.program;
        wait_for_program(&supervisor);
        wait_for_orphans(&supervisor);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    nvml_close(supervisor.nvml);
    while (sigtimedwait(&supervisor.signals, NULL, &(struct timespec){0}) > 0) continue;
    sigprocmask(SIG_SETMASK, &old_mask, NULL);
    return failure;
}
