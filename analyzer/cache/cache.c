// One file for each entry, named after its key, that starts with a checksum of the key and the contents.
//
// An entry is written under another name and then renamed, so nothing needs a lock. It is never synced: what
// a power cut tears fails its checksum. Its modification time is when it was last used.
#include "cache/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEY_DIGITS = 32, BLOCK_BYTES = 4096, UNUSED_SECONDS = 30 * 24 * 3600, ABANDONED_SECONDS = 3600 };

// The number is the version of this layout.
#define ENTRIES_FOLDER "entries-1"

struct Cache {
    char *folder;
    Digest program;
    uint64_t limit;
    uint64_t room; // for what this process has yet to put
};

Cache *cache_open(const char *folder, unsigned mebibytes) {
    g_autoptr(GMappedFile) program = g_mapped_file_new("/proc/self/exe", false, NULL);
    if (!program) return NULL;
    g_autofree char *usual = folder ? NULL : g_build_filename(g_get_user_cache_dir(), "gpulint", NULL);
    Cache *cache = g_new(Cache, 1);
    *cache = (Cache){g_build_filename(folder ? folder : usual, ENTRIES_FOLDER, NULL),
                     digest_of(g_mapped_file_get_contents(program), g_mapped_file_get_length(program)),
                     (uint64_t)mebibytes << 20, (uint64_t)mebibytes << 20};
    return cache;
}

void cache_close(Cache *cache) {
    if (cache) g_free(cache->folder);
    g_free(cache);
}

static char *entry_path(const Cache *cache, Digest key) {
    digest_add(&key, cache->program);
    return g_strdup_printf("%s/%016" PRIx64 "%016" PRIx64, cache->folder, key.high, key.low);
}

static Digest checksum(const Cache *cache, Digest key, const void *bytes, size_t length) {
    digest_add(&key, cache->program);
    digest_add(&key, digest_of(bytes, length));
    return key;
}

static GBytes *read_entry(const Cache *cache, Digest key, int file) {
    struct stat status;
    Digest expected;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || (uint64_t)status.st_size > cache->limit ||
        status.st_size < (off_t)sizeof expected || read(file, &expected, sizeof expected) != sizeof expected)
        return NULL;
    size_t length = (size_t)status.st_size - sizeof expected;
    g_autofree char *bytes = g_try_malloc(length + 1);
    if (!bytes || read(file, bytes, length) != (ssize_t)length ||
        !digest_equal(expected, checksum(cache, key, bytes, length)))
        return NULL;
    futimens(file, NULL);
    return g_bytes_new_take(g_steal_pointer(&bytes), length);
}

GBytes *cache_get(const Cache *cache, Digest key) {
    g_autofree char *path = entry_path(cache, key);
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0) return NULL;
    GBytes *bytes = read_entry(cache, key, file);
    close(file);
    return bytes;
}

// ---- Writing

static bool write_all(int file, const void *bytes, size_t length) {
    return write(file, bytes, length) == (ssize_t)length;
}

static void write_marker(const Cache *cache, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(cache->folder, name, NULL);
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

// The markers keep Git and backup programs out.
static void make_folder(const Cache *cache) {
    if (access(cache->folder, F_OK) == 0 || g_mkdir_with_parents(cache->folder, 0700) != 0) return;
    write_marker(cache, ".gitignore", "*\n");
    write_marker(cache, "CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n");
}

static uint64_t space_for(uint64_t bytes) { return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES; }

// A write past `ulimit -f` would end the process.
static bool has_room(const Cache *cache, uint64_t space) {
    struct rlimit largest;
    return space <= cache->room && getrlimit(RLIMIT_FSIZE, &largest) == 0 && space <= largest.rlim_cur;
}

void cache_put(Cache *cache, Digest key, const void *bytes, size_t length) {
    Digest sum = checksum(cache, key, bytes, length);
    if (!has_room(cache, space_for(sizeof sum + length))) return;
    cache->room -= space_for(sizeof sum + length);
    make_folder(cache);
    g_autofree char *path = entry_path(cache, key);
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    int file = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0) return;
    bool is_whole = write_all(file, &sum, sizeof sum) && write_all(file, bytes, length);
    if (close(file) != 0 || !is_whole || rename(draft, path) != 0) unlink(draft);
}

// ---- Trimming

typedef struct {
    char name[KEY_DIGITS + sizeof ".XXXXXX"];
    int64_t used; // in microseconds
    uint64_t space;
} Entry;

// Files by any other name are not the cache's to delete.
static bool is_entry_name(const char *name) {
    return strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           (!name[KEY_DIGITS] || (name[KEY_DIGITS] == '.' && strlen(name + KEY_DIGITS) == strlen(".XXXXXX")));
}

static int compare_uses(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

// The one that was used last comes first.
static GArray *list_entries(DIR *listing, int folder) {
    GArray *entries = g_array_new(false, false, sizeof(Entry));
    for (const struct dirent *found = readdir(listing); found; found = readdir(listing)) {
        struct stat status;
        if (!is_entry_name(found->d_name) ||
            fstatat(folder, found->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        Entry entry = {.used = (status.st_mtim.tv_sec * G_USEC_PER_SEC) + (status.st_mtim.tv_nsec / 1000),
                       .space = space_for((uint64_t)status.st_size)};
        g_strlcpy(entry.name, found->d_name, sizeof entry.name);
        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, compare_uses);
    return entries;
}

static void drop_excess(const Cache *cache, DIR *listing, int folder) {
    g_autoptr(GArray) entries = list_entries(listing, folder);
    int64_t now = g_get_real_time();
    uint64_t kept = 0;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        int64_t lifetime = entry->name[KEY_DIGITS] ? ABANDONED_SECONDS : UNUSED_SECONDS;
        if (kept + entry->space <= cache->limit && (now - entry->used) / G_USEC_PER_SEC < lifetime)
            kept += entry->space;
        else
            unlinkat(folder, entry->name, 0);
    }
}

void cache_trim(const Cache *cache) {
    DIR *listing = opendir(cache->folder);
    int folder = listing ? dirfd(listing) : -1;
    if (folder >= 0) drop_excess(cache, listing, folder);
    if (listing) closedir(listing);
}
