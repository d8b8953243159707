#include "project/macro_tables.h"

#include "frontend/tokens.h"
#include "project/switches.h"

#include <string.h>

static void add_flag(Arena *arena, GHashTable *macros, const char *flag) {
    bool defines = has_listed_prefix(flag, "-D " IMPLIED_DEFINE);
    if (!defines && !has_listed_prefix(flag, "-U " IMPLIED_UNDEFINE)) return;
    const char *name = flag[1] == '-' ? strchr(flag, '=') + 1 : flag + 2, *equals = strchr(name, '=');
    const char *value = !defines ? NULL : equals ? equals + 1 : "1";
    g_hash_table_insert(macros, (char *)arena_printf(arena, "%.*s", (int)strcspn(name, "=("), name),
                        (char *)value);
}

GHashTable *macros_of_flags(Arena *arena, const char *const *flags) {
    GHashTable *macros = g_hash_table_new(g_str_hash, g_str_equal);
    for (; *flags; flags++) add_flag(arena, macros, *flags);
    return macros;
}

static void add_undefined(void *name, void *value, void *macros) {
    (void)value;
    if (!g_hash_table_contains(macros, name)) g_hash_table_insert(macros, name, NULL);
}

GHashTable *macros_of_build(Arena *arena, const Build *build, const Build *all) {
    GHashTable *macros = macros_of_flags(arena, build->flags);
    for (; all; all = all->next) {
        g_autoptr(GHashTable) other = macros_of_flags(arena, all->flags);
        g_hash_table_foreach(other, add_undefined, macros);
    }
    return macros;
}

static gboolean differs(void *name, void *value, void *other) {
    return g_strcmp0(value, g_hash_table_lookup(other, name)) != 0;
}

GHashTable *macros_of_all_builds(Arena *arena, const Build *all) {
    GHashTable *macros = macros_of_flags(arena, all->flags);
    for (const Build *build = all->next; build; build = build->next) {
        g_autoptr(GHashTable) other = macros_of_flags(arena, build->flags);
        g_hash_table_foreach_remove(macros, differs, other);
    }
    return macros;
}

static void add_copy(void *name, void *value, void *macros) { g_hash_table_insert(macros, name, value); }

GHashTable *macros_copy(GHashTable *macros) {
    GHashTable *copy = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_foreach(macros, add_copy, copy);
    return copy;
}
