// Looks for a header where the compiler would, then near the file that includes it, then anywhere in the
// project, and last for a template that a build would make it from.
#include "project/includes.h"

#include "frontend/tokens.h"
#include "project/folders.h"

#include <string.h>
#include <sys/stat.h>

// The root may be someone's whole home folder.
enum { MAX_INDEXED_ENTRIES = 100000 };

struct IncludeFinder {
    SourceFiles *files;
    const Toolchain *toolchain;
    const char *root;
    GHashTable *presences; // from a header's name to its HeaderPresence
    GHashTable *indexes;   // from a root to a table from a file's base name to an array of its paths
};

typedef struct {
    IncludeFinder *finder;
    const SourceFile *from;
    const char *name;
    bool wants_template;
} Search;

IncludeFinder *include_finder_new(SourceFiles *files, const Toolchain *toolchain, const char *root) {
    IncludeFinder *finder = g_new(IncludeFinder, 1);
    *finder = (IncludeFinder){
        files, toolchain, root, g_hash_table_new(g_str_hash, g_str_equal),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref)};
    return finder;
}

void include_finder_free(IncludeFinder *finder) {
    g_hash_table_unref(finder->presences);
    g_hash_table_unref(finder->indexes);
    g_free(finder);
}

static void index_file(GHashTable *index, const char *folder, const char *name) {
    size_t length = template_stem_length(name);
    if (!length && !language_of_path(name) && !has_listed_part(name, ".inc .inl .def .ipp .tpp")) return;
    char *key = length ? g_strndup(name, length) : g_strdup(name);
    GPtrArray *paths = g_hash_table_lookup(index, key);
    paths = paths ? g_ptr_array_ref(paths) : g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_build_filename(folder, key, NULL));
    g_hash_table_insert(index, key, paths);
}

static void index_entry(GHashTable *index, GPtrArray *folders, const char *folder, const FolderEntry *entry) {
    g_autofree char *path = entry->is_plain_file ? NULL : g_build_filename(folder, entry->name, NULL);
    struct stat status;
    if (!path || lstat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        index_file(index, folder, entry->name);
    else if (*entry->name != '.' && !folder_is_of_tools(path) &&
             !is_listed(entry->name, "win32 Win32 windows Windows msvc"))
        g_ptr_array_add(folders, g_steal_pointer(&path));
}

// Breadth first, so that the limit costs only the deepest folders. Build output is wanted here.
static GHashTable *index_headers(const char *root) {
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(root));
    for (size_t next = 0, entries = 0; next < folders->len && entries < MAX_INDEXED_ENTRIES; next++) {
        const char *folder = folders->pdata[next];
        g_autoptr(GPtrArray) listing = folder_entries(folder);
        for (guint i = 0; listing && i < listing->len; i++, entries++)
            index_entry(index, folders, folder, listing->pdata[i]);
    }
    return index;
}

static SourceFile *file_in(const Search *search, const char *folder) {
    g_autofree char *path = g_build_filename(search->name[0] == '/' ? "/" : folder, search->name, NULL);
    return search->wants_template ? source_files_generate(search->finder->files, path)
                                  : source_files_include(search->finder->files, path);
}

static SourceFile *file_by_flag(const Search *search, const char *const *flags, const char *flag) {
    SourceFile *file = NULL;
    for (; !file && *flags; flags++)
        if (g_str_has_prefix(*flags, flag)) file = file_in(search, *flags + strlen(flag));
    return file;
}

static SourceFile *file_by_flags(const Search *search, const char *const *flags, bool is_angled) {
    SourceFile *file = is_angled ? NULL : file_in(search, search->from->folder);
    if (!file && !is_angled) file = file_by_flag(search, flags, "-iquote");
    return file ? file : file_by_flag(search, flags, "-I");
}

static bool is_in_system_flags(const char *const *flags, const char *name) {
    for (; *flags; flags++) {
        size_t skip = g_str_has_prefix(*flags, "-isystem") ? strlen("-isystem") : strlen("-idirafter");
        if (has_listed_prefix(*flags, "-isystem -idirafter") && folder_has(*flags + skip, name)) return true;
    }
    return false;
}

static Inclusion guess_in(const Search *search, const char *folder) {
    SourceFile *file = file_in(search, folder);
    return (Inclusion){file, file ? arena_strdup(search->finder->files->arena, folder) : NULL, false};
}

static char *root_of(const Search *search) {
    const char *root = search->finder->root;
    return path_is_within(search->from->folder, root) ? g_strdup(root) : folder_root(search->from->folder);
}

