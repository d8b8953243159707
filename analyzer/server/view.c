#include "server/view.h"

#include "report/sarif_parts.h"
#include "report/words.h"

static void add_position(cJSON *range, const char *key, uint32_t line, uint32_t column) {
    cJSON *position = cJSON_AddObjectToObject(range, key);
    cJSON_AddNumberToObject(position, "line", line - 1);
    cJSON_AddNumberToObject(position, "character", column - 1);
}

void add_range(cJSON *object, Location shown) {
    cJSON *range = cJSON_AddObjectToObject(object, "range");
    add_position(range, "start", shown.line, shown.column);
    add_position(range, "end", shown.end_line, shown.end_column);
}

void view_add_range(const View *view, cJSON *object, Location where) {
    where.line = MAX(where.line, 1);
    add_range(object, editor_location(view->sources, where));
}

size_t offset_of_character(SourceLine line, unsigned character) {
    size_t at = 0;
    for (size_t units = 0; units < character && at < line.length;) {
        Glyph glyph = glyph_at(line.text + at, line.length - at);
        at += glyph.bytes;
        units += glyph.utf16_units;
    }
    return at;
}
