// A header's own opening comes before it, so sources that include different headers often open alike. A
// header can be read ahead of its place only if including it again does nothing.
#include "project/openings.h"

#include "frontend/charset.h"
#include "frontend/tokens.h"
#include "project/precompile.h"

#include <string.h>

// Each worker parses an opening for itself, at twice the usual cost. Each use has a cost too, which grows
// with the precompiled header.
enum { USES_PER_WORKER = 4, MIN_WORDS = 24000, MIN_MORE_WORDS = 8000, MAX_DEPTH = 32 };

typedef struct {
    Reach *reach;
    const Toolchain *toolchain;
    GHashTable *tested; // the set of the Words that conditions have, guards apart
    // Of one source:
    GArray *openers;
    GHashTable *listed;  // the set of the headers among them
    GHashTable *weighed; // the set of the files whose words are counted
    size_t words;        // counted since the last header was listed
    GPtrArray *open;     // the headers whose openings are being read, the outermost first
    guint circle;        // the first of those that an inner header includes again, or G_MAXUINT
} Finder;

static void note_tests(G_GNUC_UNUSED void *file, void *reached, void *context) {
    const Finder *finder = context;
    const Outline *outline = &((const ReachedFile *)reached)->file->outline;
    for (size_t i = outline->guard != NULL; i < outline->count; i++) {
        if (outline->items[i].kind > OUTLINE_ELIF) continue;
        Lexer lexer = lexer_start(outline->items[i].text, strlen(outline->items[i].text));
        for (Word word = lexer_next(&lexer); word.kind != WORD_END; word = lexer_next(&lexer))
            if (word.kind == WORD_NAME && !g_hash_table_contains(finder->tested, &word))
                g_hash_table_add(finder->tested, arena_copy(finder->reach->arena, &word, sizeof word));
    }
}

static bool is_tested(const Finder *finder, const char *macro) {
    return macro && g_hash_table_contains(finder->tested, &(Word){.start = macro, .length = strlen(macro)});
}

static void weigh_later(Finder *finder, SourceFile *file, GPtrArray *pending) {
    guint depth;
    if (g_ptr_array_find(finder->open, file, &depth))
        finder->circle = MIN(finder->circle, depth);
    else if (g_hash_table_add(finder->weighed, file))
        g_ptr_array_add(pending, file);
}

// Counts the words of a file and of all that it may include, less what is counted already.
static void weigh(Finder *finder, SourceFile *file) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    weigh_later(finder, file, pending);
    for (guint i = 0; i < pending->len; i++) {
        const ReachedFile *reached = reach_file(finder->reach, pending->pdata[i]);
        finder->words += reached->file->outline.word_count;
        for (size_t k = 0; k < reached->file->outline.count; k++)
            if (reached->states[k].is_reached && reached->states[k].inclusion.file)
                weigh_later(finder, reached->states[k].inclusion.file, pending);
    }
}

// A library that has a folder of its own, such as Eigen, is taken to be large.
static bool add_system_header(const Finder *finder, const char *name) {
    if (header_is_shareable(name) || is_listed(name, "assert.h cassert float.h cfloat limits.h climits"))
        return true;
    if (toolchain_find_header(finder->toolchain, name) == HEADER_SUBSTITUTE) return false;
    bool is_large = strchr(name, '/') &&
                    !has_listed_prefix(name, "sys/ CL/ gtest/ gmock/ thrust/ cub/ cooperative_groups/");
    g_array_append_vals(finder->openers, &(Opener){name, true, is_large ? MIN_WORDS : 0}, 1);
    return true;
}

static void add_opening_of(Finder *finder, SourceFile *file);

// A header could tell that it is read ahead of one that includes it: by testing that one's guard, or by
// including it.
static bool add_own_header(Finder *finder, SourceFile *header) {
    if (g_hash_table_contains(finder->listed, header)) return true;
    if (g_ptr_array_find(finder->open, header, NULL)) return false;
    if (finder->open->len < MAX_DEPTH && !g_hash_table_contains(finder->weighed, header) &&
        !is_tested(finder, header->outline.guard)) {
        g_ptr_array_add(finder->open, header);
        add_opening_of(finder, header);
        g_ptr_array_remove_index(finder->open, finder->open->len - 1);
    }
    weigh(finder, header);
    if (finder->circle < finder->open->len || !header->outline.is_read_once || strpbrk(header->path, "\"\n"))
        return false;
    finder->circle = G_MAXUINT;
    g_hash_table_add(finder->listed, header);
    g_array_append_vals(finder->openers, &(Opener){header->path, false, finder->words}, 1);
    finder->words = 0;
    return true;
}

// It stops at the first header that cannot be read ahead.
static void add_opening_of(Finder *finder, SourceFile *file) {
    const ItemState *states = reach_file(finder->reach, file)->states;
    bool goes_on = true;
    for (size_t i = file->outline.opening_start; goes_on && i < file->outline.opening_end; i++) {
        const Inclusion *inclusion = &states[i].inclusion;
        if (file->outline.items[i].kind != OUTLINE_INCLUDE) continue;
        if (!states[i].is_reached || inclusion->is_missing) return;
        goes_on = inclusion->file ? add_own_header(finder, inclusion->file)
                                  : add_system_header(finder, file->outline.items[i].text);
    }
}