// Each folder from the includer's up to the root, and its `include` and `src`.
static Inclusion guess_nearby(const Search *search) {
    static const char *const places[] = {"include", "", "src"};
    g_autofree char *root = root_of(search);
    g_autofree char *folder = g_strdup(search->from->folder);
    for (char *slash = strrchr(folder, '/'); slash; slash = strrchr(folder, '/')) {
        // Without a repository, the root may be no more than the `src` that the user stands in.
        bool is_outside = !path_is_within(folder, root);
        for (size_t i = 0; i < (is_outside ? 1 : G_N_ELEMENTS(places)); i++) {
            g_autofree char *place = g_build_filename(folder, places[i], NULL);
            Inclusion found = guess_in(search, place);
            if (found.file) return found;
        }
        if (is_outside || folder_has(folder, ".git")) break;
        *slash = '\0';
    }
    return (Inclusion){0};
}

static size_t shared_depth(const char *a, const char *b) {
    size_t depth = 0;
    for (; *a && *a == *b; a++, b++) depth += *a == '/';
    return depth;
}

// The nearest file whose path ends in the name; of equally near ones, the least deep.
static Inclusion guess_anywhere(const Search *search) {
    g_autofree char *root = root_of(search);
    GHashTable *index = g_hash_table_lookup(search->finder->indexes, root);
    if (!index) g_hash_table_insert(search->finder->indexes, g_strdup(root), index = index_headers(root));
    g_autofree char *ending = g_strconcat("/", search->name, NULL);
    const GPtrArray *paths = g_hash_table_lookup(index, strrchr(ending, '/') + 1);
    Inclusion best = {0};
    for (size_t i = 0, best_depth = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        size_t depth = shared_depth(path, search->from->path);
        if (depth <= best_depth || !g_str_has_suffix(path, ending)) continue;
        g_autofree char *folder = g_strndup(path, strlen(path) - strlen(ending));
        Inclusion found = guess_in(search, folder);
        if (!found.file) continue;
        best = found;
        best_depth = depth;
    }
    return best;
}

static Inclusion guess(const Search *search) {
    Inclusion found = guess_nearby(search);
    return found.file ? found : guess_anywhere(search);
}

// A name with no suffix is taken for one of the C++ library's.
static HeaderPresence presence_of(IncludeFinder *finder, const char *name) {
    void *known;
    if (g_hash_table_lookup_extended(finder->presences, name, NULL, &known)) return GPOINTER_TO_INT(known);
    HeaderPresence presence =
        strchr(name, '.') ? toolchain_find_header(finder->toolchain, name) : HEADER_INSTALLED;
    g_hash_table_insert(finder->presences, (char *)name, GINT_TO_POINTER(presence));
    return presence;
}

// The system has headers by these names, but in quotes they are likelier to be the project's.
static bool is_common_name(const char *name) {
    return is_listed(name,
                     "cuda.h error.h memory.h search.h link.h err.h values.h paths.h wait.h form.h menu.h "
                     "panel.h term.h elf.h ar.h features.h");
}

SourceFile *include_find_own(IncludeFinder *finder, const SourceFile *from, const OutlineItem *include,
                             const char *const *flags) {
    Search search = {finder, from, include->text, false};
    SourceFile *file = file_by_flags(&search, flags, include->is_angled);
    if (file || is_in_system_flags(flags, include->text) ||
        presence_of(finder, include->text) == HEADER_INSTALLED)
        return file;
    return (include->is_angled ? guess_nearby(&search) : guess(&search)).file;
}

Inclusion include_find(IncludeFinder *finder, const SourceFile *from, const OutlineItem *include,
                       const char *const *flags, bool may_guess) {
    Search search = {finder, from, include->text, false};
    Inclusion found = {.file = file_by_flags(&search, flags, include->is_angled)};
    if (found.file || is_in_system_flags(flags, include->text)) return found;
    HeaderPresence presence = presence_of(finder, include->text);
    if (presence == HEADER_INSTALLED)
        return may_guess && !include->is_angled && is_common_name(include->text) ? guess_nearby(&search)
                                                                                 : found;
    if (may_guess) found = guess(&search);

    search.wants_template = true;
    if (!found.file) found.file = file_by_flags(&search, flags, include->is_angled);
    if (!found.file) found = guess(&search);
    found.is_missing = !found.file && presence == HEADER_ABSENT;
    return found;
}
