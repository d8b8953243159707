// A shelf is a series of results, each after its key and its length. Those that the latest run used come
// first.
#include "engine/store/shelves.h"

#include <string.h>

// Unused results serve when an edit is undone, or when other files are named. They may take as much room as
// the used ones, and this much more.
enum { SPARE_BYTES = 1 << 16 };

typedef struct {
    Digest key;
    uint64_t length;
} Label;

typedef struct {
    Label label;
    GBytes *bytes;
    bool is_used;
} Result;

typedef struct {
    GPtrArray *results;
    GHashTable *by_key;
    bool has_news;
} Shelf;

struct Shelves {
    Cache *cache;
    GHashTable *by_path;
};

static void free_result(void *result) {
    g_bytes_unref(((Result *)result)->bytes);
    g_free(result);
}

static void free_shelf(void *shelf) {
    g_hash_table_unref(((Shelf *)shelf)->by_key);
    g_ptr_array_unref(((Shelf *)shelf)->results);
    g_free(shelf);
}

Shelves *shelves_new(Cache *cache) {
    Shelves shelves = {cache, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_shelf)};
    return g_memdup2(&shelves, sizeof shelves);
}

void shelves_free(Shelves *shelves) {
    if (shelves) g_hash_table_unref(shelves->by_path);
    g_free(shelves);
}

static Digest key_for(const char *path) {
    Digest key = {0};
    digest_add_text(&key, "results");
    digest_add_text(&key, path);
    return key;
}

static void add_result(Shelf *shelf, Result result) {
    Result *kept = g_memdup2(&result, sizeof result);
    g_ptr_array_add(shelf->results, kept);
    g_hash_table_replace(shelf->by_key, &kept->label.key, kept);
}

static Shelf *shelf_for(Shelves *shelves, const char *path) {
    Shelf *shelf = g_hash_table_lookup(shelves->by_path, path);
    if (shelf) return shelf;
    shelf = g_new(Shelf, 1);
    *shelf = (Shelf){g_ptr_array_new_with_free_func(free_result),
                     g_hash_table_new(digest_hash, digests_match), false};
    g_hash_table_insert(shelves->by_path, (char *)path, shelf);
    g_autoptr(GBytes) entry = cache_get(shelves->cache, key_for(path));
    size_t size = 0;
    const char *bytes = entry ? g_bytes_get_data(entry, &size) : NULL;
    Label label;
    for (size_t at = 0; size - at >= sizeof label; at += label.length) {
        memcpy(&label, bytes + at, sizeof label);
        at += sizeof label;
        if (label.length > size - at) break;
        add_result(shelf, (Result){label, g_bytes_new_from_bytes(entry, at, label.length), false});
    }
    return shelf;
}

GBytes *shelves_get(Shelves *shelves, const char *path, Digest key) {
    Result *result = g_hash_table_lookup(shelf_for(shelves, path)->by_key, &key);
    if (result) result->is_used = true;
    return result ? result->bytes : NULL;
}

void shelves_put(Shelves *shelves, const char *path, Digest key, GBytes *bytes) {
    Shelf *shelf = shelf_for(shelves, path);
    add_result(shelf, (Result){{key, g_bytes_get_size(bytes)}, bytes, true});
    shelf->has_news = true;
}

static void append_results(GByteArray *entry, const Shelf *shelf, bool are_used, size_t limit) {
    for (guint i = 0; i < shelf->results->len; i++) {
        const Result *result = shelf->results->pdata[i];
        if (result->is_used != are_used || entry->len + result->label.length > limit) continue;
        g_byte_array_append(entry, (const guint8 *)&result->label, sizeof result->label);
        g_byte_array_append(entry, g_bytes_get_data(result->bytes, NULL), (guint)result->label.length);
    }
}

static void save_shelf(void *path, void *shelf, void *cache) {
    if (!((Shelf *)shelf)->has_news) return;
    g_autoptr(GByteArray) entry = g_byte_array_new();
    append_results(entry, shelf, true, G_MAXINT / 4);
    append_results(entry, shelf, false, (2 * (size_t)entry->len) + SPARE_BYTES);
    cache_put(cache, key_for(path), entry->data, entry->len);
}

void shelves_save(Shelves *shelves) { g_hash_table_foreach(shelves->by_path, save_shelf, shelves->cache); }
