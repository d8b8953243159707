// Only tests, accesses, clearing, refilling and calls whose uses are known to end count as harmless.
#include "fix/mentions.h"

#include "engine/advice/places.h"
#include "fix/uses.h"

// Of macros and functions that are looked into.
enum { MAX_DEPTH = 4 };

#define TESTS "if while sizeof assert decltype typeof __typeof__"
#define NULLS "NULL nullptr 0"

// The bracket that the token is directly inside of, or NO_TOKEN.
static size_t opener_of(const Code *code, size_t token) {
    if (!code->tokens[token].is_in_brackets) return NO_TOKEN;
    for (size_t at = token - 1; at < token; at--) {
        if (token_among(code, at, "( [")) return at;
        if (token_among(code, at, ") ] }") && code->tokens[at].partner != NO_TOKEN)
            at = code->tokens[at].partner;
    }
    return NO_TOKEN;
}

static bool is_cast_keyword_end(const Code *code, size_t close) {
    for (size_t at = close; at <= close && !token_among(code, at, "; { } ( , <<<"); at--)
        if (token_among(code, at, "static_cast reinterpret_cast const_cast")) return true;
    return false;
}

size_t mention_callee(const Code *code, size_t token) {
    for (size_t open = opener_of(code, token); open != NO_TOKEN && open > 0; open = opener_of(code, open)) {
        size_t before = open - 1;
        if (token_among(code, before, "return") ||
            (token_among(code, before, ">") && is_cast_keyword_end(code, before)))
            continue;
        if (code->tokens[before].word.kind == WORD_NAME || token_among(code, before, "> >> ]")) return before;
    }
    return NO_TOKEN;
}

// The first token of `a->b[i].name`.
static size_t path_start(const Code *code, size_t token) {
    while (token >= 2 && token_among(code, token - 1, ". -> ::")) {
        token -= 2;
        while (token_among(code, token, "] )") && code->tokens[token].partner != NO_TOKEN) {
            token = code->tokens[token].partner;
            token -=
                token && (token_among(code, token, "[") || code->tokens[token - 1].word.kind == WORD_NAME);
        }
    }
    return token;
}

// The token after `name.a->b`, and after any subscripts among those.
static size_t path_end(const Code *code, size_t token) {
    for (size_t at = token + 1;;) {
        if (token_among(code, at, ". ->") && at + 2 <= code->token_count)
            at += 2;
        else if (token_among(code, at, "[") && code->tokens[at].partner != NO_TOKEN)
            at = code->tokens[at].partner + 1;
        else
            return at;
    }
}

bool mention_is_cleared(const Code *code, size_t token) {
    size_t end = path_end(code, token);
    return token_among(code, end, "=") && token_among(code, end + 1, NULLS) &&
           token_among(code, end + 2, "; ,");
}

static bool is_acquirer(const Code *code, size_t token, const Step *acquired) {
    for (; acquired && token < code->token_count; acquired = acquired->inner)
        if (step_callee_name(acquired) && word_is(code->tokens[token].word, step_callee_name(acquired)))
            return true;
    return false;
}

static bool function_only_uses(const Workshop *workshop, const Function *function, int depth);

// As a handle or a device address may be.
static bool is_wide_integer(const Function *function, const IrExpr *value) {
    const IrExpr *place =
        value->kind == IR_LOAD && value->shape == IR_INTEGER ? expr_at(function, value->left) : NULL;
    if (!place) return false;
    if (place->kind == IR_FIELD) return !function->unit->fields[place->right]->is_number;
    return place->kind != IR_VARIABLE || !function->ir->variables[place->left].is_number;
}

static bool instruction_only_uses(const Workshop *workshop, const Function *function, const IrInstruction *at,
                                  int depth) {
    if (at->kind == IR_ASSIGN) {
        IrId variable = place_variable(function, at->target);
        return expr_at(function, at->value)->shape < IR_POINTER ||
               (variable != IR_NONE && variable != IR_RESULT);
    }
    if (at->kind == IR_CALL && model_has_effect(call_model(function, at), EFFECT_RELEASE)) return false;
    const Function *callee = at->kind == IR_CALL ? called_function(function, at) : NULL;
    for (IrId i = 0; i < at->argument_count; i++) {
        const IrExpr *argument = expr_at(function, argument_at(function, at, i));
        bool may_be_released = callee && callee->releases && is_wide_integer(function, argument);
        if ((argument->shape < IR_POINTER && !may_be_released) || argument->kind <= IR_LITERAL) continue;
        if (callee) return function_only_uses(workshop, callee, depth + 1);
        if (at->kind == IR_LOST || !call_ends_use(function, at, i)) return false;
    }
    return true;
}

