// Works out from their uses the namespaces, classes and templates of a missing header. One member or base of
// unknown type makes Clang drop a class, all classes derived from it, and every instance of them.
#include "frontend/cxx_guesses.h"

#include "frontend/gpu_names.h"
#include "frontend/toolchain.h"

enum { MAX_TEMPLATE_ARGUMENTS = 12, MAX_MEMBER_NAMES = 8000 };

// `a::b::c<int>`, by the places of its first name, its last name and the token after it.
typedef struct {
    Cursor first, last, after;
    char template_kinds[MAX_TEMPLATE_ARGUMENTS + 1];
    bool is_template;
} Path;

static Cursor moved(Cursor cursor, long distance) { return (Cursor){cursor.words, cursor.at + distance}; }

// `WIDTH` or `kWidth`.
static bool looks_constant(Word word) {
    return is_upper_case(word) || (word.length > 1 && word.start[0] == 'k' && g_ascii_isupper(word.start[1]));
}

static char kind_of_template_argument(Cursor start) {
    while (sees(start, 1, "::")) start.at += 2;
    Word word = peek(start, 0);
    bool is_number = word.kind != WORD_NAME || looks_constant(word) || sees(start, 0, "true false sizeof");
    return is_number && !sees(start, 0, ":: >") ? 'n' : 't';
}

// Leaves the path as it is if the `<` is a comparison.
static void read_template_arguments(Path *path) {
    char kinds[MAX_TEMPLATE_ARGUMENTS + 1] = {kind_of_template_argument(moved(path->after, 1))};
    int angles = 0, brackets = 0, count = 1;
    for (Cursor at = path->after; at.at < path->after.at + SEARCHED_WORDS; at.at++) {
        brackets += sees(at, 0, "( [") - sees(at, 0, ") ]");
        if (brackets < 0 || peek(at, 0).kind == WORD_END || sees(at, 0, "; { } || ? =")) return;
        if (brackets > 0) continue;
        if (sees(at, 0, "&&") && !sees(at, 1, "> ,")) return;
        angles += sees(at, 0, "<") - sees(at, 0, ">");
        if (angles == 1 && sees(at, 0, ",") && count < MAX_TEMPLATE_ARGUMENTS)
            kinds[count++] = kind_of_template_argument(moved(at, 1));
        if (angles > 0) continue;
        memcpy(path->template_kinds, kinds, sizeof kinds);
        path->is_template = true;
        path->after = moved(at, 1);
        return;
    }
}

static Path path_around(Cursor name) {
    Path path = {.first = name, .last = name};
    while (sees(path.first, -1, "::") && sees_name(path.first, -2) &&
           !sees(path.first, -2, "return const new using typename public case else"))
        path.first.at -= 2;
    while (sees(path.last, 1, "::") && sees_name(path.last, 2) && !sees(path.last, 2, "operator template"))
        path.last.at += 2;
    path.after = moved(path.last, 1);
    if (sees(path.after, 0, "<")) read_template_arguments(&path);
    return path;
}

static bool follows(const Path *path, const char *words) {
    return sees(path->first, sees(path->first, -1, "::") ? -2 : -1, words);
}

static bool is_base(const Path *path) {
    if (!sees(path->after, 0, "{ ,")) return false;
    if (follows(path, "public protected private virtual")) return true;
    return follows(path, ":") && (sees(path->first, -3, "class struct") || sees(path->first, -2, "final"));
}

static bool is_type(const Path *path) {
    Cursor end = moved(path->after, -1);
    if (follows(path, "new const typedef typename") || sees_name(end, 1) || sees(end, 1, "{")) return true;
    if (follows(path, "=") && sees(path->first, -3, "using")) return true;
    if (path->is_template) return !sees(end, 1, "(");
    if (looks_constant(peek(path->last, 0))) return false;
    long declarator = past_stars(end) + sees(end, 1, "&&");
    if (declarator == 1)
        return (follows(path, "<") && sees(end, 1, "> ,")) || (follows(path, ",") && sees(end, 1, ">"));
    if (sees(end, declarator, ") , >")) return true;
    return sees_name(end, declarator) && follows(path, "; { } ( , : static inline virtual extern mutable") &&
           sees(end, declarator + 1, "= ; , ) ( [ : :: {");
}

