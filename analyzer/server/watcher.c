// It polls. Few editors watch files for a server, and inotify is silent on the network and container file
// systems that GPU code is often edited on.
#include "server/watcher.h"

#include "base/digest.h"
#include "frontend/language.h"
#include "frontend/tokens.h"
#include "project/folders.h"

#include <sys/stat.h>

// A file's times come from a clock that may lag this much.
enum { CLOCK_LAG_MICROSECONDS = 20000 };

typedef struct {
    Digest status;
    Digest names; // of a folder: those that matter, so that an editor's swap files are no news
} Stamp;

struct Watcher {
    GHashTable *stamps; // by path
};

static GHashTable *new_stamps(void) { return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free); }

Watcher *watcher_new(void) { return g_memdup2(&(Watcher){new_stamps()}, sizeof(Watcher)); }

void watcher_free(Watcher *watcher) {
    g_hash_table_unref(watcher->stamps);
    g_free(watcher);
}

static gint64 changed_at(const struct stat *status) {
    return (status->st_ctim.tv_sec * G_USEC_PER_SEC) + (status->st_ctim.tv_nsec / 1000);
}

static bool is_plain_folder(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return name[0] != '.' && g_file_test(path, G_FILE_TEST_IS_DIR);
}

static Digest names_that_matter(const char *folder) {
    Digest digest = {0};
    g_autoptr(GPtrArray) names = folder_names(folder);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        if ((name[0] != '.' && language_of_path(name)) || is_plain_folder(folder, name) ||
            is_listed(name, SETTINGS_NAME " " SETTINGS_SHORT_NAME " .gitignore compile_commands.json"))
            digest_add_text(&digest, name);
    }
    return digest;
}

// Brings a stamp up to date, and returns whether that was news.
static bool restamp(const char *path, Stamp *stamp) {
    struct stat status = {0};
    Stamp now = {.names = stamp->names};
    if (stat(path, &status) == 0) {
        digest_add_number(&now.status, (uint64_t)changed_at(&status));
        digest_add_number(&now.status, status.st_ino);
        digest_add_number(&now.status, (uint64_t)status.st_size);
    }
    if (digest_equal(now.status, stamp->status)) return false;
    if (S_ISDIR(status.st_mode)) now.names = names_that_matter(path);
    bool is_news = !S_ISDIR(status.st_mode) || !digest_equal(now.names, stamp->names);
    *stamp = now;
    return is_news;
}

bool watcher_has_news(Watcher *watcher) {
    bool has_news = false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, watcher->stamps);
    for (void *path, *stamp; g_hash_table_iter_next(&each, &path, &stamp);) has_news |= restamp(path, stamp);
    return has_news;
}

// ---- What to watch

typedef struct {
    GHashTable *old, *stamps;
    GHashTable *listed; // the folders whose subfolders are in
    char *const *inputs;
    gint64 began;
} Following;

// What changed during the analysis may have been read too early, so it gets a stamp that cannot be current.
static void add_path(const Following *following, const char *path) {
    if (g_hash_table_contains(following->stamps, path)) return;
    const Stamp *old = g_hash_table_lookup(following->old, path);
    Stamp stamp = old ? *old : (Stamp){0};
    struct stat status;
    if (!old && stat(path, &status) == 0 &&
        (changed_at(&status) < following->began - CLOCK_LAG_MICROSECONDS ||
         changed_at(&status) > g_get_real_time()))
        restamp(path, &stamp);
    g_hash_table_insert(following->stamps, g_strdup(path), g_memdup2(&stamp, sizeof stamp));
}

static bool is_in_inputs(const Following *following, const char *folder) {
    for (char *const *input = following->inputs; *input; input++)
        if (path_is_within(folder, *input)) return true;
    return false;
}

// Its subfolders too, which have no source yet, and the folders above it.
static void add_folder(const Following *following, const char *folder) {
    if (!is_in_inputs(following, folder) || !g_hash_table_add(following->listed, g_strdup(folder))) return;
    add_path(following, folder);
    g_autoptr(GPtrArray) names = folder_names(folder);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (is_plain_folder(folder, names->pdata[i]) || g_str_equal(names->pdata[i], ".gitignore"))
            add_path(following, path);
    }
    g_autofree char *above = g_path_get_dirname(folder);
    add_folder(following, above);
}

void watcher_follow(Watcher *watcher, const cJSON *paths, char *const *inputs, gint64 began) {
    g_autoptr(GHashTable) old = watcher->stamps;
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    watcher->stamps = new_stamps();
    Following following = {old, watcher->stamps, listed, inputs, began};
    for (char *const *input = inputs; *input; input++) add_folder(&following, *input);
    for (const cJSON *path = paths ? paths->child : NULL; path; path = path->next) {
        g_autofree char *folder = g_path_get_dirname(path->valuestring);
        add_path(&following, path->valuestring);
        add_folder(&following, folder);
    }
}
