// A frame, its terms and its tracks all lie in its arena. What lies outside only grows, and is cut back.
#include "engine/bookmark.h"

Bookmark bookmark_set(const Frame *frame) {
    return (Bookmark){arena_save(frame->arena), guards_spent(frame->guards), frame->cells->len,
                      frame->tracks->len};
}

void bookmark_return(Frame *frame, Bookmark bookmark) {
    Terms terms = frame->terms;
    g_clear_pointer(&frame->stand_ins, g_hash_table_unref);
    arena_restore(frame->arena, bookmark.image);
    frame->stand_ins = NULL;
    terms.count = frame->terms.count;
    frame->terms = terms;
    terms_reindex(&frame->terms);
    g_ptr_array_set_size(frame->cells, (gint)bookmark.cell_count);
    g_ptr_array_set_size(frame->tracks, (gint)bookmark.track_count);
    guards_refund(frame->guards, guards_spent(frame->guards) - bookmark.steps);
}
