// Reads each error with the tokens around it, to tell whether an unknown name is a type, a constant, a
// function or a macro for an attribute. A wrong guess shows as new errors, which refine it or get the parse
// thrown out.
#include "frontend/guesses.h"

#include "frontend/cxx_guesses.h"
#include "frontend/gpu_names.h"
#include "frontend/homes.h"
#include "frontend/learner.h"
#include "frontend/outer_macros.h"

#include <string.h>

static const char declaration_starters[] =
    "void int char short long float double bool unsigned signed struct union enum "
    "static extern inline typedef template class __global__ __device__ __host__";

Guesses guesses_new(bool is_cxx) {
    return (Guesses){.arena = arena_new(),
                     .list = g_ptr_array_new(),
                     .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                     .is_cxx = is_cxx};
}

void guesses_clear(Guesses *guesses) {
    g_ptr_array_unref(guesses->list);
    g_hash_table_unref(guesses->by_name);
    if (guesses->member_names) g_tree_unref(guesses->member_names);
    arena_free(guesses->arena);
}

// ---- What one use of a name shows

static bool is_used_as_attribute(Cursor use) {
    return sees(use, 1, declaration_starters) ||
           (is_upper_case(peek(use, 0)) && sees_name(use, 1) && !sees(use, 1, "const") &&
            (sees_name(use, 2) || sees(use, 2, "* &")));
}

static bool is_used_as_type(Cursor use) {
    long after = past_stars(use);
    if (sees_name(use, 1) || sees(use, -1, "new const typedef")) return true;
    if (after > 1 && sees(use, after, ") , >")) return true;
    if (after > 1 && sees_name(use, after))
        return sees(use, after + 1, "=") || (sees(use, -1, "; { } static") && sees(use, after + 1, "; , ["));
    if (sees(use, -1, "<")) return sees(use, 1, ">");
    bool is_bracketed =
        sees(use, -1, "(") && sees(use, 1, ")") && (!sees_name(use, -2) || sees(use, -2, "return"));
    return is_bracketed && (sees_name(use, 2) || sees(use, 2, "(") || peek(use, 2).kind == WORD_NUMBER);
}

// Judged by the nearest words before it that look like its declaration.
static bool is_pointer_variable(Cursor use) {
    Word name = peek(use, 0);
    for (Cursor at = use; at.at > MAX(use.at - SEARCHED_WORDS, 0); at.at--) {
        if (!words_equal(peek(at, 0), name) || !sees(at, 1, "= ; , )")) continue;
        if (sees(at, -1, "*") && (sees_name(at, -2) || sees(at, -2, "* ,"))) return true;
        if (sees_name(at, -1) && !sees(at, -1, "return else")) return sees(at, -2, "*");
    }
    return false;
}

static GuessKind function_kind(Cursor use) {

    // In `*out = f()`, the variable is a pointer and the result may not be.
    bool is_stored =
        sees(use, -1, "=") && sees_name(use, -2) && !(sees(use, -3, "*") && sees(use, -4, "; { } )"));
    return is_stored && is_pointer_variable((Cursor){use.words, use.at - 2}) ? GUESS_POINTER_FUNCTION
                                                                             : GUESS_FUNCTION;
}

static GuessKind kind_of_use(Cursor use) {
    if (is_used_as_attribute(use)) return GUESS_ATTRIBUTE;
    if (is_used_as_type(use)) return GUESS_INTEGER_TYPE;
    // `NAME(x)(...)` is a macro that builds a name, and nothing can stand in for that.
    if (sees(use, 1, "("))
        return sees(use, 3, ")") && sees(use, 4, "(") ? GUESS_VARIABLE : function_kind(use);
    bool is_address = sees(use, -1, "&") && !sees_name(use, -2) && !is_upper_case(peek(use, 0));
    if (is_address || sees(use, 1, "= += -= *= /= |= &= ++ -- -> . [ ::") || sees(use, -1, "++ --"))
        return GUESS_VARIABLE;
    return sees(use, -1, "( , = return") && sees(use, 1, ") , ;") ? GUESS_PASSED_CONSTANT : GUESS_CONSTANT;
}

// A name that was pasted together is spelled nowhere. In `MAKE_NAME(x)(...)` it is a function's.
static GuessKind kind_of_pasted_use(Cursor macro) {
    if (!sees(macro, 1, "(")) return kind_of_use(macro);
    return sees(macro, 3, ")") && !sees(macro, 4, "(") ? GUESS_CONSTANT : function_kind(macro);
}

