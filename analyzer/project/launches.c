#include "project/launches.h"

#include <string.h>

// `operator<< <T>` is C++, so a launch needs both halves within one statement.
GBytes *with_joined_chevrons(GBytes *text) {
    size_t length;
    const char *code = g_bytes_get_data(text, &length);
    char *copy = NULL;
    for (size_t at = 0; at < length;) {
        const char *open = memchr(code + at, '<', length - at);
        if (!open) break;
        at = (size_t)(open - code) + 1;
        if (length - at < 3 || memcmp(open, "<< <", 4) != 0) continue;
        at += 3;
        const char *end = memchr(code + at, ';', length - at);
        const char *close = memmem(code + at, end ? (size_t)(end - code) - at : length - at, ">> >", 4);
        if (!close) continue;
        if (!copy) copy = g_memdup2(code, length);
        copy[at - 2] = '<';
        copy[close - code + 2] = '>';
        copy[at - 1] = copy[close - code + 3] = ' ';
    }
    return copy ? g_bytes_new_take(copy, length) : NULL;
}
