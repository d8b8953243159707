// After `BEGIN_TABLE(name, 1)` with no semicolon, the parser skips to the next one outside all braces, and so
// may drop every function in the rest of the file.
#include "frontend/outer_macros.h"

// Whether the nearest open brace before the token, if any, is a namespace's or that of `extern "C"`.
static bool is_at_file_scope(Cursor at) {
    for (int depth = 0; --at.at >= 0;) {
        depth += word_is(peek(at, 0), "}") - word_is(peek(at, 0), "{");
        if (depth < 0)
            return sees(at, -1, "namespace") || sees(at, -2, "namespace") || sees(at, -2, "extern");
    }
    return true;
}

// The number of tokens in `NAME(...)` at the start of a line, or 0.
static long call_length(Cursor use) {
    if (!peek(use, 0).starts_line || !is_upper_case(peek(use, 0)) || !sees(use, 1, "(")) return 0;
    int depth = 0;
    for (long distance = 1; distance < SEARCHED_WORDS; distance++) {
        depth += word_is(peek(use, distance), "(") - word_is(peek(use, distance), ")");
        if (!depth) return distance + 1;
    }
    return 0;
}

// As a real function's parameters would, whose result's type may be on the line above.
static bool declares_names(Cursor use, long length) {
    for (long distance = 2; distance < length; distance++)
        if (sees_name(use, distance) && (sees_name(use, distance + 1) || sees(use, distance + 1, "* &")))
            return true;
    return false;
}

// Unlike `EXPORT(int)` above a function's name.
static bool stands_alone(Cursor use, long length) {
    Word next = peek(use, length);
    if (next.kind == WORD_END) return true;
    return next.starts_line && !sees(use, length, "{ ; : * &") &&
           (is_upper_case(next) || !sees(use, length + 1, "("));
}

static bool is_defined(const Learner *learner, Word name) {
    size_t length;
    const char *text = clang_getFileContents(learner->tu, learner->error->file, &length);
    CXSourceLocation where =
        clang_getLocationForOffset(learner->tu, learner->error->file, (unsigned)(name.start - text));
    return clang_getCursor(learner->tu, where).kind == CXCursor_MacroExpansion;
}

static bool suggest_macro(Learner *learner, Word word, GuessKind kind) {
    if (is_defined(learner, word)) return false;
    g_autofree char *name = word_text(word);
    return suggest(learner, name, kind) != NULL;
}

bool learn_outer_macros(Learner *learner) {
    Cursor use = cursor_at_error(learner, false);
    long error_at = use.at;
    while (use.at > 0 && !peek(use, 0).starts_line) use.at--;
    if (!call_length(use) || error_at >= use.at + call_length(use) + 1 || !is_at_file_scope(use))
        return false;
    bool has_learned = false;
    long length;
    for (; (length = call_length(use)) && stands_alone(use, length); use.at += length)
        has_learned |= suggest_macro(learner, peek(use, 0), GUESS_ATTRIBUTE_WITH_ARGUMENTS);
    if (length && sees(use, length, "{") && !declares_names(use, length))
        has_learned |= suggest_macro(learner, peek(use, 0), GUESS_HEADING);
    return has_learned;
}
