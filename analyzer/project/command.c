#include "project/command.h"

#include "frontend/tokens.h"

#include <stdbool.h>

static bool is_letter(char c) { return g_ascii_isalnum(c) || (c & 0x80); }

// `o'brien` and `students'/`, as against the quotes in `-I'a b'` and `-DNAME='a b'`.
static bool is_apostrophe(const char *word, const char *at) {
    Word before = {.start = word, .length = (size_t)(at - word)};
    return before.length && is_letter(at[-1]) && (is_letter(at[1]) || at[1] == '/') &&
           !word_is_listed(before, "-D -U -I -L -o -isystem -iquote -idirafter -include -imacros");
}

char **command_split(const char *text, GError **error) {
    g_autoptr(GString) escaped = g_string_new(NULL);
    const char *word = text;
    char quote = '\0';
    for (const char *at = text; *at; at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            g_string_append_c(escaped, *at++);
        else if (quote)
            quote = *at == quote ? '\0' : quote;
        else if (*at == '\'' && is_apostrophe(word, at))
            g_string_append_c(escaped, '\\');
        else if (*at == '\'' || *at == '"')
            quote = *at;
        else if (g_ascii_isspace(*at))
            word = at + 1;
        g_string_append_c(escaped, *at == '\r' ? ' ' : *at);
    }
    char **words = NULL;
    g_shell_parse_argv(escaped->str, NULL, &words, error);
    return words;
}
