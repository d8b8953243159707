// Everything that arose in the function is noise, unless the caller gets to see it.
#include "engine/summary/noise.h"

#include "engine/summary/visibility.h"

bool term_is_own_unknown(const Term *term) {
    // Reals are not followed, so a pure function of one seems to be of a constant.
    if (term->kind == TERM_OPERATION && term->entity && term->right && term->right->kind <= TERM_LITERAL &&
        term->left->kind <= TERM_LITERAL)
        return true;
    if (term->kind == TERM_SUM || term->kind == TERM_OPERATION)
        return term_is_own_unknown(term->left) || (term->right && term_is_own_unknown(term->right));
    const Term *anchor = term_anchor(term);
    return anchor->kind == TERM_FRESH ? !anchor->candidates
                                      : anchor->kind == TERM_OBJECT && term->kind == TERM_INITIAL;
}

// The caller gets the number itself, and may test it.
static void keep_stored(Noise *noise, const Term *term) {
    if (!term || term_has(term, TERM_IS_VAGUE)) return;
    noise->is_noise[term->id] = false;
    if (term->kind == TERM_FRESH) return;
    keep_stored(noise, term->left);
    keep_stored(noise, term->right);
}

// The caller learns which elements a loop reaches from the tests of its counter.
static void keep_counters(Noise *noise, const Term *place) {
    for (; place && place->kind != TERM_FRESH; place = place->left) {
        const Term *index = place->kind == TERM_ELEMENT ? place->right : NULL;
        if (index && index->kind == TERM_SUM) index = index->left;
        if (!index || !term_has(index, TERM_IS_COUNTER) || !noise->is_noise[index->id]) continue;
        noise->is_noise[index->id] = false;
        for (uint32_t id = index->id; id < noise->symbol_count; id++) {
            const Term *test = noise->frame->terms.all[id];
            if (test->kind == TERM_OPERATION && (test->left == index || test->right == index))
                noise->is_noise[id] = false;
        }
    }
}

// A comparison of two of the caller's numbers, such as a check of shapes.
static bool is_check(const Term *term) {
    return term->kind == TERM_OPERATION && !term->entity && term->number == IR_SUBTRACT &&
           !term_has(term, TERM_IS_LATE);
}

static bool keep_check(const void *context, uint32_t symbol) {
    const Noise *noise = context;
    if (is_check(noise->frame->terms.all[symbol])) noise->is_noise[symbol] = false;
    return false;
}

static void mark(Noise *noise) {
    Frame *frame = noise->frame;
    noise->symbol_count = frame->terms.count;
    noise->is_noise = ARENA_ARRAY(frame->arena, bool, noise->symbol_count);
    for (uint32_t id = 1; id < noise->symbol_count; id++) {
        const Term *term = frame->terms.all[id];
        noise->is_noise[id] =
            term->is_bookkeeping || term_is_in_sealed(term) || is_check(term) || term_is_own_unknown(term);
    }
    for (guint i = 0; i < frame->cells->len; i++) {
        Term *address = frame->cells->pdata[i];
        if (!cell_visibility(frame, address)) continue;
        if (term_anchor(address)->kind != TERM_GLOBAL) keep_counters(noise, address);
        EACH_CHOICE(choice, address->cell) {
            if (term_has(choice->term, TERM_IS_LATE) && !term_has(choice->term, TERM_IS_COUNTER))
                keep_stored(noise, choice->term);
        }
    }
    EACH_TRACK(track, frame) {
        if (track->released && term_is_callers(track->term)) keep_counters(noise, track->term);
    }
}

Noise noise_find(Frame *frame) {
    Noise noise = {.frame = frame};
    mark(&noise);
    return noise;
}

void noise_keep_checks(Noise *noise, Guard guard) {
    guard_count(noise->frame->guards, guard, 1, keep_check, noise);
}

bool noise_has(const void *noise, uint32_t symbol) {
    return symbol < ((const Noise *)noise)->symbol_count && ((const Noise *)noise)->is_noise[symbol];
}

Guard noise_forget(const Noise *noise, Guard guard) {
    return guard_forget(noise->frame->guards, guard, noise_has, noise);
}
