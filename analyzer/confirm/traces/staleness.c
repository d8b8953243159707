// Goes by modification times, as make does.
#include "confirm/traces/staleness.h"

#include <sys/stat.h>

// In nanoseconds, or 0 for what is no regular file.
static int64_t modified_at(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return 0;
    return status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
}

// An upgrade of the system's headers changes none of the program's lines.
static bool is_system_header(const char *path) {
    return g_str_has_prefix(path, "/usr/include/") || g_str_has_prefix(path, "/usr/lib/") ||
           g_str_has_prefix(path, "/usr/local/cuda");
}

void staleness_check(Execution *run, const char *file, GHashTable *sources) {
    int64_t built = modified_at(file), latest = built;
    const char *newest = NULL;
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(sources, NULL);
    for (const char **path = paths; *path; path++) {
        int64_t modified = is_system_header(*path) ? 0 : modified_at(*path);
        if (modified <= latest) continue;
        latest = modified;
        newest = *path;
    }
    if (!newest) return;
    run->is_stale = true;
    g_autofree char *source = g_canonicalize_filename(newest, NULL);
    execution_add_problem(run, false,
                          "%s is older than its source %s, so the run is of stale code and its lines may "
                          "be wrong; rebuild it and run again",
                          file, source);
}
