// Starts the program under the tracker and waits for it, taking NVML's readings meanwhile. The launcher
// writes a trace of its own, with those readings and the way in which the program ended.
#include "confirm/environment.h"
#include "confirm/nvml.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READING_INTERVAL_NS = 20 * 1000 * 1000 };

static bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
static bool fail(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = report_printable(text);
    g_set_error_literal(error, CONFIRM_ERROR, 0, safe);
    return false;
}

// ---- Before the launch

static char *find_program(const char *name, GError **error) {
    char *path = g_find_program_in_path(name);
    if (path) return path;
    if (!g_file_test(name, G_FILE_TEST_EXISTS))
        fail(error, "cannot run %s: there is no such program; build it first, and give its path after --run",
             name);
    else if (!strchr(name, '/') && g_file_test(name, G_FILE_TEST_IS_EXECUTABLE))
        fail(error, "cannot run %s: it is not on the PATH; write ./%s", name, name);
    else
        fail(error, "cannot run %s: it is not an executable file; give the built program after --run", name);
    return NULL;
}

static bool holds_traces(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_str_has_suffix(name, TRACE_SUFFIX)) return true;
    return false;
}

bool launch_is_possible(const Launch *launch, GError **error) {
    g_autofree char *program = find_program(launch->command[0], error);
    if (!program) return false;
    g_autofree char *tracker = runtime_library_path(TRACKER_LIBRARY);
    g_autofree char *simulator = runtime_library_path(SIMULATOR_LIBRARY);
    if (!tracker)
        return fail(error, "cannot find " TRACKER_LIBRARY
                           "; build all of gpulint, or name its folder in GPULINT_RUNTIME_DIR");
    if (strchr(tracker, ':'))
        return fail(error, "%s cannot be preloaded; move it to a path without a colon", tracker);
    if (launch->simulate && !simulator)
        return fail(error, "this gpulint was built without the CUDA toolkit, and has no simulator; install "
                           "the toolkit and build it again");
    if (launch->simulate && elf_file_inspect(program).holds_cuda_runtime)
        return fail(error,
                    "%s holds the static CUDA runtime, which cannot be simulated; link it with `nvcc -cudart "
                    "shared` or `cc -lcudart`",
                    launch->command[0]);
    if (launch->trace_folder && holds_traces(launch->trace_folder))
        return fail(error, "%s already holds traces; name another folder, or leave out --run to read them",
                    launch->trace_folder);
    return true;
}

static char *make_trace_folder(const Launch *launch, GError **error) {
    g_autofree char *folder = launch->trace_folder
                                  ? g_strdup(launch->trace_folder)
                                  : g_build_filename(g_get_tmp_dir(), "gpulint-XXXXXX", NULL);
    if (launch->trace_folder ? g_mkdir_with_parents(folder, 0777) == 0 : g_mkdtemp(folder) != NULL)
        return g_steal_pointer(&folder);
    fail(error, "cannot make the folder %s for the traces: %s; name another with --trace DIR", folder,
         g_strerror(errno));
    return NULL;
}

static void remove_trace_folder(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_remove(path);
    }
    g_rmdir(folder);
}

// ---- The launcher's trace

typedef struct {
    FILE *file;
    TraceHeader header;
    int64_t clock_offset; // in microseconds
} Log;

static uint64_t log_time(const Log *log) {
    return (uint64_t)(g_get_monotonic_time() + log->clock_offset) * 1000;
}

static bool write_header(Log *log) {
    log->header.last_time = log_time(log);
    return fflush(log->file) == 0 &&
           pwrite(fileno(log->file), &log->header, sizeof log->header, 0) == sizeof log->header;
}

static bool open_log(Log *log, const Launch *launch, const char *folder, GError **error) {
    uint32_t flags = TRACE_LAUNCHER | (launch->simulate ? TRACE_SIMULATED : 0);
    *log = (Log){.header = {TRACE_MAGIC, TRACE_VERSION, flags, .length = sizeof log->header, .rank = -1},
                 .clock_offset = g_get_real_time() - g_get_monotonic_time()};
    log->header.start_time = log_time(log);
    gethostname(log->header.host, sizeof log->header.host - 1);
    g_autofree char *path =
        g_strdup_printf("%s/%s-%d-launcher" TRACE_SUFFIX, folder, log->header.host, getpid());
    log->file = fopen(path, "wbe");
    if (log->file && write_header(log) && fseek(log->file, sizeof log->header, SEEK_SET) == 0) return true;
    fail(error, "cannot write traces in %s: %s; free some space, or name another folder with --trace DIR",
         folder, g_strerror(errno));
    if (log->file) fclose(log->file);
    g_remove(path);
    return false;
}

