#include "engine/state/sharing.h"

#include "engine/state/value.h"

enum { MAX_BLOCKS = 4 };

Guard sharing_unowned(Frame *frame, const Track *object) {
    Guard unowned = unless(frame, on_path(frame, object->acquired), object->gone);
    for (const Event *event = object->events; event && unowned; event = event->earlier)
        if (event->kind == EVENT_STORED && term_is_shared_cell(event->address) && event->address->cell)
            unowned = unless(frame, unowned, value_is(event->address->cell, object->term));
    return unowned;
}

static bool is_enclosed(const Track *track, unsigned depth) {
    const Event *store = track->events;
    while (store && (store->kind != EVENT_STORED || store->address->root->kind == TERM_LOCAL ||
                     store->address->root == track->term))
        store = store->earlier;
    if (!store || depth == MAX_BLOCKS) return false;
    const Track *block = store->address->root->track;
    if (!track_is_object(block)) return sharing_leads_to(store->address);
    return block->lineage.is_managed || is_enclosed(block, depth + 1);
}

bool sharing_encloses(const Track *track) { return is_enclosed(track, 0); }

bool sharing_leads_to(const Term *term) {
    while (term && term->kind != TERM_FRESH && !term_is_shared_cell(term)) term = term->left;
    return term && term->kind != TERM_FRESH;
}