static GuessKind kind_of_path(const Path *path) {
    if (follows(path, "namespace") || (follows(path, "=") && sees(path->first, -3, "namespace")))
        return GUESS_NAMESPACE;
    if (is_base(path)) return GUESS_BASE;
    if (is_type(path)) return GUESS_CLASS;
    if (sees(path->after, 0, "(")) return GUESS_OBJECT_FUNCTION;
    return looks_constant(peek(path->last, 0)) ? GUESS_CONSTANT : GUESS_VARIABLE;
}

static Guess *suggest_inside(Learner *learner, Guess *scope, const char *name, GuessKind kind) {
    if (scope && strcmp(guess_short_name(scope), name) == 0) return NULL; // a constructor
    g_autofree char *full_name = scope ? g_strconcat(scope->name, "::", name, NULL) : g_strdup(name);
    const Guess *earlier = known_guess(learner, full_name);
    if (earlier && earlier->target) return earlier->target;
    // What is both called and a scope is a class.
    bool is_class = earlier && MIN(earlier->kind, kind) == GUESS_OBJECT_FUNCTION &&
                    MAX(earlier->kind, kind) == GUESS_SCOPE;
    Guess *guess = suggest(learner, full_name, is_class ? GUESS_CLASS : kind);
    if (!guess || !scope || guess->scope) return guess;
    guess->scope = scope;
    guess->next_inner = scope->first_inner;
    scope->first_inner = guess;
    return guess;
}

// The path from `name` on is declared in `scope`, which is NULL for the global one. Returns its guess, or
// NULL.
static Guess *suggest_path(Learner *learner, Guess *scope, Cursor name, GuessKind least) {
    Path path = path_around(name);
    // What `using a::b` declares shows only in the uses of `b`, and those have errors of their own.
    if (follows(&path, "using")) return NULL;
    for (; name.at <= path.last.at; name.at += 2) {
        g_autofree char *text = word_text(peek(name, 0));
        scope = suggest_inside(learner, scope, text,
                               name.at < path.last.at ? GUESS_SCOPE : MAX(least, kind_of_path(&path)));
        if (!scope) return NULL;
    }
    if (!scope || !path.is_template || scope->template_kinds) return scope;
    scope->template_kinds = arena_strdup(learner->guesses->arena, path.template_kinds);
    learner->has_news = true;
    return scope;
}

static long past_brackets(Cursor open) {
    long distance = 0;
    for (int depth = 0; distance < SEARCHED_WORDS && peek(open, distance).kind != WORD_END;) {
        depth += sees(open, distance, "( {") - sees(open, distance, ") }");
        distance++;
        if (depth == 0) break;
    }
    return distance;
}

bool learn_cxx_use(Learner *learner, Cursor use) {
    Path path = path_around(use);
    if (sees(use, 0, "std thrust")) return false;
    if (sees(use, -1, "; { }") && sees(use, 1, "{") && sees(use, past_brackets(moved(use, 1)) - 1, "; }") &&
        sees(use, past_brackets(moved(use, 1)) + 1, ";")) {
        g_autofree char *name = word_text(peek(use, 0));
        return suggest(learner, name, GUESS_SCOPE_GUARD) != NULL;
    }
    bool gives_object = sees(use, 1, "(") && sees(use, 1 + past_brackets(moved(use, 1)), "<< . ->");
    bool is_built =
        (follows(&path, "new") && sees(use, 1, "(")) || (sees(use, 1, "{") && follows(&path, "( , = return"));
    if (path.last.at == use.at && !path.is_template && !is_base(&path) && !gives_object && !is_built)
        return false;
    suggest_path(learner, NULL, use, GUESS_PASSED_CONSTANT);
    return true;
}

// The namespace that the project itself opens, or one that was guessed.
static Guess *namespace_named(Learner *learner, const char *name) {
    if (strchr(name, '(') || has_listed_prefix(name, "std:: thrust::") || is_listed(name, "std thrust"))
        return NULL;
    g_auto(GStrv) parts = g_strsplit(name, "::", -1);
    Guess *scope = NULL;
    for (char **part = parts; *part && (scope || part == parts); part++)
        scope = suggest_inside(learner, scope, *part, GUESS_SCOPE);
    return scope;
}

