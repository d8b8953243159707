// The wrappers are always preloaded: they also bring marks, library handles and OpenCL. CUPTI is added for
// any program that may use CUDA, since even one that links the shared runtime may load a library that holds
// the static one.
#include "confirm/launch/environment.h"

#include "runtime/trace_format.h"

#include <inttypes.h>
#include <string.h>

char *runtime_library_path(const char *name) {
    const char *chosen = g_getenv("GPULINT_RUNTIME_DIR");
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(self ? self : ".");
    const char *folders[] = {chosen && *chosen ? chosen : "runtime", "../lib/gpulint"};
    for (size_t i = 0; i < (chosen && *chosen ? 1 : G_N_ELEMENTS(folders)); i++) {
        g_autofree char *folder = g_canonicalize_filename(folders[i], folders[i] == chosen ? NULL : home);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) return g_steal_pointer(&path);
    }
    return NULL;
}

bool launch_offers_cupti(const Launch *launch, const ElfFacts *program) {
    if (launch->simulate || launch->attach != ATTACH_AUTO) return launch->attach == ATTACH_CUPTI;
    return program->holds_cuda_runtime || program->needs_cuda_runtime || !program->needs_opencl;
}

static char **prepend(char **environment, const char *variable, const char *value) {
    const char *old = g_environ_getenv(environment, variable);
    g_autofree char *joined = old && *old ? g_strconcat(value, ":", old, NULL) : g_strdup(value);
    return g_environ_setenv(environment, variable, joined, TRUE);
}

// LD_PRELOAD splits at spaces, and LD_LIBRARY_PATH does not.
static char **preload(char **environment, const char *name) {
    g_autofree char *path = runtime_library_path(name);
    if (!strchr(path, ' ')) return prepend(environment, "LD_PRELOAD", path);
    g_autofree char *folder = g_path_get_dirname(path);
    return prepend(prepend(environment, "LD_LIBRARY_PATH", folder), "LD_PRELOAD", name);
}

char **environment_for(const Launch *launch, const ElfFacts *program, const char *trace_folder) {
    g_autofree char *folder = g_canonicalize_filename(trace_folder, NULL);
    g_autofree char *fail_call = g_strdup_printf("%" PRIu64, launch->fail_call);
    char **environment = g_environ_setenv(g_get_environ(), TRACE_DIR_VARIABLE, folder, TRUE);
    environment = g_environ_setenv(environment, TRACE_FAIL_CALL_VARIABLE, fail_call, TRUE);
    g_autofree char *device_bytes = g_strdup_printf("%" PRIu64, launch->device_bytes);
    if (launch->device_bytes)
        environment = g_environ_setenv(environment, TRACE_DEVICE_BYTES_VARIABLE, device_bytes, TRUE);
    if (launch->simulate) environment = preload(environment, SIMULATOR_LIBRARY);
    environment = preload(environment, TRACKER_LIBRARY);
    // A program built with AddressSanitizer refuses to start behind a preloaded library.
    environment = prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    if (!launch_offers_cupti(launch, program)) return environment;
    g_autofree char *tracker = runtime_library_path(TRACKER_LIBRARY);
    return g_environ_setenv(environment, "CUDA_INJECTION64_PATH", tracker, FALSE);
}
