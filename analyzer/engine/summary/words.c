// Reads the clauses off a summary, with its terms spelt as C.
#include "engine/summary/words.h"

#include "engine/summary/summary.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_TESTS = 3, MAX_OWNERS = 4 };

typedef struct {
    const Summary *summary;
    GString *text;
    unsigned owners; // new objects that are being named by their places
    bool is_nameless;
} Words;

static const SavedTerm *term_at(const Words *words, uint32_t index) { return &words->summary->terms[index]; }

static void put(Words *words, const char *text) { g_string_append(words->text, text); }

static void put_value(Words *words, uint32_t index);

static void put_place(Words *words, uint32_t index) {
    const SavedTerm *term = term_at(words, index);
    if (term->kind == TERM_LOCAL) {
        put(words, term->number == IR_RESULT ? "result"
                                             : words->summary->function->ir->variables[term->number].name);
    } else if (term->kind == TERM_GLOBAL) {
        put(words, ((const Symbol *)term->entity)->name);
    } else if (term->kind == TERM_FIELD) {
        TermKind base = term_at(words, term->left)->kind;
        bool is_pointer = base >= TERM_OBJECT && base <= TERM_INITIAL;
        (is_pointer ? put_value : put_place)(words, term->left);
        g_string_append_printf(words->text, "%s%s", is_pointer ? "->" : ".",
                               ((const Field *)term->entity)->name);
    } else if (term->kind == TERM_CONTAINER) {
        put_place(words, term->left);
    } else if (term->kind == TERM_ELEMENT || term->kind == TERM_DECAY) {
        put_value(words, index);
        put(words, "[i]");
    } else {
        put(words, "*");
        put_value(words, term->kind == TERM_BLOCK ? term->left : index);
    }
}

// The first write that leaves the term somewhere, or NULL.
static const SavedWrite *write_of(const Summary *summary, uint32_t term) {
    for (const SavedWrite *write = summary->writes; write < summary->writes + summary->write_count; write++)
        for (uint32_t i = 0; i < write->choice_count; i++)
            if (summary->choices[write->first_choice + i].term == term) return write;
    return NULL;
}

static void put_value(Words *words, uint32_t index) {
    const SavedTerm *term = term_at(words, index);
    const SavedWrite *home = term->kind == TERM_OBJECT ? write_of(words->summary, index) : NULL;
    if (term->kind == TERM_CONSTANT) {
        g_string_append_printf(words->text, "%" PRId64, term->number);
    } else if (home && words->owners++ < MAX_OWNERS) {
        put_place(words, home->address);
    } else if (term->kind == TERM_INITIAL || term->kind == TERM_CONTENTS || term->kind == TERM_DECAY) {
        put_place(words, term->left);
    } else if (term->kind == TERM_ELEMENT || term->kind == TERM_VIEW) {
        put_value(words, term->left);
    } else if (term->kind == TERM_FIELD || term->kind == TERM_CONTAINER || term->kind == TERM_GLOBAL) {
        put(words, "&");
        put_place(words, index);
    } else {
        words->is_nameless = true;
        put(words, "_");
    }
}

// `a - b` against 0 is a comparison of the two.
static void put_test(Words *words, uint32_t symbol, const char *op, int64_t bound) {
    const SavedTerm *term = term_at(words, symbol);
    bool is_difference =
        term->kind == TERM_OPERATION && !term->entity && term->number == IR_SUBTRACT && !bound;
    put(words, "`");
    put_value(words, is_difference ? term->left : symbol);
    g_string_append_printf(words->text, " %s ", op);
    if (is_difference)
        put_value(words, term->right);
    else
        g_string_append_printf(words->text, "%" PRId64, bound);
    put(words, "`");
}