// The scope that a message such as "no type named 'a' in namespace 'b'" speaks of.
static Guess *scope_in_message(Learner *learner, const char *message) {
    g_autofree char *name = quoted_part(message, 1);
    if (!name) return NULL;
    if (strstr(message, "in namespace '")) return namespace_named(learner, name);
    name[strcspn(name, "<")] = '\0';
    Guess *guess = known_guess(learner, name);
    return guess && guess->kind >= GUESS_CLASS && guess->kind <= GUESS_BASE ? guess : NULL;
}

bool learn_scoped_member(Learner *learner, const char *message) {
    Guess *scope = scope_in_message(learner, message);
    if (!scope) return false;
    Cursor use = cursor_at_error(learner, true);
    g_autofree char *name = quoted_part(message, 0);
    if (sees(use, -1, "::") && word_is(peek(use, 0), name))
        suggest_path(learner, scope, use, GUESS_PASSED_CONSTANT);
    else
        suggest_inside(learner, scope, name, GUESS_VARIABLE);
    return true;
}

void learn_missing_type(Learner *learner, const char *message) {
    Cursor use = cursor_at_error(learner, true);
    if (!sees_name(use, 0)) return;
    if (!sees(use, -1, "::")) {
        g_autofree char *name = word_text(peek(use, 0));
        bool is_declared = strstr(message, "is not a class") && !known_guess(learner, name);
        if (!is_declared)
            suggest_path(learner, NULL, use, strstr(message, "no type") ? GUESS_CLASS : GUESS_CONSTANT);
        return;
    }
    Guess *scope = scope_in_message(learner, message);
    if (!scope && sees_name(use, -2)) {
        // The message does not name it.
        Cursor first = path_around(use).first;
        g_autofree char *outermost = word_text(peek(first, 0));
        if (known_guess(learner, outermost)) suggest_path(learner, NULL, first, GUESS_CONSTANT);
    } else if (scope) {
        suggest_path(learner, scope, use, strstr(message, "no type") ? GUESS_CLASS : GUESS_CONSTANT);
    }
}

void learn_namespace(Learner *learner, const char *message) {
    (void)message;
    Cursor use = cursor_at_error(learner, true);
    if (!sees_name(use, 0) || path_around(use).first.at != use.at) return;
    Guess *target = suggest_path(learner, NULL, use, GUESS_NAMESPACE);
    if (!target || !sees(use, -1, "=")) return;
    // The alias failed too, but needs no stand-in of its own.
    g_autofree char *name = word_text(peek(use, -2));
    Guess *alias = strcmp(name, target->name) != 0 ? suggest(learner, name, GUESS_DECLARED) : NULL;
    if (alias) alias->target = target;
}

static void make_object(Learner *learner, const char *type) {
    const char *name = g_str_has_prefix(type, "const ") ? type + strlen("const ") : type;
    bool is_result = g_str_has_suffix(name, RESULT_SUFFIX);
    g_autofree char *own_name = g_strndup(name, strlen(name) - (is_result ? strlen(RESULT_SUFFIX) : 0));
    const Guess *guess = known_guess(learner, own_name);
    if (!guess || guess->is_tag || gpu_api_of_name(own_name)) return;
    if (is_result)
        suggest(learner, own_name, GUESS_OBJECT_FUNCTION);
    else if (guess->kind == GUESS_INTEGER_TYPE || guess->kind == GUESS_STRUCT)
        suggest(learner, own_name, GUESS_CLASS);
}

void learn_misfit(Learner *learner, const char *message) {
    static const char *const phrases[] = {
        "invalid operands",  "no viable",          "no matching con",    "member reference",
        "cannot initialize", "invalid range",      "called object type", "indirection requires",
        "assigning to",      "does not provide a", "cannot delete"};
    size_t i = 0;
    while (i < G_N_ELEMENTS(phrases) && !strstr(message, phrases[i])) i++;
    // A struct's members, and a result that is a pointer, can be guessed more exactly.
    bool is_exact = strstr(message, RESULT_SUFFIX)
                        ? has_listed_part(message, "*' nullptr") && !strstr(message, "operands")
                        : strstr(message, "member reference") != NULL;
    for (int part = 0; i < G_N_ELEMENTS(phrases) && !is_exact; part++) {
        g_autofree char *type = quoted_part(message, part);
        if (!type) return;
        make_object(learner, type);
    }
}

