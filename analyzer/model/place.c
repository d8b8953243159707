// Reads places.
#include "model/place.h"

#include <string.h>

// C's own least limit on a function's parameters.
enum { MAX_ARGUMENTS = 127 };

static bool skip(const char **text, const char *prefix) {
    if (!g_str_has_prefix(*text, prefix)) return false;
    *text += strlen(prefix);
    return true;
}

static int parse_argument(const char **text) {
    if (skip(text, "ret")) return MODEL_RESULT;
    if (skip(text, "last-1")) return MODEL_NEXT_TO_LAST;
    if (skip(text, "last")) return MODEL_LAST;
    if (!g_ascii_isdigit(**text)) return MODEL_NOWHERE;
    char *end = NULL;
    guint64 number = g_ascii_strtoull(*text, &end, 10);
    *text = end;
    return number < MAX_ARGUMENTS ? (int)number : MODEL_NOWHERE;
}

static bool skip_identifier(const char **text) {
    size_t length = g_ascii_isdigit(**text) ? 0 : strspn(*text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    *text += length;
    return length > 0;
}

// Fields with dots between them, each with or without its struct's name.
static bool skip_fields(const char **text) {
    do {
        if (!skip_identifier(text) || (skip(text, "::") && !skip_identifier(text))) return false;
    } while (skip(text, "."));
    return true;
}

bool place_parse(const char *text, Arena *arena, ModelPlace *place) {
    *place = (ModelPlace){.is_indirect = skip(&text, "*(")};
    place->is_pointee = skip(&text, "*");
    place->argument = parse_argument(&text);
    place->is_each = skip(&text, "[]");
    if (place->argument == MODEL_NOWHERE || (place->is_each && place->is_pointee)) return false;
    if (place->argument == MODEL_RESULT && (place->is_each || place->is_pointee || place->is_indirect))
        return false;
    if (!skip(&text, ".")) return *text == '\0' && !place->is_indirect;
    const char *fields = text;
    if (!skip_fields(&text)) return false;
    place->field = arena_printf(arena, "%.*s", (int)(text - fields), fields);
    return strcmp(text, place->is_indirect ? ")" : "") == 0;
}
