// Checks that a program can be launched, runs it under the tracker, and reads the traces that it leaves.
#include "confirm/launch/environment.h"
#include "confirm/launch/supervisor.h"
#include "confirm/traces/execution.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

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

// ---- The launch

static bool record_run(const Launch *launch, const char *path, const ElfFacts *program, const char *folder,
                       GError **error) {
    LauncherTrace trace;
    int failure = launcher_trace_open(&trace, folder, launch->simulate);
    if (failure)
        return fail(error,
                    "cannot write traces in %s: %s; free some space, or name another folder with --trace DIR",
                    folder, g_strerror(failure));
    g_auto(GStrv) environment = environment_for(launch, program, folder);
    failure = supervise(launch, path, environment, &trace);
    launcher_trace_close(&trace);
    return !failure || fail(error, "cannot run %s: %s; check that it runs by itself", launch->command[0],
                            g_strerror(failure));
}

static bool has_driver(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (driver) dlclose(driver);
    return driver != NULL;
}

static Execution *launch_into(const Launch *launch, const char *path, const char *folder, GError **error) {
    ElfFacts program = elf_file_inspect(path);
    Execution *run = record_run(launch, path, &program, folder, error)
                         ? execution_read_lives(folder, launch->lives, error)
                         : NULL;
    if (!run) return NULL;
    bool may_use_cuda = !launch->simulate && (!program.needs_opencl || program.needs_cuda_runtime);
    run->launch = (LaunchFacts){.was_launched = true,
                                .uses_shared_runtime = program.needs_cuda_runtime,
                                .uses_static_runtime = program.holds_cuda_runtime,
                                .lacks_driver = may_use_cuda && !execution_was_tracked(run) && !has_driver(),
                                .offered_cupti = launch_offers_cupti(launch, &program),
                                .fail_call = launch->fail_call,
                                .device_bytes = launch->device_bytes};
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