// C is parsed as fast as libclang loads a preamble.
static gboolean can_share(const void *item, G_GNUC_UNUSED const void *unused) {
    const Source *source = item;
    return source->language != LANGUAGE_C && !path_is_header(source->path) && !strpbrk(source->path, "\"\n");
}

static void find_for(Finder finder, Source *source, SourceFile *file) {
    g_autoptr(GArray) openers = finder.openers = g_array_new(false, false, sizeof(Opener));
    g_autoptr(GHashTable) listed = finder.listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) weighed = finder.weighed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) open = finder.open = g_ptr_array_new();
    add_opening_of(&finder, file);
    source->openers = arena_copy(finder.reach->arena, openers->data, openers->len * sizeof(Opener));
    source->opener_count = openers->len;
}

void openings_find(Reach *reach, const Toolchain *toolchain, const GPtrArray *sources) {
    if (!g_ptr_array_find_with_equal_func((GPtrArray *)sources, NULL, can_share, NULL)) return;
    g_autoptr(GHashTable) tested = g_hash_table_new(word_hash, words_match);
    Finder finder = {reach, toolchain, tested, .circle = G_MAXUINT};
    g_hash_table_foreach(reach->files, note_tests, &finder);
    // A source that comes after a shared opening is an included file.
    if (is_tested(&finder, "__INCLUDE_LEVEL__")) return;
    for (guint i = 0; i < sources->len; i++)
        if (can_share(sources->pdata[i], NULL)) find_for(finder, sources->pdata[i], reach->roots->pdata[i]);
}

// ---- Sharing

static int compare_lists(const char *const *a, const char *const *b) {
    while (*a && !g_strcmp0(*a, *b)) a++, b++;
    return g_strcmp0(*a, *b);
}

// Sources with one precompiled header have the same language and flags.
static int compare_arguments(const Source *a, const Source *b) {
    int order = strcmp(a->precompiled, b->precompiled);
    return order ? order : compare_lists(a->folder_flags, b->folder_flags);
}

static size_t common_length(const Source *a, const Source *b) {
    size_t length = 0;
    while (length < MIN(a->opener_count, b->opener_count) &&
           g_str_equal(a->openers[length].name, b->openers[length].name))
        length++;
    return length;
}

static int compare_openings(const void *left, const void *right) {
    const Source *a = *(Source *const *)left, *b = *(Source *const *)right;
    int order = compare_arguments(a, b);
    size_t at = order ? 0 : common_length(a, b);
    return order ? order
                 : g_strcmp0(at < a->opener_count ? a->openers[at].name : NULL,
                             at < b->opener_count ? b->openers[at].name : NULL);
}

static const char *opening_text(Arena *arena, const Source *source, size_t length) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Opener *opener = source->openers; opener < source->openers + length; opener++)
        g_string_append_printf(text, opener->is_system ? "#include <%s>\n" : "#include \"%s\"\n",
                               opener->name);
    return arena_strdup(arena, text->str);
}

static bool is_worth_sharing(const Source *source, size_t from, size_t to) {
    size_t words = 0;
    for (size_t i = from; i < to; i++) words += source->openers[i].words;
    return words >= (from ? MIN_MORE_WORDS : MIN_WORDS);
}

// In sorted order, neighbours have the most in common. They can share `offered` headers with others, and a
// longer opening must be worth it by what it adds.
static void share_among(Arena *arena, Source **first, Source **end, size_t offered, size_t min_users) {
    if ((size_t)(end - first) < min_users) return;
    size_t length = common_length(*first, end[-1]), left = 0;
    bool is_worthwhile = is_worth_sharing(*first, offered, length);
    for (Source **part = first, **next; part < end; part = next) {
        for (next = part + 1; next < end && common_length(*part, *next) > length;) next++;
        share_among(arena, part, next, is_worthwhile ? length : offered, min_users);
    }
    for (Source **each = first; each < end; each++) left += !(*each)->opening;
    const char *text = is_worthwhile && left >= min_users ? opening_text(arena, *first, length) : NULL;
    for (Source **each = first; each < end; each++)
        if (!(*each)->opening) (*each)->opening = text;
}

void openings_share(Arena *arena, const GPtrArray *sources, unsigned workers) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < sources->len; i++) {
        Source *source = sources->pdata[i];
        if (source->precompiled && source->opener_count && !charset_of_flags(source->flags))
            g_ptr_array_add(sorted, source);
    }
    g_ptr_array_sort(sorted, compare_openings);
    Source **all = (Source **)sorted->pdata;
    for (guint first = 0, end; first < sorted->len; first = end) {
        for (end = first + 1; end < sorted->len && !compare_arguments(all[first], all[end]);) end++;
        share_among(arena, all + first, all + end, 0, USES_PER_WORKER * (size_t)MAX(workers, 1));
    }
}