// ---- Keeping guesses

static void suggest_word(Learner *learner, Word word, GuessKind kind) {
    g_autofree char *name = word_text(word);
    if (word.kind == WORD_NAME) suggest(learner, name, kind);
}

// `use` is at the member's name, or at the operator before it.
static void suggest_member(Learner *learner, Guess *owner, Cursor use) {
    use.at += sees(use, 0, "-> .");
    if (!owner || !sees_name(use, 0) || !sees(use, -1, "-> .")) return;
    MemberKind kind = sees(use, 1, "(") ? MEMBER_FUNCTION : sees(use, 1, "[") ? MEMBER_ARRAY : MEMBER_VALUE;
    if (learner->guesses->is_cxx && (kind == MEMBER_FUNCTION || sees(use, 1, ". ->")) && !owner->is_tag)
        suggest(learner, owner->name, GUESS_CLASS);
    GuessedMember **link = &owner->members;
    while (*link && !word_is(peek(use, 0), (*link)->name)) link = &(*link)->next;
    learner->has_news |= !*link || kind > (*link)->kind;
    if (!*link) {
        *link = ARENA_NEW(learner->guesses->arena, GuessedMember);
        (*link)->name =
            arena_printf(learner->guesses->arena, "%.*s", (int)peek(use, 0).length, peek(use, 0).start);
    }
    (*link)->kind = MAX((*link)->kind, kind);
}

// The name in a type as Clang prints it: `const struct name *`. NULL for one that is qualified or a
// template's.
static char *type_name(const char *message, int index) {
    g_autofree char *type = quoted_part(message, index);
    if (!type || strpbrk(type, ":<(")) return NULL;
    Lexer lexer = lexer_start(type, strlen(type));
    Word word = lexer_next(&lexer);
    while (word_is_listed(word, "const volatile struct enum")) word = lexer_next(&lexer);
    return word.kind == WORD_NAME && !word_is_listed(word, declaration_starters) ? word_text(word) : NULL;
}

// After `Type *name`, each `name->member` in the same function shows a member, a parse earlier than its
// error.
static void foresee_members(Learner *learner, const char *type, Cursor use) {
    long distance = past_stars(use);
    Word variable = peek(use, distance);
    bool is_pointer = distance > 1 && sees(use, distance - 1, "*");
    if (variable.kind != WORD_NAME || distance > 2) return;
    int depth = sees(use, distance + 1, ", )") ? 0 : 1;
    for (Cursor at = {use.words, use.at + distance}; at.at < use.at + SEARCHED_WORDS; at.at++) {
        depth += word_is(peek(at, 0), "{") - word_is(peek(at, 0), "}");
        if (depth == 0 && sees(at, 0, "} ;")) return;
        if (words_equal(peek(at, 0), variable) && word_is(peek(at, 1), is_pointer ? "->" : ".") &&
            !sees(at, -1, "-> ."))
            suggest_member(learner, suggest(learner, type, GUESS_STRUCT), (Cursor){at.words, at.at + 1});
    }
}

// ---- One function for each kind of error

static void learn_undeclared(Learner *learner, const char *message) {
    g_autofree char *name = quoted_part(message, 0);
    if (!name || strpbrk(name, " :<")) return;
    // After `using namespace std`.
    if (learner->guesses->is_cxx && is_listed(name, "swap numeric_limits pair make_pair")) {
        suggest(learner, header_of_name("std", name), GUESS_HEADER);
        return;
    }
    Cursor use = cursor_at_error(learner, true);
    // A constant with no value is no label, so a stand-in would cost a parse and mend nothing.
    if (sees(use, -1, "case") && !sees(use, 1, "::")) return;
    bool is_spelled = word_is(peek(use, 0), name);
    if (is_spelled && learner->guesses->is_cxx && learn_cxx_use(learner, use)) return;
    // At the end of a macro's body, the words that follow are those after its use.
    if (!is_spelled || (peek(use, 1).starts_line && sees(use, -2, "define")))
        use = cursor_at_error(learner, false);
    GuessKind kind = is_spelled ? kind_of_use(use) : kind_of_pasted_use(use);
    if (g_str_has_prefix(message, "unknown type")) kind = MAX(kind, GUESS_INTEGER_TYPE);
    suggest(learner, name, kind);
    if (kind == GUESS_INTEGER_TYPE && is_spelled) foresee_members(learner, name, use);
}

