// The survey reaches all that the parser does and some more, so a file in doubt is reported on.
#include "project/focus.h"

static void add_includer(Arena *arena, SourceFile *file, const SourceFile *includer) {
    Includer *link = ARENA_NEW(arena, Includer);
    *link = (Includer){includer, file->includers};
    file->includers = link;
}

void focus_note_includers(const Reach *reach, guint source_count) {
    GHashTableIter files;
    g_hash_table_iter_init(&files, reach->files);
    for (void *value; g_hash_table_iter_next(&files, NULL, &value);) {
        const ReachedFile *reached = value;
        for (size_t i = 0; reached->visit == reach->visit && i < reached->file->outline.count; i++)
            if (reached->states[i].is_reached && reached->states[i].inclusion.file)
                add_includer(reach->arena, reached->states[i].inclusion.file, reached->file);
    }
    for (guint forced = source_count; forced < reach->roots->len; forced++)
        for (guint i = 0; i < source_count; i++)
            add_includer(reach->arena, reach->roots->pdata[forced], reach->roots->pdata[i]);
}

// The survey does not see an include whose name is a macro.
static bool has_code_from(const IrUnit *unit, GHashTable *paths) {
    for (IrId i = 0; unit && i < unit->file_count; i++)
        if (g_hash_table_contains(paths, unit->files[i])) return true;
    return false;
}

GHashTable *focus_find(const SourceFiles *files, const GArray *sources) {
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    const Source *first = (const Source *)sources->data, *end = first + sources->len;
    for (const Source *source = first; source < end; source++)
        if (!source->is_context) g_hash_table_add(named, (char *)source->path);
    for (const Source *source = first; source < end; source++)
        if (!source->is_context || has_code_from(source->unit, named))
            g_ptr_array_add(pending, (char *)source->path);

    GHashTable *focus = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < pending->len; i++) {
        const SourceFile *file = g_hash_table_lookup(files->by_path, pending->pdata[i]);
        if (!g_hash_table_add(focus, pending->pdata[i]) || !file) continue;
        for (const Includer *link = file->includers; link; link = link->next)
            g_ptr_array_add(pending, (char *)link->file->path);
    }
    return focus;
}
