// libclang lists the files that it entered, but not where it looked in vain. So the names come from two
// places: the text, which also has those of `__has_include`, and the preprocessor's record, which also has
// those that a macro spells. A precompiled header has no such record.
#include "frontend/readings.h"

#include "frontend/lower/tree/top_level.h"
#include "frontend/toolchain.h"

#include <clang-c/Index.h>
#include <string.h>

typedef struct {
    Readings *readings;
    CXTranslationUnit tu;
    const EmbeddedFile *in_memory;
} Visit;

Readings readings_new(void) {
    return (Readings){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), false};
}

void readings_clear(Readings *readings) {
    g_hash_table_unref(readings->files);
    g_hash_table_unref(readings->names);
}

// `includer` is NULL where its own folder is not searched.
static void add_name(Readings *readings, const char *name, const char *includer) {
    g_hash_table_add(readings->names, g_strdup(name));
    if (!includer || name[0] == '/' || g_str_has_prefix(includer, BUNDLED_FOLDER "/")) return;
    g_autofree char *folder = g_path_get_dirname(includer);
    g_hash_table_add(readings->names, g_build_filename(folder, name, NULL));
}

static const char *skip_any(const char *at, const char *end, const char *characters) {
    while (at < end && *at && strchr(characters, *at)) at++;
    return at;
}

// Returns false if no `<name>` or `"name"` starts here.
static bool read_name(Readings *readings, const char *includer, const char *at, const char *end) {
    if (at == end || (*at != '<' && *at != '"')) return false;
    const char *last = at + 1;
    while (last < end && !strchr(">\"\r\n", *last)) last++;
    g_autofree char *name = g_strndup(at + 1, (size_t)(last - at - 1));
    if (*name) add_name(readings, name, *at == '"' ? includer : NULL);
    return true;
}

// It takes no heed of conditions and comments, since a name too many does no harm. Returns false if a macro
// supplies the operand of a `__has_include`.
static bool read_names(Readings *readings, const char *path, const char *text, size_t length) {
    static const char word[] = "include", test[] = "__has_include";
    const char *end = text + length;
    bool is_plain = true;
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), word, strlen(word)));) {
        at += strlen(word);
        bool is_test =
            (size_t)(at - text) >= strlen(test) && memcmp(at - strlen(test), test, strlen(test)) == 0;
        at = skip_any(skip_any(at, end, "_next"), end, " \t");
        bool has_operand = is_test && at < end && *at == '(';
        is_plain &= read_name(readings, path, skip_any(at, end, "( \t"), end) || !has_operand;
    }
    return is_plain;
}

static bool is_in_memory(const Visit *visit, const char *path) {
    for (const EmbeddedFile *file = visit->in_memory; file && file->name; file++)
        if (g_str_equal(file->name, path)) return true;
    return g_str_has_prefix(path, BUNDLED_FOLDER "/");
}

// Returns false if an earlier parse has read the file.
static bool add_file(Readings *readings, const char *path, Digest digest) {
    const Digest *known = g_hash_table_lookup(readings->files, path);
    if (known)
        readings->is_uncertain |= !digest_equal(*known, digest);
    else
        g_hash_table_insert(readings->files, g_strdup(path), g_memdup2(&digest, sizeof digest));
    return !known;
}

static void note_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack, (void)depth;
    const Visit *visit = data;
    CXString name = clang_getFileName(file);
    const char *path = clang_getCString(name);
    size_t length = 0;
    const char *text = clang_getFileContents(visit->tu, file, &length);
    if (!path || !text)
        visit->readings->is_uncertain = true;
    else if ((is_in_memory(visit, path) || add_file(visit->readings, path, digest_of(text, length))) &&
             !read_names(visit->readings, path, text, length))
        // The system's headers test that way only for each other.
        visit->readings->is_uncertain |=
            !clang_Location_isInSystemHeader(clang_getLocationForOffset(visit->tu, file, 0));
    clang_disposeString(name);
}

static enum CXChildVisitResult note_directive(CXCursor cursor, CXCursor parent, CXClientData readings) {
    (void)parent;
    if (!clang_isPreprocessing(cursor.kind)) return CXChildVisit_Break;
    if (cursor.kind != CXCursor_InclusionDirective) return CXChildVisit_Continue;
    CXSourceLocation location = clang_getCursorLocation(cursor);
    CXFile file = NULL;
    clang_getExpansionLocation(location, &file, NULL, NULL, NULL);
    CXString name = clang_getCursorSpelling(cursor), includer = clang_getFileName(file);
    add_name(readings, clang_getCString(name),
             clang_Location_isInSystemHeader(location) ? NULL : clang_getCString(includer));
    clang_disposeString(name);
    clang_disposeString(includer);
    return CXChildVisit_Continue;
}

void readings_add(Readings *readings, CXTranslationUnit tu, const EmbeddedFile *in_memory) {
    if (!tu) {
        readings->is_uncertain = true;
        return;
    }
    visit_inclusions(tu, note_file, &(Visit){readings, tu, in_memory});
    clang_visitChildren(clang_getTranslationUnitCursor(tu), note_directive, readings);
}
