#include "engine/state/changes.h"

bool term_is_rewritten(const Term *term) {
    if (!term) return false;
    if (term->kind == TERM_INITIAL) return term->left->kind != TERM_LOCAL && term->left->cell;
    return term->kind >= TERM_SUM && (term_is_rewritten(term->left) || term_is_rewritten(term->right));
}

// It reads a field that this function leaves alone in an argument after the first, such as its input's size.
static bool reads_input(const Term *term) {
    if (!term) return false;
    if (term->kind >= TERM_SUM) return reads_input(term->left) || reads_input(term->right);
    if (!term_is_provided(term) || term->left->kind != TERM_FIELD || term->left->left->is_listed)
        return false;
    const Term *anchor = term_anchor(term);
    return anchor->kind == TERM_LOCAL && anchor->number > IR_FIRST_PARAMETER;
}

bool term_is_test_of_change(const Term *term) {
    return term_is_rewritten(term) && (term_varies_by_call(term) || reads_input(term));
}

static bool is_change_symbol(const void *terms, uint32_t symbol) {
    return term_is_test_of_change(((const Terms *)terms)->all[symbol]);
}

bool frame_tests_change(const Frame *frame, Guard guard) {
    return guard_count(frame->guards, guard, 1, is_change_symbol, &frame->terms) > 0;
}
