// Writes a release as the project would: with its own function, its cast and its check macro, all learnt from
// the nearest call of the same kind.
#include "fix/builds.h"

#include <string.h>

// The distance is in tokens. Without it, a generated file would be searched whole for each of its findings.
enum { MAX_WORDINGS = 6, MAX_DISTANCE = 20000 };

// What vanishes from a release build must never hold a release.
#define NOT_CHECKS "if while switch return sizeof"
#define DEBUG_ONLY "assert ASSERT Assert DCHECK DEBUG"

typedef bool CallTest(const Code *code, size_t callee, const char *name);

static const char *text_between(Arena *arena, const Code *code, size_t first, size_t last) {
    size_t start = token_start(code, first);
    return arena_printf(arena, "%.*s", (int)(token_end(code, last) - start), code->text + start);
}

// The nearest call to `anchor` that passes the test, or NO_TOKEN.
static size_t nearest_call(const Code *code, size_t anchor, CallTest *test, const char *name) {
    for (size_t distance = 0; anchor != NO_TOKEN && distance < MIN(code->token_count, MAX_DISTANCE);
         distance++) {
        size_t both[] = {anchor - distance, anchor + distance};
        for (size_t i = 0; i < G_N_ELEMENTS(both); i++)
            if (both[i] < code->token_count && word_is(code->tokens[both[i] + 1].word, "(") &&
                code->tokens[both[i]].block != NO_TOKEN && test(code, both[i], name))
                return both[i];
    }
    return NO_TOKEN;
}

// The name in the statement `NAME(call(...));`, or NO_TOKEN.
static size_t check_around(const Code *code, size_t callee) {
    size_t close = code->tokens[callee + 1].partner, name = callee - 2;
    if (callee < 3 || close == NO_TOKEN || !token_among(code, callee - 1, "(") ||
        !token_among(code, close + 1, ")") || !token_among(code, close + 2, ";") ||
        !token_among(code, name - 1, "; { } ) : else"))
        return NO_TOKEN;
    g_autofree char *text = word_text(code->tokens[name].word);
    bool is_check = code->tokens[name].word.kind == WORD_NAME && !is_listed(text, NOT_CHECKS) &&
                    !has_listed_part(text, DEBUG_ONLY);
    return is_check ? name : NO_TOKEN;
}

static bool is_call_of(const Code *code, size_t callee, const char *name) {
    return word_is(code->tokens[callee].word, name);
}

static bool is_cast_call_of(const Code *code, size_t callee, const char *name) {
    size_t close = token_among(code, callee + 2, "(") ? code->tokens[callee + 2].partner : NO_TOKEN;
    return is_call_of(code, callee, name) && close != NO_TOKEN && token_among(code, close - 1, "*");
}

// A library's functions start alike, up to the first capital, and share a status type.
static bool is_checked_sibling(const Code *code, size_t callee, const char *name) {
    Word word = code->tokens[callee].word;
    size_t prefix = strspn(name, "abcdefghijklmnopqrstuvwxyz");
    return prefix && word.length > prefix && memcmp(word.start, name, prefix) == 0 &&
           g_ascii_isupper(word.start[prefix]) && check_around(code, callee) != NO_TOKEN;
}

static const char *check_macro_in(Arena *arena, const Code *code, size_t anchor, const char *api,
                                  bool *is_settled) {
    size_t call = nearest_call(code, anchor, is_call_of, api);
    *is_settled = call != NO_TOKEN;
    if (call == NO_TOKEN) call = nearest_call(code, anchor, is_checked_sibling, api);
    size_t name = call == NO_TOKEN ? NO_TOKEN : check_around(code, call);
    return name == NO_TOKEN ? NULL : text_between(arena, code, name, name);
}

// From this file if it shows how the call is made, and else from the file that acquires the buffer.
static const char *check_macro(const Workshop *workshop, const Remedy *remedy, const Code *code,
                               size_t anchor) {
    bool is_settled;
    const char *macro = check_macro_in(workshop->arena, code, anchor, remedy->api_release, &is_settled);
    if (macro || is_settled || !remedy->acquired) return macro;
    Location where = step_location(remedy->acquired);
    const Code *other = code_files_get(workshop->files, where.path);
    return other ? check_macro_in(workshop->arena, other, code_token_at(other, where), remedy->api_release,
                                  &is_settled)
                 : NULL;
}

// Only one build is compiled, so a macro that expands otherwise in another is not trusted with the release.
static bool is_steady(const Workshop *workshop, const Remedy *remedy, const Code *code, const char *macro) {
    return !macro_varies(workshop, code, (Word){WORD_NAME, false, macro, strlen(macro)}, remedy->builds);
}

static const char **add_own(const Workshop *workshop, const Remedy *remedy, const Code *code, size_t anchor,
                            const char **next) {
    Arena *arena = workshop->arena;
    const char *own = remedy->own_release;
    size_t call = nearest_call(code, anchor, is_call_of, own);
    size_t check = call == NO_TOKEN ? NO_TOKEN : check_around(code, call);
    const char *plain =
        arena_printf(arena, "%s(%s%s)", own, remedy->needs_address ? "&" : "", remedy->buffer);
    const char *macro = check == NO_TOKEN ? NULL : text_between(arena, code, check, check);
    if (macro && is_steady(workshop, remedy, code, macro))
        *next++ = arena_printf(arena, "%s(%s)", macro, plain);
    *next++ = plain;
    // A cast would hide a wrong guess about a struct, but any buffer of the family suits its release.
    size_t cast = remedy->api_release ? nearest_call(code, anchor, is_cast_call_of, own) : NO_TOKEN;
    if (cast != NO_TOKEN)
        *next++ =
            arena_printf(arena, "%s(%s%s)", own,
                         text_between(arena, code, cast + 2, code->tokens[cast + 2].partner), remedy->buffer);
    return next;
}

const char *const *remedy_wordings(const Workshop *workshop, const Remedy *remedy) {
    Arena *arena = workshop->arena;
    const char **wordings = ARENA_ARRAY(arena, const char *, MAX_WORDINGS), **next = wordings;
    const Code *code = code_files_get(workshop->files, remedy->spots->path);
    if (!code) return wordings;
    size_t anchor = code_token_at(code, *remedy->spots);
    if (remedy->own_release && g_strcmp0(remedy->own_release, remedy->api_release) != 0)
        next = add_own(workshop, remedy, code, anchor, next);
    if (!remedy->api_release) return wordings;
    const char *call = arena_printf(arena, "%s(%s)", remedy->api_release, remedy->buffer);
    const char *macro = check_macro(workshop, remedy, code, anchor);
    if (macro && is_steady(workshop, remedy, code, macro))
        *next++ = arena_printf(arena, "%s(%s)", macro, call);
    *next = call;
    return wordings;
}
