#include "project/encodings.h"

#include <stdbool.h>
#include <string.h>

enum { SNIFFED_BYTES = 8192 };

// With no byte-order mark, ASCII in UTF-16 has a zero in every other byte.
static bool is_wide(const char *text, size_t length) {
    if (length < 4) return false;
    return memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0 ||
           memcmp(text, "\0\0\xfe\xff", 4) == 0 || (text[0] && !text[1] && text[2] && !text[3]) ||
           (!text[0] && text[1] && !text[2] && text[3]);
}

const char *encoding_fault(const char *text, size_t length) {
    if (is_wide(text, length)) return "it is UTF-16 or UTF-32; save it as UTF-8";
    return memchr(text, '\0', MIN(length, SNIFFED_BYTES)) ? "it has zero bytes, as a binary file does" : NULL;
}

static bool is_half_width_kana(guint8 byte) { return byte >= 0xa1 && byte <= 0xdf; }

// Returns false if the bytes do not pair up, as those of Latin-1 hardly ever do.
static bool mend_pairs(guint8 *text, size_t length, bool is_shift_jis) {
    for (size_t i = 0; i < length; i++) {
        if (text[i] <= 0x80 || (is_shift_jis && is_half_width_kana(text[i]))) continue;
        i++;
        if (i == length || text[i] < 0x40) return false;
        if (text[i] == '\\') text[i] = '_';
    }
    return true;
}

GBytes *without_false_backslashes(GBytes *text) {
    size_t length;
    const char *bytes = g_bytes_get_data(text, &length);
    if (!length || g_utf8_validate_len(bytes, length, NULL)) return NULL;
    for (int is_shift_jis = 0; is_shift_jis <= 1; is_shift_jis++) {
        g_autofree guint8 *copy = g_memdup2(bytes, length);
        if (!mend_pairs(copy, length, is_shift_jis)) continue;
        return memcmp(copy, bytes, length) ? g_bytes_new_take(g_steal_pointer(&copy), length) : NULL;
    }
    return NULL;
}
