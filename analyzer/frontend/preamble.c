// libclang keeps a preamble only for one main file. So that file is made up: it includes the opening, and
// then the source. Once a preamble is reused, libclang no longer lists its declarations, so they stand in a
// block that can be found by its place (top_level.h).
#include "frontend/preamble.h"

#include "frontend/errors.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/top_level.h"

#include <string.h>

struct Preamble {
    CXIndex index;
    const char *opening;
    CXTranslationUnit tu; // NULL if that opening cannot be shared
};

Preamble *preamble_new(void) { return g_new0(Preamble, 1); }

static void forget(Preamble *preamble) { g_clear_pointer(&preamble->tu, clang_disposeTranslationUnit); }

void preamble_free(Preamble *preamble) {
    forget(preamble);
    if (preamble->index) clang_disposeIndex(preamble->index);
    g_free(preamble);
}

// `source` is NULL for the opening alone. Returns whether there is a tree.
static bool parse(Preamble *preamble, const Parser *parser, const char *source) {
    // A preamble ends at the first token that is no directive's.
    static const char main_text[] = "#include \"" OPENING_PATH "\"\n;\n#include \"" AFTER_OPENING_PATH "\"\n";
    g_autofree char *block = g_strdup_printf("extern \"C++\" {\n%s}\n", preamble->opening);
    g_autofree char *rest = source ? g_strdup_printf("#include \"%s\"\n", source) : g_strdup("");
    const EmbeddedFile files[] = {{MADE_UP_MAIN_PATH, main_text, strlen(main_text)},
                                  {OPENING_PATH, block, strlen(block)},
                                  {AFTER_OPENING_PATH, rest, strlen(rest)},
                                  {0}};
    if (preamble->tu) return parser_run_again(parser, preamble->tu, files);
    preamble->tu =
        parser_run(parser, (const char *[]){"-include-pch", parser->request.precompiled, NULL}, files);
    return preamble->tu != NULL;
}

static enum CXChildVisitResult count_function(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                              CXClientData count) {
    *(size_t *)count += is_function_cursor(cursor) && !is_in_system_header(cursor) &&
                        !is_present(device_body(cursor)) && !is_constexpr_function(cursor);
    return CXChildVisit_Continue;
}

// With no source, the only functions outside the block are instances of templates. Counts those that are
// lowered although nothing names them.
static size_t count_instances(CXTranslationUnit tu) {
    size_t count = 0;
    clang_visitChildren(clang_getTranslationUnitCursor(tu), count_function, &count);
    return count;
}

// An instance that is made at once, such as one whose result is `auto`, is part of the preamble. So it is
// listed only the first time.
static bool can_be_shared(Preamble *preamble, const Parser *parser) {
    g_autoptr(GArray) errors = host_errors(preamble->tu);
    size_t instances = count_instances(preamble->tu);
    return !errors->len && is_present(opening_block(preamble->tu)) &&
           (!instances || (parse(preamble, parser, NULL) && count_instances(preamble->tu) == instances));
}

static void build(Preamble *preamble, const Parser *parser) {
    CXIndexOptions options = {
        .Size = sizeof options, .ExcludeDeclarationsFromPCH = 1, .StorePreamblesInMemory = 1};
    if (!preamble->index) preamble->index = clang_createIndexWithOptions(&options);
    forget(preamble);
    preamble->opening = parser->request.opening;
    Parser alone = *parser;
    alone.index = preamble->index;
    alone.options |= CXTranslationUnit_PrecompiledPreamble | CXTranslationUnit_CreatePreambleOnFirstParse;
    alone.request.path = MADE_UP_MAIN_PATH;
    alone.request.readings = NULL;
    if (parse(preamble, &alone, NULL) && !can_be_shared(preamble, &alone)) forget(preamble);
}

CXTranslationUnit preamble_parse(Preamble *preamble, const Parser *parser) {
    if (preamble->opening != parser->request.opening) build(preamble, parser);
    if (preamble->tu && !parse(preamble, parser, parser->request.path)) forget(preamble);
    return preamble->tu;
}