// ---- After the last error

static void merge_into(Learner *learner, Guess *kept, const Guess *other) {
    suggest(learner, kept->name, other->kind);
    if (!kept->template_kinds) kept->template_kinds = other->template_kinds;
    for (const Guess *inner = other->first_inner; inner; inner = inner->next_inner) {
        Guess *copy = suggest_inside(learner, kept, guess_short_name(inner), inner->kind);
        if (copy) merge_into(learner, copy, inner);
    }
}

// After `using namespace a`, `a::b` and `b` must be one thing, or each use of `b` is ambiguous.
static void merge_namesakes(Learner *learner, Guess *guess) {
    if (!guess->scope || !guess_is_namespace(guess->scope) || guess->kind == GUESS_NAMESPACE) return;
    Guess *plain = known_guess(learner, guess_short_name(guess));
    if (!plain || plain->kind > GUESS_BASE || plain == guess->scope) return;
    merge_into(learner, plain, guess);
    if (plain->kind == GUESS_SCOPE) suggest(learner, plain->name, GUESS_CLASS);
    guess->is_alias = true;
}

static void note_member_name(Guesses *guesses, Cursor name) {
    static const char keywords[] =
        "template operator typename class struct new delete this auto const void bool "
        "char short int long unsigned float double decltype default private public "
        "protected virtual friend namespace using try catch throw export explicit";
    if (sees(name, 0, keywords) || g_tree_nnodes(guesses->member_names) >= MAX_MEMBER_NAMES) return;
    Path path = {.after = moved(name, 1)};
    if (sees(name, 1, "<")) read_template_arguments(&path);
    bool is_template = path.is_template && sees(path.after, 0, "(");
    g_autofree char *text = word_text(peek(name, 0));
    if (is_template || !g_tree_lookup_node(guesses->member_names, text))
        g_tree_insert(guesses->member_names, (char *)arena_strdup(guesses->arena, text),
                      GINT_TO_POINTER(is_template));
}

static void note_member_names(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    Learner *learner = data;
    if (depth && clang_Location_isInSystemHeader(stack[0])) return;
    size_t length = 0;
    const char *text = own_file_path(learner->guesses->arena, learner->tu, file)
                           ? clang_getFileContents(learner->tu, file, &length)
                           : NULL;
    for (Cursor at = {text ? words_of(learner, text, length) : NULL, 0}; peek(at, 0).kind != WORD_END;
         at.at++)
        if (sees_name(at, 0) && sees(at, -1, ". -> template") &&
            sees(at, -1 - sees(at, -1, "template"), ". ->") && !sees(at, -2, "."))
            note_member_name(learner->guesses, at);
}

static bool needs_members(const Guess *guess) {
    return guess->scope || guess->kind == GUESS_VARIABLE || guess->kind == GUESS_OBJECT_FUNCTION ||
           guess->kind == GUESS_CLASS || guess->kind == GUESS_BASE;
}

static int compare_names(const void *left, const void *right) { return strcmp(left, right); }

// A chain such as `a.b().c()` would take a parse for each link, so objects get all member names at once.
void finish_cxx_guesses(Learner *learner) {
    Guesses *guesses = learner->guesses;
    bool has_objects = false;
    for (guint i = 0; i < guesses->list->len; i++) {
        Guess *guess = guesses->list->pdata[i];
        merge_namesakes(learner, guess);
        has_objects |= needs_members(guess);
    }
    // Among classes, a type that is named like one is one. Waiting for its errors would cost a parse.
    for (guint i = 0; has_objects && i < guesses->list->len; i++) {
        const Guess *guess = guesses->list->pdata[i];
        if (g_ascii_isupper(guess->name[0]) && !strchr(guess->name, '_')) make_object(learner, guess->name);
    }
    if (!has_objects || guesses->member_names) return;
    guesses->member_names = g_tree_new(compare_names);
    clang_getInclusions(learner->tu, note_member_names, learner);
}