// Returns the rest of the condition, or GUARD_NEVER unless it is a conjunction.
static Guard put_first_test(Words *words, Guard guard) {
    const GuardNode *node = &words->summary->guards[guard], *next = &words->summary->guards[node->high];
    bool is_equality =
        next->symbol == node->symbol && next->bound - 1 == node->bound && next->high == node->low;
    Guard then = is_equality ? next->low : node->low, otherwise = is_equality ? node->low : node->high;
    if (term_at(words, node->symbol)->flags & TERM_IS_STATUS)
        put(words, then ? "a call succeeds" : "a call fails");
    else if (is_equality)
        put_test(words, node->symbol, then ? "==" : "!=", next->bound);
    else
        put_test(words, node->symbol, then ? "<=" : ">", node->bound);
    return then && otherwise ? GUARD_NEVER : then + otherwise;
}

static void put_condition(Words *words, Guard guard) {
    gsize start = words->text->len;
    words->is_nameless = false;
    for (unsigned tests = 0; guard > GUARD_ALWAYS && tests < MAX_TESTS; tests++) {
        put(words, tests ? " and " : " if ");
        guard = put_first_test(words, guard);
    }
    if (guard != GUARD_ALWAYS || words->is_nameless)
        g_string_append(g_string_truncate(words->text, start), " on some paths");
}

typedef struct {
    const Summary *summary;
    GPtrArray *clauses;
} Contract;

typedef void Speller(Words *words, uint32_t index);

// `pattern` has a `%` for the term.
static void add(Contract *contract, const char *pattern, Speller *spell, uint32_t term, Guard guard) {
    g_autoptr(GString) name = g_string_new(NULL);
    Words words = {contract->summary, name, 0, false};
    if (term) spell(&words, term);
    if (words.is_nameless) return;
    words.text = g_string_new(pattern);
    g_string_replace(words.text, "%", name->str, 1);
    put_condition(&words, guard);
    char *clause = g_string_free(words.text, false);
    if (g_ptr_array_find_with_equal_func(contract->clauses, clause, g_str_equal, NULL))
        g_free(clause);
    else
        g_ptr_array_add(contract->clauses, clause);
}

static const SavedEffect *effect_on(const Summary *summary, uint32_t subject, SavedKind kind) {
    for (const SavedEffect *effect = summary->effects; effect < summary->effects + summary->effect_count;
         effect++)
        if (effect->subject == subject && effect->kind == kind) return effect;
    return NULL;
}

static void add_new_object(Contract *contract, const SavedWrite *write, SavedChoice choice) {
    const SavedObject *object = contract->summary->terms[choice.term].entity;
    const Lineage *lineage = &object->lineage;
    if (!object->acquired || lineage->family->is_quiet || (lineage->is_enclosed && !write->is_result)) return;
    const char *type =
        lineage->type && lineage->family->is_counted ? lineage->type->name : lineage->family->noun;
    g_autofree char *pattern = write->named && write->named->is_contents
                                   ? g_strdup("adds to the container `%`")
                               : object->released || object->handed
                                   ? g_strdup_printf("`%%` is borrowed: a new %s that has an owner", type)
                                   : g_strdup_printf("`%%` is owned: a new %s", type);
    add(contract, pattern, put_place, write->address,
        choice.guard == GUARD_ALWAYS ? object->acquired : choice.guard);
}

static void add_write(Contract *contract, const SavedWrite *write, SavedChoice choice) {
    const Summary *summary = contract->summary;
    const SavedTerm *term = &summary->terms[choice.term];
    bool is_pointer = summary->function->ir->variables[IR_RESULT].shape == IR_POINTER;
    if (term->kind == TERM_OBJECT)
        add_new_object(contract, write, choice);
    else if (write->is_result && is_pointer && effect_on(summary, choice.term, SAVED_RETAIN))
        add(contract, "`result` is owned: a new reference to `%`", put_value, choice.term, choice.guard);
    else if (write->is_result && is_pointer && term->kind != TERM_CONSTANT)
        add(contract, "`result` is borrowed: `%`", put_value, choice.term, choice.guard);
}

