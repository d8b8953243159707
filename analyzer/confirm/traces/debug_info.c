// Walks each unit that holds a wanted address once, for the functions around it. Inlined frames are needed:
// in a .cu file even `cudaMalloc(&p, n)` is first a template in the toolkit's header. Units are found by
// their own ranges, since Clang writes no .debug_aranges.
#include "confirm/traces/debug_info.h"

#include "report/words.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_SCOPE = 512 };

// From the C++ ABI, whose header is not C.
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status); // NOLINT

typedef struct {
    uint64_t offset;
    GArray *frames;
    GArray *scopes; // the Dwarf_Die of the function around it, and then of each one inlined there
} Query;

typedef struct {
    Execution *run;
    Dwfl_Module *module;
    GArray *queries;        // in rising order
    GHashTable *real_paths; // of the source files named so far
} Lookup;

// ---- Names

// Without a C++ function's parameters.
static const char *readable_name(Arena *arena, const char *symbol) {
    if (!symbol || !*symbol) return NULL;
    char *demangled = g_str_has_prefix(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    const char *whole = demangled ? demangled : symbol;
    const char *name = arena_printf(arena, "%.*s", (int)strcspn(whole + 1, "(") + 1, whole);
    free(demangled);
    return name;
}

static const char *text_attribute(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_attribute(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) == 0 ? value : 0;
}

// A C++ function that is local to its file has its full name only in the symbol table.
static const char *function_name(const Lookup *lookup, Dwarf_Die *scope, uint64_t offset) {
    const char *name = text_attribute(scope, DW_AT_linkage_name);
    if (!name && dwarf_tag(scope) == DW_TAG_subprogram) {
        const char *symbol = dwfl_module_addrname(lookup->module, offset);
        if (symbol && g_str_has_prefix(symbol, "_Z")) name = symbol;
    }
    return readable_name(lookup->run->arena, name ? name : text_attribute(scope, DW_AT_name));
}

static char *absolute_path(Dwarf_Die *unit, const char *path) {
    const char *folder = text_attribute(unit, DW_AT_comp_dir);
    return g_path_is_absolute(path) || !folder ? g_strdup(path) : g_build_filename(folder, path, NULL);
}

static Frame place_in(Lookup *lookup, Dwarf_Die *unit, const char *path, uint64_t line) {
    if (!path || !line) return (Frame){0};
    g_autofree char *absolute = absolute_path(unit, path);
    const char *known = g_hash_table_lookup(lookup->real_paths, absolute);
    if (!known) {
        g_autofree char *resolved = resolved_folder(absolute);
        known = arena_strdup(lookup->run->arena, resolved);
        g_hash_table_insert(lookup->real_paths, g_steal_pointer(&absolute), (void *)known);
    }
    return (Frame){.path = known, .line = (uint32_t)line};
}

// ---- Scopes

static size_t first_query_from(const GArray *queries, uint64_t offset) {
    size_t low = 0, high = queries->len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (g_array_index(queries, Query, middle).offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Those that have no frames yet. Code that the linker discarded is left with a range from zero.
static GPtrArray *queries_in(const Lookup *lookup, Dwarf_Die *die) {
    GPtrArray *found = g_ptr_array_new();
    Dwarf_Addr base = 0, start = 0, end = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        for (size_t i = first_query_from(lookup->queries, start); start && i < lookup->queries->len; i++) {
            Query *query = &g_array_index(lookup->queries, Query, i);
            if (query->offset >= end) break;
            if (!query->frames->len) g_ptr_array_add(found, query);
        }
    }
    return found;
}

static void enter_function(const Lookup *lookup, Dwarf_Die *function) {
    g_autoptr(GPtrArray) inside = queries_in(lookup, function);
    for (size_t i = 0; i < inside->len; i++) {
        const Query *query = inside->pdata[i];
        if (dwarf_tag(function) == DW_TAG_subprogram) g_array_set_size(query->scopes, 0);
        g_array_append_vals(query->scopes, function, 1);
    }
}

// A function may be defined inside a namespace, a class or another function, so every entry is visited.
static void find_scopes(const Lookup *lookup, Dwarf_Die *parent, int depth) {
    Dwarf_Die die;
    if (depth == DEEPEST_SCOPE || dwarf_child(parent, &die) != 0) return;
    do {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) enter_function(lookup, &die);
        find_scopes(lookup, &die, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

// ---- Units

static Frame place_of_address(Lookup *lookup, Dwarf_Die *unit, uint64_t offset) {
    Dwarf_Line *line = dwarf_getsrc_die(unit, offset);
    int number = 0;
    if (!line || dwarf_lineno(line, &number) != 0 || number < 0) return (Frame){0};
    return place_in(lookup, unit, dwarf_linesrc(line, NULL, NULL), (uint64_t)number);
}

static Frame place_of_inlined_call(Lookup *lookup, Dwarf_Die *unit, Dwarf_Die *inlined) {
    Dwarf_Files *files = NULL;
    if (dwarf_getsrcfiles(unit, &files, NULL) != 0) return (Frame){0};
    const char *path = dwarf_filesrc(files, number_attribute(inlined, DW_AT_call_file), NULL, NULL);
    return place_in(lookup, unit, path, number_attribute(inlined, DW_AT_call_line));
}

static void add_frames(Lookup *lookup, Dwarf_Die *unit, const Query *query) {
    Frame frame = place_of_address(lookup, unit, query->offset);
    for (size_t i = query->scopes->len; i-- > 0;) {
        Dwarf_Die *scope = &g_array_index(query->scopes, Dwarf_Die, i);
        frame.function = function_name(lookup, scope, query->offset);
        g_array_append_val(query->frames, frame);
        if (i) frame = place_of_inlined_call(lookup, unit, scope);
    }
    if (query->scopes->len || !frame.path) return;
    frame.function = readable_name(lookup->run->arena, dwfl_module_addrname(lookup->module, query->offset));
    g_array_append_val(query->frames, frame);
}

static void list_sources(Dwarf_Die *unit, GHashTable *sources) {
    Dwarf_Files *files = NULL;
    size_t count = 0;
    if (dwarf_getsrcfiles(unit, &files, &count) != 0) return;
    for (size_t i = 0; i < count; i++) {
        const char *path = dwarf_filesrc(files, i, NULL, NULL);
        if (path) g_hash_table_add(sources, absolute_path(unit, path));
    }
}

static void read_units(Lookup *lookup, Dwarf *dwarf, GHashTable *sources) {
    Dwarf_Die unit, split;
    uint8_t type = 0;
    for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, &type, &unit, &split) == 0;) {
        if (type != DW_UT_compile && type != DW_UT_skeleton) continue;
        list_sources(&unit, sources);
        g_autoptr(GPtrArray) inside = queries_in(lookup, &unit);
        if (inside->len) find_scopes(lookup, type == DW_UT_skeleton && split.addr ? &split : &unit, 0);
        for (size_t i = 0; i < inside->len; i++) add_frames(lookup, &unit, inside->pdata[i]);
    }
}

// ---- The module

// libdw would ask the servers in this variable for a file that it lacks, and gpulint uses no network.
static Dwarf *local_dwarf(Dwfl_Module *module) {
    static const char variable[] = "DEBUGINFOD_URLS";
    g_autofree char *servers = g_strdup(g_getenv(variable));
    g_unsetenv(variable);
    Dwarf_Addr bias = 0;
    Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
    (void)dwfl_module_getsymtab(module);
    if (servers) g_setenv(variable, servers, TRUE);
    return dwarf;
}

static void add_query(void *offset, void *frames, void *queries) {
    Query query = {GPOINTER_TO_SIZE(offset), frames, g_array_new(FALSE, FALSE, sizeof(Dwarf_Die))};
    g_array_append_val((GArray *)queries, query);
}

static void clear_query(void *query) { g_array_unref(((Query *)query)->scopes); }

static int compare_queries(const void *left, const void *right) {
    const Query *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void read_module(Execution *run, Dwfl_Module *module, GHashTable *frames_by_offset,
                        GHashTable *sources) {
    g_autoptr(GHashTable) real_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) queries = g_array_new(FALSE, FALSE, sizeof(Query));
    g_array_set_clear_func(queries, clear_query);
    g_hash_table_foreach(frames_by_offset, add_query, queries);
    g_array_sort(queries, compare_queries);
    Dwarf *dwarf = local_dwarf(module);
    if (dwarf) read_units(&(Lookup){run, module, queries, real_paths}, dwarf, sources);
    for (size_t i = 0; i < queries->len; i++) {
        const Query *query = &g_array_index(queries, Query, i);
        if (query->frames->len) continue;
        Frame frame = {.function = readable_name(run->arena, dwfl_module_addrname(module, query->offset))};
        g_array_append_val(query->frames, frame);
    }
}

bool debug_info_resolve(Execution *run, const char *file, GHashTable *frames_by_offset, GHashTable *sources) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    Dwfl *session = dwfl_begin(&callbacks);
    // With no bias, the module's addresses are the trace's offsets.
    Dwfl_Module *module = session ? dwfl_report_elf(session, file, file, -1, 0, true) : NULL;
    bool is_open = module && dwfl_report_end(session, NULL, NULL) == 0;
    if (is_open)
        read_module(run, module, frames_by_offset, sources);
    else
        execution_add_problem(run, false, "no source lines for %s, which cannot be read (%s); copy it again",
                              file, dwfl_errmsg(-1));
    dwfl_end(session);
    return is_open;
}