// A type that was taken for an integer has members.
static void learn_aggregate(Learner *learner, const char *message) {
    g_autofree char *name = type_name(message, 0);
    if (!known_guess(learner, name) || known_guess(learner, name)->kind < GUESS_INTEGER_TYPE) return;
    Guess *guess = suggest(learner, name, strstr(message, "is not a pointer") ? GUESS_HANDLE : GUESS_STRUCT);
    suggest_member(learner, guess, cursor_at_error(learner, true));
}

static void learn_member(Learner *learner, const char *message) {
    if (learner->guesses->is_cxx && learn_scoped_member(learner, message)) return;
    g_autofree char *name = type_name(message, 1);
    if (name && g_str_has_suffix(name, OBJECT_SUFFIX)) name[strlen(name) - strlen(OBJECT_SUFFIX)] = '\0';
    if (name && is_listed(name, "OrtApi hipDeviceProp_t")) suggest(learner, name, GUESS_MORE_MEMBERS);
    suggest_member(learner, known_guess(learner, name), cursor_at_error(learner, true));
}

static void learn_thrust_header(Learner *learner, const char *message) {
    g_autofree char *name = quoted_part(message, 0);
    g_autofree char *own_header = g_strdup_printf("thrust/%s.h", name ? name : "");
    const char *header = name ? header_of_name("thrust", name) : NULL;
    suggest(learner, header ? header : own_header, GUESS_HEADER);
}

static void learn_standard_header(Learner *learner, const char *message) {
    g_autofree char *name = quoted_part(message, 0);
    const char *header = name ? header_of_name("std", name) : NULL;
    if (header) suggest(learner, header, GUESS_HEADER);
}

static void learn_attribute(Learner *learner, const char *message) {
    Cursor at = cursor_at_error(learner, true);
    if (strstr(message, "function body") && is_upper_case(peek(at, 0))) {
        suggest_word(learner, peek(at, 0),
                     sees(at, 1, "(") ? GUESS_ATTRIBUTE_WITH_ARGUMENTS : GUESS_ATTRIBUTE);
    } else if (is_upper_case(peek(at, 0)) && peek(at, -1).kind == WORD_LITERAL) {
        suggest_word(learner, peek(at, 0), GUESS_STRING);
    } else {
        // `void EXPORT f()` reads as a variable, and the error is on it or just after.
        at.at -= !is_upper_case(peek(at, 0));
        if (is_upper_case(peek(at, 0)) && sees_name(at, 1) && !peek(at, 1).starts_line &&
            (sees_name(at, -1) || sees(at, -1, "*")))
            suggest_word(learner, peek(at, 0), GUESS_ATTRIBUTE);
    }
}

// A struct that is only declared has members that are used.
static void learn_incomplete(Learner *learner, const char *message) {
    g_autofree char *type = quoted_part(message, 0);
    g_autofree char *name = type_name(message, type && strstr(message, "(aka '") ? 1 : 0);
    if (!name) {
        learn_attribute(learner, message);
        return;
    }
    bool is_new = !known_guess(learner, name);
    Guess *guess = suggest(learner, name, type && strstr(type, "enum ") ? GUESS_ENUM : GUESS_STRUCT);
    if (guess && is_new) guess->is_tag = true;
    suggest_member(learner, guess, cursor_at_error(learner, true));
}

// The file writes `struct name` as well as `name`.
static void learn_tagged(Learner *learner, const char *message) {
    (void)message;
    Cursor at = cursor_at_error(learner, true);
    suggest_word(learner, peek(at, 0), sees(at, -1, "enum") ? GUESS_ENUM : GUESS_STRUCT);
}

// `(Type){.member = 1}`, where the error is at the brace, the dot or the member.
static void learn_designator(Learner *learner, const char *message) {
    g_autofree char *name = type_name(message, g_str_has_prefix(message, "field") ? 1 : 0);
    if (!known_guess(learner, name)) return;
    Guess *guess = suggest(learner, name, GUESS_STRUCT);
    Cursor at = cursor_at_error(learner, true);
    for (; peek(at, 0).kind != WORD_END && !sees(at, 0, "} ;"); at.at++)
        if (sees(at, -1, ".") && sees(at, 1, "=")) suggest_member(learner, guess, at);
}

