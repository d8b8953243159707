// Evaluates `!`, `&&`, `||` and `defined` in three-valued logic. Arithmetic is "maybe", and so is a
// comparison unless both sides are given.
#include "project/conditions.h"

#include "frontend/gpu_names.h"
#include "frontend/tokens.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 64 };

typedef struct {
    Lexer lexer;
    Word word;
    const MacroKnowledge *macros;
    int depth;
} Evaluator;

static Truth disjunction(Evaluator *evaluator);

static Word advance(Evaluator *evaluator) {
    Word word = evaluator->word;
    evaluator->word = lexer_next(&evaluator->lexer);
    return word;
}

static bool take(Evaluator *evaluator, const char *text) {
    if (!word_is(evaluator->word, text)) return false;
    advance(evaluator);
    return true;
}

static Truth number_truth(const char *text) {
    if (!g_ascii_isdigit(*text)) return TRUTH_MAYBE;
    return strtoull(text, NULL, 0) ? TRUTH_YES : TRUTH_NO;
}

static bool is_off_unless_defined(GHashTable *options, const char *name) {
    void *known;
    if (options && g_hash_table_lookup_extended(options, name, NULL, &known)) return known != NULL;
    bool is_off = macro_is_option(name) || macro_is_foreign(name);
    if (options) g_hash_table_insert(options, g_strdup(name), GINT_TO_POINTER(is_off));
    return is_off;
}

static Truth macro_truth(const MacroKnowledge *macros, Word word, bool by_value) {
    g_autofree char *name = word_text(word);
    void *value;
    if (g_hash_table_lookup_extended(macros->given, name, NULL, &value))
        return !value ? TRUTH_NO : by_value ? number_truth(value) : TRUTH_YES;
    if (!macros->defined) return macro_is_never_for_host(name) ? TRUTH_NO : TRUTH_MAYBE;
    if (g_hash_table_contains(macros->defined, name)) return TRUTH_MAYBE;
    return is_off_unless_defined(macros->options, name) ? TRUTH_NO : TRUTH_MAYBE;
}

static Truth operand(Evaluator *evaluator) {
    Truth truth = TRUTH_MAYBE;
    if (evaluator->depth < MAX_NESTING && take(evaluator, "(")) {
        evaluator->depth++;
        truth = disjunction(evaluator);
        evaluator->depth--;
        take(evaluator, ")");
    } else if (take(evaluator, "defined")) {
        bool is_bracketed = take(evaluator, "(");
        truth = macro_truth(evaluator->macros, advance(evaluator), false);
        if (is_bracketed) take(evaluator, ")");
    } else if (evaluator->word.kind == WORD_NAME) {
        truth = macro_truth(evaluator->macros, advance(evaluator), true);
    } else if (evaluator->word.kind == WORD_NUMBER) {
        truth = number_truth(advance(evaluator).start);
    }
    return truth;
}

// Returns whether there was anything before the next `&&`, `||` or closing parenthesis.
static bool skip_arithmetic(Evaluator *evaluator) {
    bool has_skipped = false;
    for (int depth = 0; evaluator->word.kind != WORD_END; has_skipped = true) {
        if (depth == 0 && word_is_listed(evaluator->word, "&& || )")) break;
        Word word = advance(evaluator);
        depth += word_is(word, "(") - word_is(word, ")");
    }
    return has_skipped;
}

static bool value_of(const MacroKnowledge *macros, Word word, long long *value) {
    g_autofree char *spelled = word_text(word);
    void *text = spelled;
    if (word.kind == WORD_NAME && !g_hash_table_lookup_extended(macros->given, spelled, NULL, &text))
        text = macro_is_never_for_host(spelled) ? NULL : "";
    char *end = NULL;
    *value = text ? strtoll(text, &end, 0) : 0;
    return !text || (end != text && !end[strspn(end, "uUlL")]);
}

// Takes a term such as `LEVEL > 2`, and only if it can be judged.
static Truth comparison(Evaluator *evaluator) {
    Evaluator ahead = *evaluator;
    Word left = advance(&ahead), relation = advance(&ahead), right = advance(&ahead);
    long long a, b;
    if (!word_is_listed(relation, "== != < <= > >=") || skip_arithmetic(&ahead) ||
        !value_of(ahead.macros, left, &a) || !value_of(ahead.macros, right, &b))
        return TRUTH_MAYBE;
    *evaluator = ahead;
    return word_is_listed(relation, a < b   ? "!= < <="
                                    : a > b ? "!= > >="
                                            : "== <= >=")
               ? TRUTH_YES
               : TRUTH_NO;
}

static Truth term(Evaluator *evaluator) {
    Truth compared = comparison(evaluator);
    if (compared != TRUTH_MAYBE) return compared;
    bool is_negated = false;
    while (take(evaluator, "!")) is_negated = !is_negated;
    Truth truth = operand(evaluator);
    if (skip_arithmetic(evaluator)) return TRUTH_MAYBE;
    return is_negated ? TRUTH_YES - truth : truth;
}

static Truth conjunction(Evaluator *evaluator) {
    Truth truth = term(evaluator);
    while (take(evaluator, "&&")) {
        Truth next = term(evaluator);
        truth = MIN(truth, next);
    }
    return truth;
}

static Truth disjunction(Evaluator *evaluator) {
    Truth truth = conjunction(evaluator);
    while (take(evaluator, "||")) {
        Truth next = conjunction(evaluator);
        truth = MAX(truth, next);
    }
    return truth;
}

Truth condition_truth(const char *condition, const MacroKnowledge *macros) {
    Evaluator evaluator = {.lexer = lexer_start(condition, strlen(condition)), .macros = macros};
    advance(&evaluator);
    return disjunction(&evaluator);
}
