// What Git tracks is the project's own, whatever it is called. Of the rest, what is ignored, hidden or built
// is passed over. Where that rests on a guess, the file is still listed, with the doubt.
#include "project/search.h"

#include "frontend/language.h"
#include "project/folders.h"
#include "project/gitignore.h"
#include "project/tracked.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// How sure it is that a file which Git does not track is not the project's. A folder's goes for all in it.
typedef enum { ORIGIN_OWN, ORIGIN_BUILD_BY_NAME, ORIGIN_IGNORED, ORIGIN_OTHER } Origin;

typedef struct {
    Arena *arena;
    const char *start;
    GArray *found;
    GHashTable *linked; // the real paths of the folders that links have led to
} Search;

// What holds in one folder.
typedef struct {
    Tracked *tracked;
    const IgnorePattern *ignored;
    Origin origin;
} Place;

static void add_folder(Search *search, const char *folder, Place place);

static void add_file(Search *search, const char *path, const char *failure, const char *doubt) {
    g_array_append_vals(search->found, &(FoundFile){arena_strdup(search->arena, path), failure, doubt}, 1);
}

static Origin origin_of(const char *path, bool is_folder, const IgnorePattern *ignored) {
    if (strrchr(path, '/')[1] == '.' || (is_folder && folder_is_build_output(path))) return ORIGIN_OTHER;
    if (gitignore_excludes(ignored, path, is_folder)) return ORIGIN_IGNORED;
    return is_folder && folder_has_build_name(path) ? ORIGIN_BUILD_BY_NAME : ORIGIN_OWN;
}

static const char *doubt_of(Place place) {
    if (place.origin == ORIGIN_BUILD_BY_NAME) return "its folder is named like build output";
    return place.origin == ORIGIN_IGNORED && !tracked_is_known(place.tracked)
               ? "`.gitignore` matches it, and Git could not say whether it is tracked"
               : NULL;
}

// A link upwards would bring in all that lies around the folder that was named.
static bool may_follow(Search *search, const char *link) {
    g_autofree char *target = realpath(link, NULL);
    g_autofree char *folder = g_path_get_dirname(link);
    g_autofree char *here = realpath(folder, NULL);
    return target && here && !path_is_within(here, target) && !path_is_within(search->start, target) &&
           g_hash_table_add(search->linked, g_steal_pointer(&target));
}

// Git looks neither behind a link nor into another repository, so there the search starts afresh.
static void enter_folder(Search *search, const char *path, Place place, bool is_own) {
    bool is_link = g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    if (is_link && !(is_own && may_follow(search, path))) return;
    g_auto(Tracked) tracked = {.folder = path};
    if (is_own && (is_link || folder_has(path, ".git")))
        place = (Place){&tracked, gitignore_read(search->arena, NULL, path, ".git/info/exclude"), ORIGIN_OWN};
    add_folder(search, path, place);
}

static void add_entry(Search *search, const char *path, bool is_plain_file, Place place) {
    bool is_folder = !is_plain_file && g_file_test(path, G_FILE_TEST_IS_DIR);
    // Some projects commit CMake's probes of the compiler by accident.
    if (is_folder ? folder_is_of_tools(path) || g_str_has_suffix(path, "/CMakeFiles")
                  : !language_of_path(path))
        return;
    Origin origin = origin_of(path, is_folder, place.ignored);
    place.origin = MAX(place.origin, origin);
    bool is_own = place.origin == ORIGIN_OWN || tracked_has(place.tracked, path);
    const char *doubt = is_own ? NULL : doubt_of(place);
    if (!is_own && !doubt) return;
    if (is_folder)
        enter_folder(search, path, place, is_own);
    else
        add_file(search, path, NULL, doubt);
}

static void add_folder(Search *search, const char *folder, Place place) {
    g_autoptr(GPtrArray) entries = folder_entries(folder);
    if (!entries && place.origin == ORIGIN_OWN) add_file(search, folder, g_strerror(errno), NULL);
    place.ignored = gitignore_read(search->arena, place.ignored, folder, ".gitignore");
    for (guint i = 0; entries && i < entries->len; i++) {
        const FolderEntry *entry = entries->pdata[i];
        g_autofree char *path = g_build_filename(folder, entry->name, NULL);
        add_entry(search, path, entry->is_plain_file, place);
    }
}

// The patterns that the folders above one put on it. Naming a folder that they exclude overrules them.
static const IgnorePattern *patterns_above(Arena *arena, const char *folder) {
    g_autofree char *root = folder_root(folder);
    const IgnorePattern *patterns = gitignore_read(arena, NULL, root, ".git/info/exclude");
    for (const char *slash = strchr(folder + strlen(root), '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *above = g_strndup(folder, (size_t)(slash - folder));
        patterns = gitignore_read(arena, patterns, above, ".gitignore");
        g_autofree char *inner = g_strndup(folder, (size_t)(strchrnul(slash + 1, '/') - folder));
        if (gitignore_excludes(patterns, inner, true)) return NULL;
    }
    return patterns;
}

GArray *search_folder(Arena *arena, const char *folder) {
    g_autoptr(GHashTable) linked = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    g_auto(Tracked) tracked = {.folder = folder};
    Search search = {arena, folder, g_array_new(false, false, sizeof(FoundFile)), linked};
    add_folder(&search, folder, (Place){&tracked, patterns_above(arena, folder), ORIGIN_OWN});
    return search.found;
}
