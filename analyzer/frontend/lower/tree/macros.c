// An index of the macros in the project's files, read from their text. Lost code may name a variable, or
// hold a jump, through a macro. Only a damaged unit builds the index.
#include "frontend/lower/tree/macros.h"

#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/top_level.h"

#include <string.h>

static void add_definition(Unit *unit, Reader line) {
    Token name = reader_next(&line);
    if (name.kind != WORD_NAME) return;
    Macro *macro = ARENA_NEW(unit->scratch, Macro);
    macro->takes_arguments = line.at < line.end && line.text[line.at] == '(';
    macro->parameters = line;
    if (macro->takes_arguments && reader_accept(&line, "(")) reader_skip_group(&line);
    macro->parameters.end = line.at;
    macro->body = line;
    Name key = token_name(name);
    macro->other = g_hash_table_lookup(unit->macros, key.text);
    g_hash_table_insert(unit->macros, (void *)arena_strdup(unit->scratch, key.text), macro);
}

static void index_text(Unit *unit, Reader file) {
    uint32_t next_skipped = 0;
    for (const char *hash = memchr(file.text, '#', file.end); hash;) {
        uint32_t at = (uint32_t)(hash - file.text) + 1;
        while (next_skipped < file.skipped_count && file.skipped[next_skipped].end < at) next_skipped++;
        bool is_skipped = next_skipped < file.skipped_count && file.skipped[next_skipped].begin < at;
        uint32_t end = (uint32_t)(logical_line_end(hash + 1, file.text + file.end) - file.text);
        Reader line = {file.text, at, end, .is_macro_body = true};
        if (!is_skipped && reader_accept(&line, "define")) add_definition(unit, line);
        hash = memchr(file.text + line.end, '#', file.end - line.end);
    }
}

typedef struct {
    Unit *unit;
    GHashTable *seen;
} Indexing;

static void index_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    Indexing *indexing = data;
    Unit *unit = indexing->unit;
    if (depth > 0 && clang_Location_isInSystemHeader(stack[0])) return;
    if (!g_hash_table_add(indexing->seen, file)) return;
    if (clang_Location_isInSystemHeader(clang_getLocationForOffset(unit->tu, file, 0))) return;
    index_text(unit, source_reader(unit, source_of(unit, file), 0, UINT32_MAX));
}

const Macro *find_macro(Unit *unit, Token name) {
    if (name.kind != WORD_NAME) return NULL;
    if (!unit->macros) {
        unit->macros = g_hash_table_new(g_str_hash, g_str_equal);
        Indexing indexing = {unit, g_hash_table_new(NULL, NULL)};
        visit_inclusions(unit->tu, index_file, &indexing);
        g_hash_table_destroy(indexing.seen);
    }
    Name key = token_name(name);
    return g_hash_table_lookup(unit->macros, key.text);
}
