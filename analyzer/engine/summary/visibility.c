// Walks from a term up to the argument or the global that it is reached from.
#include "engine/summary/visibility.h"

bool term_is_in_dissolved(const Term *term) {
    for (term = term->left; term && term->kind != TERM_FRESH; term = term->left)
        if (term->is_dissolved) return true;
    return false;
}

bool term_is_in_sealed(const Term *term) {
    if (term->kind == TERM_CONTENTS) term = term->left;
    if (term->kind == TERM_BLOCK) term = term->left;
    for (term = term->left; term && term->kind != TERM_FRESH; term = term->left)
        if (term->is_sealed) return true;
    return false;
}

bool term_is_callers(const Term *term) {
    return term_has(term, TERM_IS_ENTRY) && term->root->kind != TERM_LOCAL &&
           !term_is_unfollowed(term_anchor(term)) && !term_is_in_dissolved(term) && !term_is_in_sealed(term);
}

// An element whose index the caller cannot know, and that no loop runs through.
bool term_is_unplaceable(const Term *term) {
    for (; term && term->kind != TERM_FRESH; term = term->left) {
        const Term *index = term->kind == TERM_ELEMENT ? term->right : NULL;
        if (index && index->kind == TERM_SUM) index = index->left;
        if (index && term_has(index, TERM_IS_LATE) && !term_has(index, TERM_IS_COUNTER)) return true;
    }
    return false;
}

bool term_is_in_unknown_table(const Term *term) {
    return term_anchor(term)->kind == TERM_GLOBAL && term_is_unplaceable(term);
}

Term *status_cell(Frame *frame) {
    Term *result = term_local(&frame->terms, IR_RESULT);
    return frame->function->ir->variables[IR_RESULT].shape == IR_INTEGER ? result : NULL;
}

Guard cell_visibility(Frame *frame, Term *address) {
    const Term *root = address->root;
    if (!address->cell || address == status_cell(frame) || address->is_collapsed) return GUARD_NEVER;
    if (root->kind == TERM_OBJECT && root->track->lineage.is_enclosed) return GUARD_NEVER;
    if (root->kind == TERM_OBJECT)
        return unless(frame, both(frame, root->track->acquired, root->track->reached), root->track->released);
    return root->kind == TERM_LOCAL ? root->number == IR_RESULT : term_is_callers(address);
}
