// Makes each term once, and says how addresses nest.
#include "engine/logic/term.h"

enum { FIRST_CAPACITY = 128 };

void terms_init(Terms *terms, Arena *arena, Guards *guards, const IrFunction *function) {
    *terms = (Terms){arena,
                     guards,
                     function,
                     g_new0(Term *, FIRST_CAPACITY),
                     g_new0(Term *, FIRST_CAPACITY),
                     .count = 1,
                     .capacity = FIRST_CAPACITY};
}

void terms_clear(Terms *terms) {
    g_free((void *)terms->all);
    g_free((void *)terms->buckets);
}

static Term **bucket(const Terms *terms, TermKind kind, const Term *left, const Term *right, int64_t number,
                     const void *entity) {
    uint64_t hash = kind + ((uintptr_t)left * 31) + ((uintptr_t)right * 1021) + ((uintptr_t)entity * 8191);
    hash = (hash ^ ((uint64_t)number * 0xC2B2AE3D27D4EB4FU)) * 0x9E3779B97F4A7C15U;
    return &terms->buckets[(hash >> 32U) & (terms->capacity - 1)];
}

static bool is_unique(const Term *term) { return term->kind == TERM_OBJECT || term->kind == TERM_FRESH; }

static void insert(Terms *terms, Term *term) {
    Term **first = bucket(terms, term->kind, term->left, term->right, term->number, term->entity);
    term->next_equal_hash = *first;
    *first = term;
}

static void reindex(Terms *terms) {
    g_free((void *)terms->buckets);
    terms->buckets = g_new0(Term *, terms->capacity);
    for (uint32_t id = 1; id < terms->count; id++)
        if (!is_unique(terms->all[id])) insert(terms, terms->all[id]);
}

static void grow(Terms *terms) {
    terms->capacity *= 2;
    terms->all = g_renew(Term *, terms->all, terms->capacity);
    reindex(terms);
}

static Term *new_term(Terms *terms, TermKind kind) {
    if (terms->count == terms->capacity) grow(terms);
    guards_spend(terms->guards, 2);
    Term *term = ARENA_NEW(terms->arena, Term);
    Value *alone = arena_alloc(terms->arena, sizeof(Value) + sizeof(Choice));
    alone->count = 1;
    alone->choices[0] = (Choice){GUARD_ALWAYS, term};
    term->kind = kind;
    term->id = terms->count++;
    term->root = term;
    term->alone = alone;
    return terms->all[term->id] = term;
}

Term *term_unique(Terms *terms, TermKind kind, unsigned flags, Guard born) {
    Term *term = new_term(terms, kind);
    term->flags = flags | TERM_IS_LATE;
    term->born = born;
    return term;
}

static void inherit(Term *term, const Term *part) {
    if (!part) return;
    term->flags |= part->flags & (TERM_IS_VAGUE | TERM_IS_LATE);
    term->depth = MAX(term->depth, MIN(part->depth, UINT8_MAX - 1) + 1);
    if (!term->cause) term->cause = part->cause;
    if (part->born) term->born = part->born;
}

static bool holds_number(const Terms *terms, const Term *address) {
    if (address->kind == TERM_LOCAL) return terms->function->variables[address->number].is_number;
    return address->kind == TERM_FIELD && ((const Field *)address->entity)->is_number;
}

static unsigned own_flags(const Terms *terms, const Term *term) {
    if (term->kind == TERM_GLOBAL) return TERM_IS_ENTRY;
    if (term->kind == TERM_UNSET) return TERM_IS_UNSET | TERM_IS_VAGUE;
    if (term->kind == TERM_LOCAL)
        return term->number != IR_RESULT && term->number <= terms->function->parameter_count ? TERM_IS_ENTRY
                                                                                             : TERM_IS_UNSET;
    unsigned flags = term->left ? term->left->flags & (TERM_IS_ENTRY | TERM_IS_UNSET) : 0;
    if (term->kind == TERM_INITIAL && holds_number(terms, term->left)) flags |= TERM_IS_NUMBER;
    // How many references the caller holds is never known, and never the reason for a finding.
    bool is_count = term->kind == TERM_INITIAL && term->left->kind == TERM_FIELD &&
                    ((const Field *)term->left->entity)->is_count;
    bool is_guessed = term->kind == TERM_INITIAL && term->left->kind == TERM_GLOBAL &&
                      ((const Symbol *)term->left->entity)->is_guessed;
    return is_count || is_guessed ? flags | TERM_IS_VAGUE : flags;
}

Term *term_find(const Terms *terms, TermKind kind, Term *left, Term *right, int64_t number,
                const void *entity) {
    Term *term = *bucket(terms, kind, left, right, number, entity);
    while (term && !(term->kind == kind && term->left == left && term->right == right &&
                     term->number == number && term->entity == entity))
        term = term->next_equal_hash;
    return term;
}

