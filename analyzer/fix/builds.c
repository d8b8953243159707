// A release belongs to the builds that acquire the buffer in this way, so it goes under every `#if` between
// the store and the API call. Those that its function cannot be linked without need not be repeated.
#include "fix/builds.h"

#include "engine/link/program.h"
#include "frontend/gpu_names.h"
#include "project/source.h"

enum { MAX_MACRO_DEPTH = 4 };

static const char *unqualified(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

// ---- Where a name exists

// Gathers the builds that have one of a name's declarations, or one of its definitions.
typedef struct {
    const Workshop *workshop;
    const Code *user;
    const Formula *included, *anywhere;
} Presence;

static Presence presence_new(const Workshop *workshop, const Code *user) {
    return (Presence){workshop, user, formula_never(), formula_never()};
}

static void presence_add(Presence *presence, const Code *code, const Formula *builds) {
    Arena *arena = presence->workshop->arena;
    const Formula *reach = catalog_reach(presence->workshop->catalog, presence->user, code);
    presence->included = formula_or(arena, presence->included, formula_and(arena, reach, builds));
    if (code) presence->anywhere = formula_or(arena, presence->anywhere, builds);
}

// What the file includes comes first. A name that the project's text does not show is taken to exist always.
static const Formula *presence_builds(const Presence *presence) {
    if (presence->included != formula_never()) return presence->included;
    return presence->anywhere != formula_never() ? presence->anywhere : NULL;
}

static void add_macros(Presence *presence, const char *name) {
    g_autoptr(GPtrArray) macros = catalog_macros(presence->workshop->catalog, name, presence->user);
    for (guint i = 0; i < macros->len; i++) {
        const Macro *macro = macros->pdata[i];
        presence_add(presence, macro->code, condition_builds(macro->condition));
    }
}

static bool add_prototypes(Presence *presence, const char *name, bool only_definitions) {
    const GArray *prototypes = catalog_prototypes(presence->workshop->catalog, name);
    bool has_any = false;
    for (guint i = 0; i < prototypes->len; i++) {
        Prototype prototype = g_array_index(prototypes, Prototype, i);
        if (only_definitions && prototype.body == NO_TOKEN) continue;
        presence_add(presence, prototype.code, token_builds(prototype.code, prototype.name));
        has_any = true;
    }
    return has_any;
}

static const Formula *where_macro(const Workshop *workshop, const Code *user, const char *name) {
    Presence macros = presence_new(workshop, user);
    add_macros(&macros, name);
    return macros.anywhere;
}

// The builds in which a call of the function links. A macro may stand in for it in some.
static const Formula *where_defined(const Workshop *workshop, const Code *user, const char *name) {
    Presence functions = presence_new(workshop, user);
    if (!add_prototypes(&functions, name, true)) return NULL;
    return formula_or(workshop->arena, presence_builds(&functions), where_macro(workshop, user, name));
}

static const char *library_of(const Workshop *workshop, Word word) {
    g_autofree char *name = word_text(word);
    const Model *model = model_set_find(workshop->models, name);
    return model ? model->library : NULL;
}

// The builds in which the file already calls the function, or another of its library.
static const Formula *where_called(const Workshop *workshop, const Code *code, Word name) {
    const char *library = library_of(workshop, name);
    const Formula *builds = formula_never(), *last = formula_never();
    for (size_t i = 0; builds && i < code->token_count; i++) {
        Word word = code->tokens[i].word;
        if (word.kind != WORD_NAME || token_builds(code, i) == last || !token_among(code, i + 1, "("))
            continue;
        if (words_equal(word, name) || (library && library_of(workshop, word) == library))
            builds = formula_or(workshop->arena, builds, last = token_builds(code, i));
    }
    return builds;
}

static const Formula *where_declared(const Workshop *workshop, const Code *user, Word word) {
    g_autofree char *name = word_text(word);
    Presence presence = presence_new(workshop, user);
    add_macros(&presence, name);
    add_prototypes(&presence, name, false);
    if (library_of(workshop, word) && gpu_api_of_name(name) != GPU_NONE) presence_add(&presence, NULL, NULL);
    return formula_or(workshop->arena, presence_builds(&presence), where_called(workshop, user, word));
}

// Whether the braces are those of the struct, or of a member of it that has no name.
static bool is_body_of(const Code *code, size_t block, const char *record) {
    for (; block != NO_TOKEN; block = code->tokens[block].block) {
        size_t close = code->tokens[block].partner;
        if (close != NO_TOKEN && word_is(code->tokens[close + 1].word, record)) return true;
        for (size_t i = block - 1; i < block && !token_among(code, i, "; { }"); i--)
            if (word_is(code->tokens[i].word, record)) return true;
    }
    return false;
}

static const Formula *where_field_exists(const Workshop *workshop, const Code *user, const Field *field) {
    Presence presence = presence_new(workshop, user);
    const GPtrArray *files = catalog_files_with(workshop->catalog, field->name);
    for (guint i = 0; field->owner && i < files->len; i++) {
        const Code *code = files->pdata[i];
        for (size_t token = 0; token < code->token_count; token++)
            if (word_is(code->tokens[token].word, field->name) && !code->tokens[token].is_in_brackets &&
                !token_is_in_function(code, token) &&
                is_body_of(code, code->tokens[token].block, unqualified(field->owner->name)))
                presence_add(&presence, code, token_builds(code, token));
    }
    return presence_builds(&presence);
}

// A build that puts a macro in the place of the API's allocator needs one for its release too.
static bool matches_acquirer(const Workshop *workshop, const Remedy *remedy, const Code *user,
                             const char *name) {
    const char *acquirer = remedy->acquired ? step_callee_name(remedy->acquired) : NULL;
    if (!acquirer || g_strcmp0(name, remedy->api_release) != 0) return true;
    const Code *home = code_files_get(workshop->files, step_location(remedy->acquired).path);
    const Formula *replaced = where_macro(workshop, home, acquirer);
    return !replaced || formula_implies(formula_and(workshop->arena, remedy->builds, replaced),
                                        where_macro(workshop, user, name));
}

const char *builds_missing_name(const Workshop *workshop, const Remedy *remedy, const char *call) {
    const Code *code = code_files_get(workshop->files, remedy->spots->path);
    if (remedy->field && !formula_implies(remedy->builds, where_field_exists(workshop, code, remedy->field)))
        return remedy->field->name;
    Lexer lexer = lexer_start(call, strlen(call));
    for (Word word = lexer_next(&lexer), next; word.kind != WORD_END; word = next) {
        next = lexer_next(&lexer);
        if (word.kind != WORD_NAME || !word_is(next, "(")) continue;
        const char *name = arena_printf(workshop->arena, "%.*s", (int)word.length, word.start);
        if (!formula_implies(remedy->builds, where_declared(workshop, code, word)) ||
            !formula_implies(remedy->builds, where_defined(workshop, code, name)) ||
            !matches_acquirer(workshop, remedy, code, name))
            return name;
    }
    return NULL;
}

// ---- Macros

static bool have_same_text(const Macro *a, const Macro *b) {
    for (size_t i = 0; i < a->length && a->length == b->length; i++)
        if (!words_equal(a->words[i], b->words[i])) return false;
    return a->length == b->length;
}

static bool varies_within(const Workshop *workshop, const Code *user, Word word, const Formula *builds,
                          int depth) {
    if (word.kind != WORD_NAME || depth == MAX_MACRO_DEPTH) return false;
    if (word_is(word, "assert")) return true;
    g_autofree char *name = word_text(word);
    g_autoptr(GPtrArray) macros = catalog_macros(workshop->catalog, name, user);
    const Macro *first = NULL;
    for (guint i = 0; i < macros->len; i++) {
        const Macro *macro = macros->pdata[i];
        if (!formula_allows(builds, condition_builds(macro->condition))) continue;
        if (first && !have_same_text(first, macro)) return true;
        first = macro;
    }
    if (first && !formula_implies(builds, condition_builds(first->condition)) &&
        catalog_prototypes(workshop->catalog, name)->len)
        return true;
    for (size_t i = 0; first && i < first->length; i++)
        if (varies_within(workshop, user, first->words[i], builds, depth + 1)) return true;
    return false;
}

bool macro_varies(const Workshop *workshop, const Code *user, Word name, const Formula *builds) {
    return varies_within(workshop, user, name, builds, 0);
}

// ---- The release's own builds

// Wherever one of the function's calls is compiled, its callee is too.
static const Formula *given_by_calls(const Workshop *workshop, const Function *function, const Code *code) {
    Arena *arena = workshop->arena;
    const Formula *given = NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH_INSTRUCTION(at, function) {
        const Symbol *callee = at->kind == IR_CALL ? call_symbol(function, at) : NULL;
        Location where = ir_location(function->unit->ir, at->span);
        size_t token = callee && callee->function && g_str_equal(where.path, code->path)
                           ? code_token_at(code, where)
                           : NO_TOKEN;
        if (token == NO_TOKEN || !word_is(code->tokens[token].word, callee->name)) continue;
        const Formula *here = token_builds(code, token);
        if (!g_hash_table_add(seen, (char *)arena_printf(arena, "%s %p", callee->name, (const void *)here)))
            continue;
        given = formula_and(
            arena, given,
            formula_or(arena, formula_not(arena, here), where_defined(workshop, code, callee->name)));
    }
    return given;
}

// Appends the `#if`s round a place, innermost first.
static bool add_conditions(const Workshop *workshop, Location where, GPtrArray *conditions) {
    const Code *code = code_files_get(workshop->files, where.path);
    if (!code) return false;
    size_t token = code_token_from(code, where);
    for (const Condition *condition = code->tokens[token].condition; condition; condition = condition->outer)
        if (condition->test) g_ptr_array_add(conditions, (void *)condition);
    return true;
}

bool builds_settle(const Workshop *workshop, const Incident *incident, Remedy *remedy) {
    Arena *arena = workshop->arena;
    const Code *code = code_files_get(workshop->files, remedy->spots->path);
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    if (!code || !add_conditions(workshop, remedy->filled, conditions)) return false;
    for (const Step *step = incident->buffers->acquired; step; step = step->inner)
        if (!add_conditions(workshop, step_location(step), conditions)) return false;
    remedy->conditions = (const Condition *const *)list_in_arena(arena, conditions);
    remedy->given = given_by_calls(workshop, remedy->function, code);
    const Formula *builds = formula_never();
    for (size_t i = 0; i < remedy->spot_count; i++)
        builds = formula_or(arena, builds, token_builds(code, code_token_from(code, remedy->spots[i])));
    for (const Condition *const *condition = remedy->conditions; *condition; condition++)
        builds = formula_and(arena, builds, (*condition)->test);
    remedy->builds = formula_and(arena, builds, remedy->given);
    return true;
}
