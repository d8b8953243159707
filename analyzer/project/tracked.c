#include "project/tracked.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void tracked_clear(Tracked *tracked) {
    if (tracked->paths) g_hash_table_unref(tracked->paths);
}

// In a hook these name one repository, and the folder may be another.
static char **git_environment(void) {
    static const char *const names[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"};
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) environment = g_environ_unsetenv(environment, names[i]);
    return environment;
}

// Names, each ended by a zero byte. Empty if Git fails.
static GString *list_files(const char *folder) {
    // A repository's settings can name a file monitor, which Git would run.
    char *command[] = {"git", "-c", "core.fsmonitor=", "ls-files", "-z", NULL};
    g_auto(GStrv) environment = git_environment();
    GString *names = g_string_new(NULL);
    GPid git;
    int output;
    if (!g_spawn_async_with_pipes(folder, command, environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL |
                                      G_SPAWN_DO_NOT_REAP_CHILD,
                                  NULL, NULL, &git, NULL, &output, NULL, NULL))
        return names;
    char chunk[BUFSIZ];
    for (ssize_t got; (got = TEMP_FAILURE_RETRY(read(output, chunk, sizeof chunk))) > 0;)
        g_string_append_len(names, chunk, got);
    close(output);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(git, &status, 0));
    return status ? g_string_truncate(names, 0) : names;
}

static GHashTable *paths_of(Tracked *tracked) {
    if (tracked->paths) return tracked->paths;
    tracked->paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) names = list_files(tracked->folder);
    for (const char *name = names->str; name < names->str + names->len; name += strlen(name) + 1) {
        g_autofree char *path = g_build_filename(tracked->folder, name, NULL);
        while (strlen(path) > strlen(tracked->folder) && g_hash_table_add(tracked->paths, g_strdup(path)))
            *strrchr(path, '/') = '\0';
    }
    return tracked->paths;
}

bool tracked_has(Tracked *tracked, const char *path) {
    return g_hash_table_contains(paths_of(tracked), path);
}

bool tracked_is_known(Tracked *tracked) { return g_hash_table_size(paths_of(tracked)) > 0; }