Term *term_make(Terms *terms, TermKind kind, Term *left, Term *right, int64_t number, const void *entity) {
    Term *term = term_find(terms, kind, left, right, number, entity);
    if (term) return term;
    term = new_term(terms, kind);
    term->left = left;
    term->right = right;
    term->number = number;
    term->entity = entity;
    term->flags = own_flags(terms, term);
    if (kind == TERM_INITIAL && term_has(term, TERM_IS_VAGUE)) term->cause = REASON_REFERENCE_COUNT;
    inherit(term, left);
    inherit(term, right);
    // A table that translates statuses is not read, so nothing is known of which entries mean success.
    if (kind == TERM_ELEMENT && term_has(right, TERM_IS_STATUS)) term->flags |= TERM_IS_VAGUE;
    if (left && kind >= TERM_FIELD && kind <= TERM_SUM) term->root = left->root;
    insert(terms, term);
    return term;
}

Term *term_constant(Terms *terms, int64_t number) {
    return term_make(terms, TERM_CONSTANT, NULL, NULL, number, NULL);
}

Term *term_local(Terms *terms, IrId variable) {
    return term_make(terms, TERM_LOCAL, NULL, NULL, variable, NULL);
}

Term *term_unary(Terms *terms, TermKind kind, Term *left) {
    return term_make(terms, kind, left, NULL, 0, NULL);
}

Term *term_field(Terms *terms, Term *address, const Field *field) {
    if (address->kind == TERM_CONTAINER && address->entity == field) return address->left;
    return term_make(terms, TERM_FIELD, address, NULL, 0, field);
}

Term *term_container(Terms *terms, Term *address, const Field *field) {
    if (address->kind == TERM_FIELD && address->entity == field) return address->left;
    return address->kind == TERM_CONSTANT ? address
                                          : term_make(terms, TERM_CONTAINER, address, NULL, 0, field);
}

static bool is_named_storage(const Term *address) {
    return address->kind == TERM_LOCAL || address->kind == TERM_GLOBAL || address->kind == TERM_FIELD ||
           address->kind == TERM_CONTAINER || address->kind == TERM_BLOCK;
}

Term *term_block(Terms *terms, Term *pointer) {
    if (pointer->kind == TERM_ELEMENT) pointer = pointer->left;
    if (pointer->kind == TERM_DECAY) return pointer->left;
    return is_named_storage(pointer) ? pointer : term_unary(terms, TERM_BLOCK, pointer);
}

Term *term_parent(Terms *terms, Term *address) {
    if (address->kind == TERM_FIELD || address->kind == TERM_CONTAINER) return address->left;
    return is_named_storage(address) ? NULL : term_block(terms, address);
}

bool term_is_within(const Term *address, const Term *outer) {
    while (address != outer && address != address->root) address = address->left;
    return address == outer;
}

const Term *term_anchor(const Term *term) {
    while (term->left && term->kind != TERM_FRESH) term = term->left;
    return term;
}

const Field *term_last_field(const Term *address) {
    for (; address && address->kind != TERM_FRESH; address = address->left)
        if (address->kind == TERM_FIELD) return address->entity;
    return NULL;
}

Term *term_named_part(const Term *address) {
    for (; address && address->kind != TERM_FRESH; address = address->left)
        if (address->kind == TERM_FIELD || address->kind == TERM_GLOBAL) return (Term *)address;
    return NULL;
}

const Place *term_place(const Term *address) {
    if (address && address->kind == TERM_FIELD) return &((const Field *)address->entity)->place;
    return address && address->kind == TERM_GLOBAL ? &((const Symbol *)address->entity)->place : NULL;
}

Term *term_whole(Term *pointer) {
    while (pointer->kind == TERM_FIELD || pointer->kind == TERM_CONTAINER) pointer = pointer->left;
    return pointer;
}

bool term_varies_by_call(const Term *term) {
    if (!term) return false;
    if (term->kind == TERM_INITIAL && term->left->kind == TERM_LOCAL) return term_has(term, TERM_IS_ENTRY);
    if (term->kind >= TERM_SUM) return term_varies_by_call(term->left) || term_varies_by_call(term->right);
    return term_anchor(term)->kind == TERM_FRESH && !term_has(term, TERM_IS_VAGUE);
}

bool term_is_in_reals(const Terms *terms, const Term *address) {
    const Term *holder =
        address->root->kind == TERM_INITIAL && address->kind != TERM_FIELD ? address->root->left : NULL;
    if (holder && holder->kind == TERM_LOCAL)
        return terms->function->variables[holder->number].leads_to_reals;
    return holder && holder->kind == TERM_FIELD && ((const Field *)holder->entity)->leads_to_reals;
}
