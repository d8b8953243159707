#include "engine/state/changes.h"

bool term_is_rewritten(const Term *term) {
    if (!term) return false;
    if (term->kind == TERM_INITIAL) return term->left->kind != TERM_LOCAL && term->left->cell;
    return term->kind >= TERM_SUM && (term_is_rewritten(term->left) || term_is_rewritten(term->right));
}

bool term_is_test_of_change(const Term *term) { return term_is_rewritten(term) && term_varies_by_call(term); }

static bool is_change_symbol(const void *terms, uint32_t symbol) {
    return term_is_test_of_change(((const Terms *)terms)->all[symbol]);
}

bool frame_tests_change(const Frame *frame, Guard guard) {
    return guard_count(frame->guards, guard, 1, is_change_symbol, &frame->terms) > 0;
}
