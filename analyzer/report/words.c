// Source text and paths are the user's data: nothing in them may drive a terminal or break a line of output.
#include "report/words.h"

#include "report/report.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PARENT_STEPS = 2 };

// Format characters include the ones that reverse the direction of the text after them.
static bool is_unprintable(gunichar character) {
    GUnicodeType type = g_unichar_type(character);
    return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT || type == G_UNICODE_LINE_SEPARATOR ||
           type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

Glyph glyph_at(const char *text, size_t length) {
    Glyph glyph = {.bytes = 1, .utf16_units = 1};
    gunichar character = g_utf8_get_char_validated(text, (gssize)MIN(length, 4));
    if (!g_unichar_validate(character) || (character < 0x80 && is_unprintable(character))) {
        glyph.width = g_snprintf(glyph.shown, sizeof glyph.shown, "\\x%02x", (unsigned char)*text);
        return glyph;
    }
    glyph.bytes = g_unichar_to_utf8(character, glyph.shown);
    glyph.utf16_units = character > 0xffff ? 2 : 1;
    if (is_unprintable(character))
        glyph.width = g_snprintf(glyph.shown, sizeof glyph.shown, "\\u%04x", character);
    else if (!g_unichar_iszerowidth(character))
        glyph.width = g_unichar_iswide(character) ? 2 : 1;
    return glyph;
}

char *report_printable(const char *text) {
    GString *safe = g_string_new(NULL);
    size_t length = text ? strlen(text) : 0;
    for (size_t at = 0; at < length;) {
        Glyph glyph = glyph_at(text + at, length - at);
        g_string_append(safe, glyph.shown);
        at += glyph.bytes;
    }
    return g_string_free(safe, FALSE);
}

void append_styled(Printer *out, const char *style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = report_printable(raw);
    if (out->colour && style)
        g_string_append_printf(out->text, "\033[%sm%s\033[0m", style, safe);
    else
        g_string_append(out->text, safe);
}

void end_line(Printer *out) { g_string_append_c(out->text, '\n'); }

const char *plural(size_t count) { return count == 1 ? "" : "s"; }

const char *path_below(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

char *path_for_display(const char *path, const char *folder) {
    if (!path) return g_strdup("<unknown>");
    g_autoptr(GString) up = g_string_new(NULL);
    g_autofree char *ancestor = g_strdup(folder);
    for (int steps = 0; steps <= MOST_PARENT_STEPS && strcmp(ancestor, "/") != 0; steps++) {
        const char *rest = path_below(path, ancestor);
        if (rest) return g_strconcat(up->str, rest, NULL);
        char *parent = g_path_get_dirname(ancestor);
        g_free(ancestor);
        ancestor = parent;
        g_string_append(up, "../");
    }
    return g_strdup(path);
}

char *resolved_folder(const char *folder) {
    g_autofree char *absolute = g_canonicalize_filename(folder ? folder : ".", NULL);
    char *resolved = realpath(absolute, NULL);
    char *copy = g_strdup(resolved ? resolved : absolute);
    free(resolved);
    return copy;
}

static size_t edit_distance(const char *from, const char *to) {
    size_t length = strlen(to);
    g_autofree size_t *row = g_new0(size_t, length + 1);
    for (size_t j = 0; j <= length; j++) row[j] = j;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*from) != to[j - 1]);
            size_t shifted = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replaced, shifted);
        }
    }
    return row[length];
}

const char *nearest_name(const char *wrong, const char *const *names, size_t count) {
    const char *nearest = NULL;
    size_t least = strlen(wrong) / 3 + 2;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(wrong, names[i]);
        if (distance >= least) continue;
        least = distance;
        nearest = names[i];
    }
    return nearest;
}
