// Which suffixes and which values of `-x` mean which language.
#include "frontend/language.h"

#include "frontend/tokens.h"

#include <string.h>

static const char *suffix_of(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}

Language language_of_path(const char *path) {
    const char *suffix = suffix_of(path);
    if (is_listed(suffix, "c h")) return LANGUAGE_C;
    if (is_listed(suffix, "cpp cc cxx c++ C hpp hh hxx")) return LANGUAGE_CXX;
    return is_listed(suffix, "cu cuh hip") ? LANGUAGE_CUDA : LANGUAGE_NONE;
}

Language language_of_name(const char *name) {
    if (is_listed(name, "c c-header")) return LANGUAGE_C;
    if (is_listed(name, "c++ c++-header")) return LANGUAGE_CXX;
    return is_listed(name, "cu cuda hip") ? LANGUAGE_CUDA : LANGUAGE_NONE;
}

bool path_is_header(const char *path) { return is_listed(suffix_of(path), "h hpp hh hxx cuh"); }