// On a full disk the readings stop, and the program's own trace says why.
static void log_readings(Log *log, Nvml *nvml) {
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(TraceRecord));
    nvml_read(nvml, readings);
    for (size_t i = 0; i < readings->len; i++) g_array_index(readings, TraceRecord, i).time = log_time(log);
    if (!readings->len || ferror(log->file)) return;
    if (fwrite(readings->data, sizeof(TraceRecord), readings->len, log->file) == readings->len &&
        fflush(log->file) == 0)
        log->header.length += readings->len * sizeof(TraceRecord);
    write_header(log);
}

// ---- Waiting

// A terminal sends its Ctrl-C to the program too. One that is ignored there gets a second chance to end it.
static void pass_on(const siginfo_t *signal, pid_t program, int interruptions) {
    if (interruptions > 1 && signal->si_signo == SIGINT)
        kill(program, SIGKILL);
    else if (signal->si_code != SI_KERNEL)
        kill(program, signal->si_signo);
}

static void wait_for(pid_t program, const sigset_t *signals, Nvml *nvml, Log *log) {
    const struct timespec interval = {nvml ? 0 : 1, nvml ? READING_INTERVAL_NS : 0};
    int status = 0, interruptions = 0;
    pid_t ended = 0;
    while ((ended = waitpid(program, &status, WNOHANG)) == 0) {
        if (nvml) log_readings(log, nvml);
        siginfo_t signal;
        if (sigtimedwait(signals, &signal, &interval) > 0 && signal.si_signo != SIGCHLD)
            pass_on(&signal, program, ++interruptions);
    }
    log->header.pid = program;
    if (ended == program) log->header.flags |= WIFEXITED(status) ? TRACE_EXITED : TRACE_KILLED;
    log->header.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    write_header(log);
}

// Returns 0 or an errno.
static int spawn(const Launch *launch, const char *path, char **environment, const sigset_t *mask,
                 pid_t *program) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    if (launch->output_to_stderr) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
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
static bool run_to_its_end(const Launch *launch, const char *path, char **environment, Log *log,
                           GError **error) {
    static const int awaited[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    sigset_t signals, old_mask;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(awaited); i++) sigaddset(&signals, awaited[i]);
    sigprocmask(SIG_BLOCK, &signals, &old_mask);
    Nvml *nvml = launch->simulate ? NULL : nvml_open(); // after blocking, which its threads inherit
    fflush(NULL);
    pid_t program = 0;
    int failure = spawn(launch, path, environment, &old_mask, &program);
    if (!failure) wait_for(program, &signals, nvml, log);
    nvml_close(nvml);
    while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0) continue;
    sigprocmask(SIG_SETMASK, &old_mask, NULL);
    return !failure || fail(error, "cannot run %s: %s; check that it runs by itself", launch->command[0],
                            g_strerror(failure));
}

static bool has_driver(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (driver) dlclose(driver);
    return driver != NULL;
}

static Execution *launch_into(const Launch *launch, const char *path, const char *folder, GError **error) {
    Log log;
    if (!open_log(&log, launch, folder, error)) return NULL;
    ElfFacts program = elf_file_inspect(path);
    g_auto(GStrv) environment = environment_for(launch, &program, folder);
    bool has_run = run_to_its_end(launch, path, environment, &log, error);
    fclose(log.file);
    Execution *run = has_run ? execution_read(folder, error) : NULL;
    if (!run) return NULL;
    bool may_use_cuda = !launch->simulate && (!program.needs_opencl || program.needs_cuda_runtime);
    run->launch = (LaunchFacts){.was_launched = true,
                                .uses_shared_runtime = program.needs_cuda_runtime,
                                .uses_static_runtime = program.holds_cuda_runtime,
                                .lacks_driver = may_use_cuda && !execution_was_tracked(run) && !has_driver(),
                                .offered_cupti = launch_offers_cupti(launch, &program),
                                .fail_call = launch->fail_call};
    return run;
}

Execution *launch_program(const Launch *launch, GError **error) {
    g_autofree char *path =
        launch_is_possible(launch, error) ? find_program(launch->command[0], error) : NULL;
    g_autofree char *folder = path ? make_trace_folder(launch, error) : NULL;
    if (!folder) return NULL;
    Execution *run = launch_into(launch, path, folder, error);
    if (!launch->trace_folder) remove_trace_folder(folder);
    return run;
}