// Its body must be the same in every build, too.
static bool function_only_uses(const Workshop *workshop, const Function *function, int depth) {
    Location name = ir_location(function->unit->ir, function->ir->span),
             end = ir_location(function->unit->ir, function->ir->end);
    const Code *code = code_files_get(workshop->files, name.path);
    if (depth == MAX_DEPTH || !code ||
        code_has_branch(code, code_token_from(code, name), code_token_from(code, end)))
        return false;
    EACH_INSTRUCTION(at, function) {
        if (!instruction_only_uses(workshop, function, at, depth)) return false;
    }
    return true;
}

static bool callee_only_uses(const Workshop *workshop, const Code *user, Word word, int depth);

static bool macro_only_uses(const Workshop *workshop, const Code *user, const Macro *macro, int depth) {
    for (size_t i = 0; i < macro->length; i++) {
        Word word = macro->words[i];
        bool is_called =
            word.kind == WORD_NAME &&
            (!macro->takes_arguments || (i + 1 < macro->length && word_is(macro->words[i + 1], "(")));
        if (word_is_listed(word, "= return delete <<<") ||
            (is_called && !callee_only_uses(workshop, user, word, depth + 1)))
            return false;
    }
    return true;
}

static bool callee_only_uses(const Workshop *workshop, const Code *user, Word word, int depth) {
    if (word_is_listed(word, TESTS)) return true;
    if (word.kind != WORD_NAME || depth == MAX_DEPTH) return false;
    g_autofree char *name = word_text(word);
    g_autoptr(GPtrArray) macros = catalog_macros(workshop->catalog, name, user);
    bool is_known = macros->len > 0;
    for (guint i = 0; i < macros->len; i++)
        if (!macro_only_uses(workshop, user, macros->pdata[i], depth)) return false;
    EACH_FUNCTION(function, workshop->program) {
        if (g_strcmp0(function->name, name) != 0) continue;
        if (!function_only_uses(workshop, function, depth)) return false;
        is_known = true;
    }
    const Model *model = model_set_find(workshop->models, name);
    return model ? model_only_uses(model) : is_known;
}

// Whether the statement up to `first` could pass a value on.
static bool is_stored(const Code *code, size_t first, size_t limit) {
    for (size_t at = first - 1; at < first && at != limit && !token_among(code, at, "; }"); at--) {
        if (token_among(code, at, "{")) return !token_among(code, at - 1, ") else do ; { } :");
        if (token_among(code, at, "= += return delete throw <<")) return true;
    }
    return false;
}

static bool takes_address(const Code *code, size_t first) {
    return token_among(code, first - 1, "&") && token_among(code, first - 2, "( , ) = return ? :");
}

static bool is_refilled(const Code *code, size_t equals, const Step *acquired) {
    size_t value = equals + 1;
    if (token_among(code, value, "(") && code->tokens[value].partner != NO_TOKEN)
        value = code->tokens[value].partner + 1;
    return is_acquirer(code, value, acquired);
}

bool mention_is_addressed(const Code *code, size_t token) {
    return takes_address(code, path_start(code, token));
}

bool mention_is_element(const Code *code, size_t token) {
    return token_among(code, token + 1, "[") && !mention_is_addressed(code, token);
}

bool mention_is_harmless(const Workshop *workshop, const Code *code, size_t token, const Step *acquired) {
    size_t first = path_start(code, token), end = path_end(code, token), callee = mention_callee(code, token);
    bool is_element = token_among(code, end - 1, "]");
    if (takes_address(code, first) && !is_element) return is_acquirer(code, callee, acquired);
    if (token_among(code, end, "== != < > <= >= && || ?") || token_among(code, first - 1, "! == !="))
        return true;
    if (token_among(code, end, "="))
        return is_element || mention_is_cleared(code, token) || is_refilled(code, end, acquired);
    if (token_among(code, end, "+= -= ++ -- *= /=")) return is_element || end > token + 1;
    if (token_among(code, end, "(")) return false;
    if (callee != NO_TOKEN && token_among(code, callee + 1, "[")) return true;
    if (is_stored(code, first, callee)) return false;
    return callee == NO_TOKEN ? !token_among(code, first - 1, "++ --")
                              : callee_only_uses(workshop, code, code->tokens[callee].word, 0);
}
