// Copies terms and guards out of a frame, each once.
#include "engine/summary/summary.h"

void saver_init(Saver *saver, Frame *frame) {
    *saver =
        (Saver){frame, g_array_new(false, true, sizeof(SavedTerm)),
                g_array_new(false, true, sizeof(GuardNode)), g_hash_table_new(NULL, NULL), g_ptr_array_new()};
    g_array_set_size(saver->terms, 1);
    g_array_set_size(saver->guards, 2);
}

uint32_t saver_term(Saver *saver, Term *term) {
    if (!term || term->saved) return term ? term->saved : 0;
    SavedTerm saved = {term->kind,
                       term->flags,
                       term->cause,
                       saver_term(saver, term->left),
                       saver_term(saver, term->right),
                       term->possible,
                       term->number,
                       term->entity};
    if (term->kind == TERM_OBJECT) {
        saved.entity = ARENA_NEW(saver->frame->results, SavedObject);
        g_ptr_array_add(saver->objects, term->track);
    }
    term->saved = saver->terms->len;
    g_array_append_val(saver->terms, saved);
    return term->saved;
}

Guard saver_guard(Saver *saver, Guard guard) {
    if (guard <= GUARD_ALWAYS) return guard;
    Guard saved = GPOINTER_TO_UINT(g_hash_table_lookup(saver->saved_guards, GUINT_TO_POINTER(guard)));
    if (saved) return saved;
    GuardNode node = guard_node(saver->frame->guards, guard);
    node.symbol = saver_term(saver, saver->frame->terms.all[node.symbol]);
    node.low = saver_guard(saver, node.low);
    node.high = saver_guard(saver, node.high);
    saved = saver->guards->len;
    g_array_append_val(saver->guards, node);
    g_hash_table_insert(saver->saved_guards, GUINT_TO_POINTER(guard), GUINT_TO_POINTER(saved));
    return saved;
}

void saver_finish(Saver *saver, Summary *summary) {
    Arena *arena = saver->frame->results;
    summary->terms = arena_copy(arena, saver->terms->data, saver->terms->len * sizeof(SavedTerm));
    summary->term_count = saver->terms->len;
    summary->guards = arena_copy(arena, saver->guards->data, saver->guards->len * sizeof(GuardNode));
    summary->guard_count = saver->guards->len;
    g_array_unref(saver->terms);
    g_array_unref(saver->guards);
    g_hash_table_unref(saver->saved_guards);
    g_ptr_array_unref(saver->objects);
}

const SavedTerm *summary_anchor(const Summary *summary, uint32_t term) {
    const SavedTerm *saved = &summary->terms[term];
    while (saved->left && saved->kind != TERM_FRESH) saved = &summary->terms[saved->left];
    return saved;
}

bool summary_releases_field(const Summary *summary, const Field *field) {
    for (uint32_t i = 0; summary && i < summary->effect_count; i++) {
        if (summary->effects[i].kind != SAVED_RELEASE) continue;
        for (uint32_t term = summary->effects[i].subject; term; term = summary->terms[term].left)
            if (summary->terms[term].entity == field) return true;
    }
    return false;
}