// In C a call needs no declaration, so the first error about a function may show it only as a value.
static void learn_called(Learner *learner, const char *message) {
    (void)message;
    Cursor at = cursor_at_error(learner, true);
    g_autofree char *name = word_text(peek(at, sees(at, 0, "(") ? -1 : 0));
    if (known_guess(learner, name)) suggest(learner, name, GUESS_FUNCTION);
}

static void learn_enum(Learner *learner, const char *message) {
    (void)message;
    suggest_word(learner, peek(cursor_at_error(learner, true), 0), GUESS_ENUM);
}

static void learn_declared(Learner *learner, const char *message) {
    g_autofree char *quoted = quoted_part(message, 0);
    g_autofree char *spelled = word_text(peek(cursor_at_error(learner, true), 0));
    const char *name = known_guess(learner, spelled) ? spelled : quoted;
    if (known_guess(learner, name)) suggest(learner, name, GUESS_DECLARED);
}

// The runtime's C++ overloads are in a header that older versions of the libraries' headers included.
static void learn_overload(Learner *learner, const char *message) {
    g_autofree char *name = quoted_part(message, 0);
    if (name && g_str_has_prefix(name, "cuda") && gpu_api_of_name(name) &&
        strstr(learner->error->notes, "void **"))
        suggest(learner, "cuda_runtime.h", GUESS_HEADER);
}

// A function's result was taken for an integer, and goes to a pointer.
static void learn_results(Learner *learner, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *end = strstr(*line, RESULT_SUFFIX "'"), *start = end;
        if (!end || !has_listed_part(*line, "*' nullptr")) continue;
        while (start > *line && start[-1] != '\'') start--;
        g_autofree char *name = g_strndup(start, (size_t)(end - start));
        if (known_guess(learner, name)) suggest(learner, name, GUESS_POINTER_FUNCTION);
    }
}

static void learn_from_error(Learner *learner) {
    static const struct {
        const char *phrase;
        void (*learn)(Learner *learner, const char *message);
    } lessons[] = {
        {"unknown type name", learn_undeclared},
        {"use of undeclared identifier", learn_undeclared},
        {"called object type", learn_called},
        {"member reference", learn_aggregate},
        {"in namespace 'thrust'", learn_thrust_header},
        {"unknown template name 'unary_function'", learn_thrust_header},
        {"unknown template name 'binary_function'", learn_thrust_header},
        {"in namespace 'std'", learn_standard_header},
        {"no member named", learn_member},
        {"no type named", learn_missing_type},
        {"no template named", learn_missing_type},
        {"unknown template name", learn_missing_type},
        {"explicit specialization of undeclared template", learn_missing_type},
        {"expected class name", learn_missing_type},
        {"expected namespace name", learn_namespace},
        {"is not a class, namespace, or enumeration", learn_missing_type},
        {"no matching function for call", learn_overload},
        {"incomplete", learn_incomplete},
        {"forward references to 'enum'", learn_enum},
        {"cannot be referenced with", learn_tagged},
        {"refers to a typedef", learn_tagged},
        {"field designator", learn_designator},
        {"with a designated initializer", learn_designator},
        {"redefinition", learn_declared},
        {"conflicting types", learn_declared},
        {"different language linkage", learn_declared},
        {"follows non-static", learn_declared},
        {"expected ", learn_attribute},
    };
    const char *message = learner->error->message;
    if (learn_outer_macros(learner)) return;
    learn_results(learner, message);
    learn_results(learner, learner->error->notes);
    if (learner->guesses->is_cxx) learn_misfit(learner, message);
    for (size_t i = 0; i < G_N_ELEMENTS(lessons); i++) {
        if (!strstr(message, lessons[i].phrase)) continue;
        lessons[i].learn(learner, message);
        return;
    }
}

bool guesses_learn(Guesses *guesses, CXTranslationUnit tu, const GArray *errors) {
    g_autoptr(GHashTable) files = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    Learner learner = {.guesses = guesses, .tu = tu, .files = files};
    for (guint i = 0; i < errors->len; i++) {
        learner.error = &g_array_index(errors, ParseError, i);
        learn_from_error(&learner);
    }
    if (guesses->is_cxx) finish_cxx_guesses(&learner);
    return learner.has_news;
}
