// Satisfiability is decided by trying both values of one atom after another.
#include "fix/formula.h"

#include <glib.h>

enum { MAX_ATOMS = 64, MAX_STEPS = 200000, MAX_WORDS = 200 };

typedef enum { FORMULA_ATOM, FORMULA_NOT, FORMULA_AND } FormulaKind;

struct Formula {
    FormulaKind kind;
    const char *atom;
    const Formula *left, *right;
};

static const Formula NEVER = {.kind = FORMULA_NOT};

static const Formula *keep(Arena *arena, Formula formula) {
    return arena_copy(arena, &formula, sizeof formula);
}

const Formula *formula_never(void) { return &NEVER; }

const Formula *formula_not(Arena *arena, const Formula *formula) {
    if (!formula) return &NEVER;
    return formula->kind == FORMULA_NOT ? formula->left
                                        : keep(arena, (Formula){FORMULA_NOT, .left = formula});
}

const Formula *formula_and(Arena *arena, const Formula *left, const Formula *right) {
    if (!left || right == &NEVER) return right;
    if (!right || left == &NEVER || left == right) return left;
    return keep(arena, (Formula){FORMULA_AND, .left = left, .right = right});
}

const Formula *formula_or(Arena *arena, const Formula *left, const Formula *right) {
    if (left == right) return left;
    return formula_not(arena, formula_and(arena, formula_not(arena, left), formula_not(arena, right)));
}

// ---- Reading

static const Formula *atom_of(Arena *arena, const char *lead, const Word *words, size_t count) {
    g_autoptr(GString) text = g_string_new(lead);
    for (size_t i = 0; i < count; i++) g_string_append_len(text, words[i].start, (gssize)words[i].length);
    return keep(arena, (Formula){FORMULA_ATOM, .atom = arena_strdup(arena, text->str)});
}

const Formula *formula_defined(Arena *arena, Word macro) { return atom_of(arena, "defined ", &macro, 1); }

// The first of the listed words outside parentheses, or `count`.
static size_t find_outside(const Word *words, size_t count, const char *list) {
    size_t at = 0;
    for (long depth = 0; at < count; at++) {
        depth += word_is(words[at], "(") - word_is(words[at], ")");
        if (depth == 0 && word_is_listed(words[at], list)) break;
    }
    return at;
}

static bool is_parenthesized(const Word *words, size_t count) {
    return count > 2 && word_is(words[0], "(") && find_outside(words, count, ")") == count - 1;
}

// NULL stands for a formula too, so `is_read` says whether the words were one operand.
static const Formula *parse_operand(Arena *arena, const Word *words, size_t count, bool *is_read) {
    *is_read = true;
    if (is_parenthesized(words, count)) return formula_parse(arena, words + 1, count - 2);
    if (count > 1 && word_is(words[0], "!"))
        return formula_not(arena, parse_operand(arena, words + 1, count - 1, is_read));
    if (count > 1 && word_is(words[0], "defined") && (count == 2 || is_parenthesized(words + 1, count - 1)))
        return formula_defined(arena, words[count == 2 ? 1 : 2]);
    if (count == 1 && word_is_listed(words[0], "0 1")) return word_is(words[0], "0") ? &NEVER : NULL;
    *is_read = count == 1;
    return *is_read ? formula_and(arena, formula_defined(arena, words[0]), atom_of(arena, "", words, 1))
                    : NULL;
}

const Formula *formula_parse(Arena *arena, const Word *words, size_t count) {
    if (count > MAX_WORDS || find_outside(words, count, "?") < count) return atom_of(arena, "", words, count);
    size_t any = find_outside(words, count, "||"),
           split = any < count ? any : find_outside(words, count, "&&");
    if (split < count) {
        const Formula *left = formula_parse(arena, words, split);
        const Formula *right = formula_parse(arena, words + split + 1, count - split - 1);
        return any < count ? formula_or(arena, left, right) : formula_and(arena, left, right);
    }
    bool is_read;
    const Formula *operand = parse_operand(arena, words, count, &is_read);
    return is_read ? operand : atom_of(arena, "", words, count);
}

// ---- Deciding

typedef enum { TRUTH_FALSE, TRUTH_OPEN, TRUTH_TRUE } Truth;

typedef struct {
    const char *atoms[MAX_ATOMS];
    Truth values[MAX_ATOMS];
    size_t count, steps;
} Assignment;

// Where the answer is open, `undecided` is an atom that it depends on.
static Truth evaluate(const Formula *formula, Assignment *assignment, const char **undecided) {
    if (!formula) return TRUTH_TRUE;
    if (++assignment->steps > MAX_STEPS) return TRUTH_OPEN;
    if (formula->kind == FORMULA_NOT)
        return (Truth)(TRUTH_TRUE - evaluate(formula->left, assignment, undecided));
    if (formula->kind == FORMULA_AND) {
        const char *in_right = NULL;
        Truth left = evaluate(formula->left, assignment, undecided);
        Truth right = left == TRUTH_FALSE ? left : evaluate(formula->right, assignment, &in_right);
        if (left == TRUTH_TRUE) *undecided = in_right;
        return MIN(left, right);
    }
    for (size_t i = 0; i < assignment->count; i++)
        if (strcmp(assignment->atoms[i], formula->atom) == 0) return assignment->values[i];
    *undecided = formula->atom;
    return TRUTH_OPEN;
}

static bool is_satisfiable(const Formula *formula, Assignment *assignment) {
    const char *atom = NULL;
    Truth truth = evaluate(formula, assignment, &atom);
    if (truth != TRUTH_OPEN || assignment->steps > MAX_STEPS || assignment->count == MAX_ATOMS)
        return truth != TRUTH_FALSE;
    size_t index = assignment->count++;
    assignment->atoms[index] = atom;
    assignment->values[index] = TRUTH_TRUE;
    if (is_satisfiable(formula, assignment)) return true;
    assignment->count = index + 1;
    assignment->values[index] = TRUTH_FALSE;
    return is_satisfiable(formula, assignment);
}

bool formula_allows(const Formula *known, const Formula *other) {
    return is_satisfiable(&(Formula){FORMULA_AND, .left = other, .right = known}, &(Assignment){0});
}

bool formula_implies(const Formula *known, const Formula *other) {
    return !formula_allows(known, &(Formula){FORMULA_NOT, .left = other});
}
