// A key covers what is known before parsing: the parser, its arguments and the source's own text. The entry
// starts with a record of the rest, which only parsing shows.
#include "project/parse_cache.h"

#include "project/dependencies.h"

#include <string.h>

struct ParseCache {
    Cache *cache;
    const Toolchain *toolchain;
    Snapshot *snapshot;
    Digest parser;
    int64_t started;
};

ParseCache *parse_cache_new(Cache *cache, const Toolchain *toolchain, WorkerLimits limits) {
    ParseCache *parses = g_new(ParseCache, 1);
    *parses =
        (ParseCache){cache, toolchain, snapshot_new(), {limits.seconds, limits.mebibytes}, g_get_real_time()};
    g_autofree char *version = toolchain_clang_version();
    digest_add_text(&parses->parser, version);
    return parses;
}

void parse_cache_free(ParseCache *parses) {
    if (parses) snapshot_free(parses->snapshot);
    g_free(parses);
}

// `-march=native` means what this processor has, and the cache may have come from another.
static void add_processor(Digest *key) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL)) return;
    const char *features = strstr(text, "\nflags");
    if (!features) features = strstr(text, "\nFeatures");
    if (features) digest_add(key, digest_of(features, strcspn(features + 1, "\n") + 1));
}

Digest parse_cache_key(ParseCache *parses, const ParseRequest *request, Digest extra) {
    Digest key = parses->parser;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    toolchain_add_arguments(parses->toolchain, request->language, request->flags, arguments);
    g_ptr_array_add(arguments, NULL);
    digest_add_list(&key, (const char *const *)arguments->pdata);
    g_auto(GStrv) folders = toolchain_search_path(parses->toolchain, request->flags);
    digest_add_list(&key, (const char *const *)folders);
    if (g_strv_contains(request->flags, "-march=native") || g_strv_contains(request->flags, "-mcpu=native"))
        add_processor(&key);
    digest_add_text(&key, request->path);
    if (request->path) digest_add(&key, snapshot_file(parses->snapshot, request->path));
    for (const EmbeddedFile *file = request->files; file && file->name; file++) {
        digest_add_text(&key, file->name);
        digest_add(&key, digest_of(file->text, file->length));
    }
    digest_add(&key, (Digest){request->needs.dialect, request->needs.default_weight});
    digest_add_number(&key, request->is_peripheral);
    digest_add(&key, extra);
    return key;
}

GBytes *parse_cache_get(ParseCache *parses, Digest key, const ParseRequest *request, Digest *state) {
    g_autoptr(GBytes) entry = cache_get(parses->cache, key);
    if (!entry) return NULL;
    g_auto(GStrv) folders = toolchain_search_path(parses->toolchain, request->flags);
    GBytes *result = dependencies_check(parses->snapshot, entry, (const char *const *)folders, state);
    if (result) digest_add(state, key);
    return result;
}

bool parse_cache_put(ParseCache *parses, Digest key, const ParseRequest *request, const GByteArray *result,
                     Digest *state) {
    g_auto(GStrv) folders = toolchain_search_path(parses->toolchain, request->flags);
    g_autoptr(GByteArray) entry = g_byte_array_new();
    if (!dependencies_write(entry, request->readings, (const char *const *)folders, parses->started, state))
        return false;
    digest_add(state, key);
    g_byte_array_append(entry, result->data, result->len);
    cache_put(parses->cache, key, entry->data, entry->len);
    return true;
}
