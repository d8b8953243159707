#include "project/launches.h"

#include <stdbool.h>
#include <string.h>

// The length of three `chevron`s at `code`, which may have a space before the last; else 0.
static size_t triple_length(const char *code, const char *end, char chevron) {
    if (end - code < 4 || code[0] != chevron || code[1] != chevron) return 0;
    if (code[2] == chevron) return 3;
    return code[2] == ' ' && code[3] == chevron ? 4 : 0;
}

// `operator<< <T>` is C++.
static bool follows_operator(const char *code, const char *at) {
    size_t length = strlen("operator");
    while (at > code && at[-1] == ' ') at--;
    return (size_t)(at - code) >= length && memcmp(at - length, "operator", length) == 0;
}

// A launch has both halves within one statement.
static const char *find_close(const char *open, const char *end) {
    int depth = 0;
    for (const char *at = open; at < end && *at != ';'; at++) {
        if (!depth && triple_length(at, end, '>')) return at;
        depth += (*at == '(') - (*at == ')');
    }
    return NULL;
}

static void join(char *triple, size_t length) {
    if (length == 3) return;
    triple[2] = triple[3];
    triple[3] = ' ';
}

GBytes *with_joined_chevrons(GBytes *text) {
    size_t length;
    const char *code = g_bytes_get_data(text, &length);
    if (!length) return NULL;
    const char *end = code + length;
    char *copy = NULL;
    for (const char *open = code; (open = memchr(open, '<', (size_t)(end - open))); open++) {
        size_t opening = triple_length(open, end, '<');
        const char *close = opening && !follows_operator(code, open) ? find_close(open, end) : NULL;
        size_t closing = close ? triple_length(close, end, '>') : 0;
        if (!close || (opening == 3 && closing == 3)) continue;
        if (!copy) copy = g_memdup2(code, length);
        join(copy + (open - code), opening);
        join(copy + (close - code), closing);
    }
    return copy ? g_bytes_new_take(copy, length) : NULL;
}
