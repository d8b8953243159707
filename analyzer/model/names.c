// Expands and matches names. fnmatch is no help here, since its `[A-Z]` depends on the locale.
#include "model/names.h"

#include <string.h>

enum { MAX_NAME_LENGTH = 1024, MAX_ALTERNATIVES = 4096 };

// `operator new[]` is a plain name.
static bool starts_class(const char *text) { return text[0] == '[' && text[1] != ']'; }

static const char *add_name(const char *name, GPtrArray *names) {
    if (!*name) return "it is empty";
    if (names->len >= MAX_ALTERNATIVES) return "it has too many alternatives";
    if (strchr(name, '}')) return "a `}` has no `{`";
    if (strpbrk(name, " ,(") && !strstr(name, "operator"))
        return "it is not one function's name; a list goes in `[...]`";
    const char *last_class = strrchr(name, '[');
    if (last_class && !strchr(last_class, ']')) return "a `[` is not closed";
    g_ptr_array_add(names, g_strdup(name));
    return NULL;
}

const char *name_expand(const char *text, GPtrArray *names) {
    if (strlen(text) > MAX_NAME_LENGTH) return "it is too long";
    const char *open = strchr(text, '{');
    if (!open) return add_name(text, names);
    const char *close = strpbrk(open + 1, "{}");
    if (!close || *close == '{') return "a `{` is not closed; braces do not nest";
    for (const char *choice = open + 1; choice <= close;) {
        size_t length = strcspn(choice, ",}");
        size_t blanks = strspn(choice, " ");
        g_autoptr(GString) name = g_string_new_len(text, open - text);
        g_string_append_len(name, choice + blanks, (gssize)(length - blanks));
        g_string_append(name, close + 1);
        const char *problem = name_expand(name->str, names);
        if (problem) return problem;
        choice += length + 1;
    }
    return NULL;
}

bool name_is_pattern(const char *name) {
    for (; *name; name++)
        if (*name == '*' || starts_class(name)) return true;
    return false;
}

// Steps over one character or class.
static const char *next_element(const char *pattern) {
    return starts_class(pattern) ? strchr(pattern, ']') + 1 : pattern + 1;
}

static bool element_matches(const char *element, char letter) {
    if (!starts_class(element)) return *element == letter;
    for (const char *member = element + 1; *member != ']'; member++) {
        char low = *member;
        if (member[1] == '-' && member[2] != ']') member += 2;
        if (low <= letter && letter <= *member) return true;
    }
    return false;
}

bool pattern_matches(const char *pattern, const char *name) {
    // Only the latest `*` ever needs to take more of the name.
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (element_matches(pattern, *name)) {
            pattern = next_element(pattern);
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

unsigned pattern_length(const char *pattern) {
    unsigned length = 0;
    for (; *pattern; pattern = next_element(pattern)) length += *pattern != '*';
    return length;
}

static bool is_added_suffix(const char *suffix) {
    if (strcmp(suffix, "_ptsz") == 0 || strcmp(suffix, "_ptds") == 0 || strcmp(suffix, "_64") == 0)
        return true;
    return suffix[1] == 'v' && suffix[2] && suffix[2 + strspn(suffix + 2, "0123456789")] == '\0';
}

char *name_undecorated(const char *name) {
    static const char *const prefixes[] = {"__builtin_", "__isoc99_", "__isoc23_"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i])) name += strlen(prefixes[i]);
    if (pattern_matches("__*_chk", name))
        return g_strndup(name + strlen("__"), strlen(name) - strlen("___chk"));
    char *plain = g_strdup(name);
    for (char *suffix = strrchr(plain, '_'); suffix && is_added_suffix(suffix); suffix = strrchr(plain, '_'))
        *suffix = '\0';
    return plain;
}
