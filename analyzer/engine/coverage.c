// Gathers the functions' sites.
#include "engine/coverage.h"

#include "engine/state/outcome.h"

#include <string.h>

// An object with more buffers than this is listed in their place.
enum { MAX_LISTED_BUFFERS = 3 };

static int compare_entries(const void *left, const void *right) {
    const NotFollowed *a = left, *b = right;
    int order = strcmp(a->where.path, b->where.path);
    if (!order) order = (a->where.line > b->where.line) - (a->where.line < b->where.line);
    if (!order) order = strcmp(a->buffer, b->buffer);
    if (!order) order = (int)a->reason - (int)b->reason;
    return order ? order : (int)a->where.column - (int)b->where.column;
}

// A header's function, a loop's passes and an object's buffers each give one entry several times.
static void drop_repeats(GArray *entries) {
    g_array_sort(entries, compare_entries);
    NotFollowed *all = (NotFollowed *)entries->data;
    guint kept = 0;
    for (guint i = 0; i < entries->len; i++) {
        const NotFollowed *last = kept ? &all[kept - 1] : NULL;
        if (!last || last->where.line != all[i].where.line || strcmp(last->buffer, all[i].buffer) != 0 ||
            strcmp(last->where.path, all[i].where.path) != 0)
            all[kept++] = all[i];
    }
    g_array_set_size(entries, kept);
}

static char *owner_key(const Site *site) {
    return g_strdup_printf("%s:%u:%s", site->entry.where.path, site->entry.where.line, site->owner);
}

// A pointer with no name is spelt `_`, which says nothing at the start of a name.
static const char *without_blank_start(const char *name) {
    return g_str_has_prefix(name, "_->") ? name + strlen("_->") : name;
}

static void list_sites(const GPtrArray *sites, GArray *entries) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) sizes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < sites->len; i++) {
        const Site *site = sites->pdata[i];
        g_autofree char *owner = owner_key(site);
        if (!g_hash_table_add(names, g_strconcat(owner, ":", site->entry.buffer, NULL))) continue;
        char *key = g_steal_pointer(&owner);
        g_hash_table_insert(sizes, key,
                            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(sizes, key)) + 1));
    }
    for (guint i = 0; i < sites->len; i++) {
        const Site *site = sites->pdata[i];
        g_autofree char *key = owner_key(site);
        NotFollowed entry = site->entry;
        if (GPOINTER_TO_UINT(g_hash_table_lookup(sizes, key)) > MAX_LISTED_BUFFERS)
            entry.buffer = site->owner;
        g_array_append_val(entries, entry);
    }
}

static char *place_key(const Step *step) {
    Location where = step_location(step);
    return g_strdup_printf("%s:%u:%u", where.path, where.line, where.column);
}

// A wrapper's own allocation is counted at the calls of the wrapper, and an object's buffers where they are
// filled.
static void list_followed(const GPtrArray *sites, GPtrArray *followed) {
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) wrapped = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < sites->len; i++) {
        const Site *site = sites->pdata[i];
        if (site->acquired->inner) g_hash_table_add(wrapped, (void *)site->acquired->inner->instruction);
    }
    for (int is_removing = 0; is_removing <= 1; is_removing++) {
        for (guint i = 0; i < sites->len; i++) {
            const Site *site = sites->pdata[i];
            if (is_removing != (site->entry.reason != REASON_NONE) ||
                g_hash_table_contains(wrapped, site->acquired->instruction))
                continue;
            g_autofree char *key = place_key(site->acquired);
            if (is_removing)
                g_hash_table_remove(places, key);
            else
                g_hash_table_insert(places, g_steal_pointer(&key),
                                    (char *)step_location(site->acquired).path);
        }
    }
    g_autoptr(GList) paths = g_hash_table_get_values(places);
    for (const GList *path = paths; path; path = path->next) g_ptr_array_add(followed, path->data);
}

void coverage_list(const Program *program, GArray *not_followed, GPtrArray *followed) {
    g_autoptr(GPtrArray) counted = g_ptr_array_new();
    g_autoptr(GPtrArray) owned = g_ptr_array_new();
    EACH_FUNCTION(function, program) {
        for (Site *site = function->outcome ? function->outcome->sites : NULL; site; site = site->next) {
            if (site->entry.reason && site->owner)
                g_ptr_array_add(owned, site);
            else if (site->entry.reason)
                g_array_append_val(not_followed, site->entry);
            if (site->acquired && !site->owner) g_ptr_array_add(counted, site);
        }
    }
    list_sites(owned, not_followed);
    for (guint i = 0; i < not_followed->len; i++) {
        NotFollowed *entry = &g_array_index(not_followed, NotFollowed, i);
        entry->buffer = without_blank_start(entry->buffer);
    }
    drop_repeats(not_followed);
    list_followed(counted, followed);
}