// NULL for an effect that needs no word.
static const char *pattern_of(const Summary *summary, const SavedEffect *effect) {
    const SavedEffect *share = effect_on(summary, effect->subject, SAVED_SHARE);
    const SavedTerm *place = &summary->terms[summary->terms[effect->subject].left];
    switch ((SavedKind)effect->kind) {
    case SAVED_RELEASE:
        if (place->kind == TERM_FIELD && ((const Field *)place->entity)->is_contents) return "empties `%`";
        if (effect->effect->families[0]->is_counted)
            return share && share->chain ? "`%` is consumed: its reference is stored"
                                         : "`%` is consumed: one reference is released";
        return effect->effect->families[0]->is_quiet && place->kind != TERM_LOCAL ? NULL : "releases `%`";
    case SAVED_RETAIN: return write_of(summary, effect->subject) ? NULL : "adds a reference to `%`";
    case SAVED_SHARE:
        return effect->chain && !effect_on(summary, effect->subject, SAVED_RELEASE)
                   ? "`%` is stored, with a reference of its own"
                   : NULL;
    case SAVED_CLEAR: return "only clears its own copy of `%`";
    case SAVED_KEEP:
    case SAVED_LEND:
        if (place->kind != TERM_LOCAL) return NULL;
        return effect->cause.reason ? "`%` is not followed" : "`%` is handed over";
    default: return NULL;
    }
}

static bool is_mentioned(const Contract *contract, const char *name) {
    g_autofree char *quoted = g_strdup_printf("`%s` is ", name), *object = g_strdup_printf("s `%s`", name);
    for (guint i = 0; i < contract->clauses->len; i++)
        if (strstr(contract->clauses->pdata[i], quoted) || strstr(contract->clauses->pdata[i], object))
            return true;
    return false;
}

static void add_parameter(Contract *contract, IrId variable) {
    const Summary *summary = contract->summary;
    const IrVariable *parameter = &summary->function->ir->variables[variable];
    if (parameter->shape != IR_POINTER || !*parameter->name || is_mentioned(contract, parameter->name))
        return;
    const SavedWrite *home = NULL;
    for (uint32_t i = 1; i < summary->term_count && !home; i++) {
        const SavedTerm *place = &summary->terms[summary->terms[i].left];
        if (summary->terms[i].kind == TERM_INITIAL && place->kind == TERM_LOCAL && place->number == variable)
            home = write_of(summary, i);
    }
    bool is_stored = home && !home->is_result;
    g_autofree char *pattern =
        g_strdup_printf("`%s` is %s", parameter->name,
                        !is_stored         ? "borrowed"
                        : home->is_settled ? "stored in `%`, with a reference of its own"
                                           : "stored in `%`");
    add(contract, pattern, put_place, is_stored ? home->address : 0, GUARD_ALWAYS);
}

GPtrArray *contract_clauses(const Function *function) {
    const Summary *summary = function->summary;
    Contract contract = {summary, g_ptr_array_new_with_free_func(g_free)};
    if (function->is_pool) {
        bool takes = model_has_effect(function_symbol(function)->model, EFFECT_ACQUIRE);
        g_ptr_array_add(contract.clauses, g_strdup(takes ? "takes a block from a pool, which the caller owns"
                                                         : "gives a block back to its pool"));
    }
    if (!summary || function->is_pool) return contract.clauses;
    for (const SavedWrite *write = summary->writes; write < summary->writes + summary->write_count; write++)
        for (uint32_t i = 0; i < write->choice_count; i++)
            add_write(&contract, write, summary->choices[write->first_choice + i]);
    for (const SavedEffect *effect = summary->effects; effect < summary->effects + summary->effect_count;
         effect++)
        if (pattern_of(summary, effect))
            add(&contract, pattern_of(summary, effect), put_value, effect->subject, effect->guard);
    for (IrId i = 0; i < function->ir->parameter_count; i++) add_parameter(&contract, IR_FIRST_PARAMETER + i);
    return contract.clauses;
}
