// Which suffixes and which values of `-x` mean which language.
#include "frontend/language.h"

#include "frontend/tokens.h"

#include <glib.h>
#include <string.h>

static const char *suffix_of(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}

// Case does not count, as on the systems that such files come from.
static bool has_suffix(const char *path, const char *suffixes) {
    g_autofree char *suffix = g_ascii_strdown(suffix_of(path), -1);
    return is_listed(suffix, suffixes);
}

Language language_of_path(const char *path) {
    if (g_str_equal(suffix_of(path), "C") || has_suffix(path, "cpp cc cxx c++ hpp hh hxx h++"))
        return LANGUAGE_CXX;
    if (has_suffix(path, "c h")) return LANGUAGE_C;
    return has_suffix(path, "cu cuh hip") ? LANGUAGE_CUDA : LANGUAGE_NONE;
}

Language language_of_name(const char *name) {
    if (is_listed(name, "c c-header")) return LANGUAGE_C;
    if (is_listed(name, "c++ c++-header")) return LANGUAGE_CXX;
    return is_listed(name, "cu cuda hip") ? LANGUAGE_CUDA : LANGUAGE_NONE;
}

bool path_is_header(const char *path) { return has_suffix(path, "h hpp hh hxx h++ cuh"); }
