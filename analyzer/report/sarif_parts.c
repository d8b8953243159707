// Converts places and text into what SARIF's consumers expect: escaped relative paths, editors' columns, and
// messages in which the user's code stays plain text.
#include "report/sarif_parts.h"

#include "report/report.h"
#include "report/words.h"

#include <string.h>

cJSON *sarif_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

void sarif_add_string(cJSON *object, const char *key, const char *text) {
    if (!text) return;
    g_autofree char *safe = report_printable(text);
    cJSON_AddStringToObject(object, key, safe);
}

char *sarif_file_uri(const char *path) {
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    return g_strconcat("file://", escaped, NULL);
}

static void add_artifact(cJSON *physical, const char *path, const char *root) {
    cJSON *artifact = cJSON_AddObjectToObject(physical, "artifactLocation");
    const char *relative = g_path_is_absolute(path) ? path_below(path, root) : path;
    g_autofree char *uri = relative ? g_uri_escape_string(relative, "/", FALSE) : sarif_file_uri(path);
    cJSON_AddStringToObject(artifact, "uri", uri);
    if (relative) cJSON_AddStringToObject(artifact, "uriBaseId", SARIF_ROOT_ID);
}

// Falls back on the byte column if the file is no longer there.
static uint32_t utf16_column(Sources *sources, const char *path, uint32_t number, uint32_t byte_column) {
    SourceLine line;
    if (!sources_line(sources, path, number, &line)) return MAX(byte_column, 1);
    uint32_t column = 1;
    for (size_t at = 0, end = source_line_offset(line, byte_column); at < end;) {
        Glyph glyph = line.text[at] & 0x80 ? glyph_at(line.text + at, line.length - at)
                                           : (Glyph){.bytes = 1, .utf16_units = 1};
        at += glyph.bytes;
        column += glyph.utf16_units;
    }
    return column;
}

// A place with no column, as debug information gives, stands for its whole line.
static Location with_columns(Sources *sources, Location where) {
    SourceLine line;
    if (where.column || !sources_line(sources, where.path, where.line, &line)) return where;
    return (Location){where.path, where.line, 1, where.line, line.skipped + line.length + 1};
}

static Location in_utf16(Sources *sources, Location where) {
    uint32_t last_line = MAX(where.end_line, where.line);
    return (Location){where.path, where.line, utf16_column(sources, where.path, where.line, where.column),
                      last_line, utf16_column(sources, where.path, last_line, where.end_column)};
}

Location editor_location(Sources *sources, Location where) {
    Location shown = in_utf16(sources, with_columns(sources, where));
    if (shown.end_line == shown.line && shown.end_column <= shown.column) shown.end_column = shown.column + 1;
    return shown;
}

Location editor_edit(Sources *sources, const Edit *edit) { return in_utf16(sources, edit->where); }

// GitHub needs all four bounds.
static void add_region(cJSON *object, const char *key, Location shown) {
    cJSON *region = cJSON_AddObjectToObject(object, key);
    cJSON_AddNumberToObject(region, "startLine", shown.line);
    cJSON_AddNumberToObject(region, "startColumn", shown.column);
    cJSON_AddNumberToObject(region, "endLine", shown.end_line);
    cJSON_AddNumberToObject(region, "endColumn", shown.end_column);
}

cJSON *sarif_location(const SarifPlaces *places, Location where) {
    cJSON *location = cJSON_CreateObject();
    cJSON *physical = cJSON_AddObjectToObject(location, "physicalLocation");
    add_artifact(physical, where.path, places->root);
    if (where.line) add_region(physical, "region", editor_location(places->sources, where));
    return location;
}

void sarif_add_fix(cJSON *result, const SarifPlaces *places, const Fix *fix) {
    cJSON *object = sarif_append_object(cJSON_AddArrayToObject(result, "fixes"));
    g_autoptr(GString) description = g_string_new(NULL);
    sarif_append_sentence(description, fix->description);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(object, "description"), "text", description->str);
    cJSON *change = sarif_append_object(cJSON_AddArrayToObject(object, "artifactChanges"));
    add_artifact(change, fix->edits->where.path, places->root);
    cJSON *replacements = cJSON_AddArrayToObject(change, "replacements");
    for (const Edit *edit = fix->edits; edit < fix->edits + fix->edit_count; edit++) {
        cJSON *replacement = sarif_append_object(replacements);
        add_region(replacement, "deletedRegion", editor_edit(places->sources, edit));
        cJSON_AddStringToObject(cJSON_AddObjectToObject(replacement, "insertedContent"), "text", edit->text);
    }
}

// Outside a link, viewers show a backslash as it is, so brackets are escaped only where code such as
// `table[i](0)` would pass for a link.
static void append_escaped(GString *message, const char *text, bool in_link) {
    g_autofree char *safe = report_printable(text);
    bool escape_brackets = in_link || strstr(safe, "](");
    for (const char *at = safe; *at; at++) {
        if (*at == '{' || *at == '}') g_string_append_c(message, *at);
        if (escape_brackets && strchr("[]\\", *at)) g_string_append_c(message, '\\');
        g_string_append_c(message, *at);
    }
}

void sarif_append_sentence(GString *message, const char *text) {
    if (!text || !*text) return;
    if (message->len) g_string_append_c(message, ' ');
    size_t start = message->len;
    append_escaped(message, text, false);
    // Prose begins with a plain word; anything else may be a name, whose case matters.
    size_t word = strspn(text, "abcdefghijklmnopqrstuvwxyz");
    if (word && (!text[word] || strchr(" ,", text[word]))) message->str[start] = g_ascii_toupper(*text);
    if (!g_str_has_suffix(text, ".")) g_string_append_c(message, '.');
}

void sarif_append_link(GString *message, const char *text, int related_id) {
    g_string_append_c(message, '[');
    append_escaped(message, text, true);
    g_string_append_printf(message, "](%d)", related_id);
}

void sarif_add_built_message(cJSON *object, const GString *message) {
    cJSON_AddStringToObject(cJSON_AddObjectToObject(object, "message"), "text", message->str);
}

void sarif_add_message(cJSON *object, const char *text) {
    g_autoptr(GString) message = g_string_new(NULL);
    append_escaped(message, text, false);
    sarif_add_built_message(object, message);
}
