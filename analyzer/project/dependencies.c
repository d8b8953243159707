// A record is a digest and two lists of strings, each ended by an empty one: the files that were read, and
// the names that were looked for. The digest covers the files' contents, and which folders on the search path
// have each name. So a header that appears, vanishes or comes to hide another changes it, and a timestamp
// does not.
#include "project/dependencies.h"

#include "base/arena.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct Snapshot {
    Arena *arena;
    GHashTable *files; // from a path to its Digest
    GHashTable *modes; // from a path to what mode_of says
    GHashTable
        *listings;  // from a folder to the set of its names in lower case, or to NULL if that is unknown
    int64_t latest; // when the newest header that was found was changed or put in place
};

// A folder on the search path.
typedef struct {
    const char *path;
    GHashTable *names;
} Folder;

static GHashTable *new_table(void) { return g_hash_table_new(g_str_hash, g_str_equal); }

static void free_listing(void *names) {
    if (names) g_hash_table_unref(names);
}

Snapshot *snapshot_new(void) {
    Arena *arena = arena_new();
    Snapshot *snapshot = ARENA_NEW(arena, Snapshot);
    *snapshot = (Snapshot){arena, new_table(), new_table(),
                           g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_listing), 0};
    return snapshot;
}

void snapshot_free(Snapshot *snapshot) {
    g_hash_table_unref(snapshot->files);
    g_hash_table_unref(snapshot->modes);
    g_hash_table_unref(snapshot->listings);
    arena_free(snapshot->arena);
}

static void remember(Snapshot *snapshot, GHashTable *table, const char *path, void *value) {
    g_hash_table_insert(table, (char *)arena_strdup(snapshot->arena, path), value);
}

// The IR names files by their real paths.
static Digest with_real_path(Digest text, const char *path) {
    g_autofree char *real = realpath(path, NULL);
    digest_add_text(&text, real);
    return text;
}

Digest snapshot_file(Snapshot *snapshot, const char *path) {
    Digest *digest = g_hash_table_lookup(snapshot->files, path);
    if (digest) return *digest;
    remember(snapshot, snapshot->files, path, digest = ARENA_NEW(snapshot->arena, Digest));
    g_autofree char *text = NULL;
    size_t length;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, &length, NULL))
        *digest = with_real_path(digest_of(text, length), path);
    return *digest;
}

// A file's type and who may read it; 0 for a folder, which the parser passes over, and for nothing.
static unsigned mode_of(Snapshot *snapshot, const char *path) {
    void *known;
    if (g_hash_table_lookup_extended(snapshot->modes, path, NULL, &known)) return GPOINTER_TO_UINT(known);
    struct stat status;
    unsigned mode =
        stat(path, &status) == 0 && !S_ISDIR(status.st_mode) ? status.st_mode & (S_IFMT | 0444) : 0;
    if (mode)
        snapshot->latest =
            MAX(snapshot->latest, (status.st_ctim.tv_sec * G_USEC_PER_SEC) + (status.st_ctim.tv_nsec / 1000));
    remember(snapshot, snapshot->modes, path, GUINT_TO_POINTER(mode));
    return mode;
}

// Most names are in few of the folders, and a listing rules out the rest with no system call. It is in lower
// case for the file systems that ignore case.
static GHashTable *listing_of(Snapshot *snapshot, const char *folder) {
    void *names;
    if (g_hash_table_lookup_extended(snapshot->listings, folder, NULL, &names)) return names;
    DIR *listing = opendir(folder);
    names = listing || errno == ENOENT ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        g_hash_table_add(names, g_ascii_strdown(entry->d_name, -1));
    if (listing) closedir(listing);
    remember(snapshot, snapshot->listings, folder, names);
    return names;
}

static GArray *open_folders(Snapshot *snapshot, const char *const *paths) {
    GArray *folders = g_array_new(false, false, sizeof(Folder));
    for (; *paths; paths++) g_array_append_vals(folders, &(Folder){*paths, listing_of(snapshot, *paths)}, 1);
    return folders;
}

static void add_places(Digest *state, Snapshot *snapshot, const GArray *folders, const char *name) {
    digest_add_number(state, name[0] == '/' ? mode_of(snapshot, name) : 0);
    g_autofree char *first_part = g_ascii_strdown(name, (gssize)strcspn(name, "/"));
    for (guint i = 0; name[0] != '/' && i < folders->len; i++) {
        const Folder *folder = &g_array_index(folders, Folder, i);
        if (folder->names && !g_hash_table_contains(folder->names, first_part)) continue;
        g_autofree char *path = g_strconcat(folder->path, "/", name, NULL);
        unsigned mode = mode_of(snapshot, path);
        if (mode) digest_add(state, (Digest){i, mode});
    }
}

static void append_string(GByteArray *out, const char *text) {
    g_byte_array_append(out, (const guint8 *)text, (guint)strlen(text) + 1);
}

static GList *sorted_keys(GHashTable *table) {
    return g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)strcmp);
}

bool dependencies_write(GByteArray *out, const Readings *readings, const char *const *folders,
                        int64_t started, Digest *state) {
    g_autoptr(Snapshot) snapshot = snapshot_new();
    g_autoptr(GArray) searched = open_folders(snapshot, folders);
    g_autoptr(GList) files = sorted_keys(readings->files);
    g_autoptr(GList) names = sorted_keys(readings->names);
    g_autoptr(GByteArray) lists = g_byte_array_new();
    *state = (Digest){0};
    for (const GList *file = files; file; file = file->next) {
        digest_add(state,
                   with_real_path(*(Digest *)g_hash_table_lookup(readings->files, file->data), file->data));
        append_string(lists, file->data);
    }
    append_string(lists, "");
    for (const GList *name = names; name; name = name->next) {
        if (!*(const char *)name->data) continue;
        add_places(state, snapshot, searched, name->data);
        append_string(lists, name->data);
    }
    append_string(lists, "");
    // A time that is still to come shows only that a clock is wrong.
    if (readings->is_uncertain || (snapshot->latest > started && snapshot->latest <= g_get_real_time()))
        return false;
    g_byte_array_append(out, (const guint8 *)state, sizeof *state);
    g_byte_array_append(out, lists->data, lists->len);
    return true;
}

// Returns NULL at the end of a list, and sets `at` to NULL too if the bytes end first.
static const char *next_string(const char **at, const char *end) {
    const char *text = *at, *last = text ? memchr(text, '\0', (size_t)(end - text)) : NULL;
    *at = last ? last + 1 : NULL;
    return last && *text ? text : NULL;
}

GBytes *dependencies_check(Snapshot *snapshot, GBytes *bytes, const char *const *folders, Digest *state) {
    size_t length;
    const char *start = g_bytes_get_data(bytes, &length);
    if (length < sizeof *state) return NULL;
    const char *at = start + sizeof *state, *end = start + length;
    g_autoptr(GArray) searched = open_folders(snapshot, folders);
    *state = (Digest){0};
    for (const char *path; (path = next_string(&at, end));) digest_add(state, snapshot_file(snapshot, path));
    for (const char *name; (name = next_string(&at, end));) add_places(state, snapshot, searched, name);
    if (!at || memcmp(start, state, sizeof *state) != 0) return NULL;
    return g_bytes_new_from_bytes(bytes, (size_t)(at - start), (size_t)(end - at));
}
