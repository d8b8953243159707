// Marks lasting uses. They have no guards: one path with such a use is enough to refuse an edit.
#include "engine/state/lasting.h"

#include "engine/state/memory_read.h"

enum { MAX_DEPTH = 200 };

typedef struct {
    Frame *frame;
    const Step *inner;
    unsigned depth;
} Marker;

static void mark_value(Marker *marker, const Value *pointers);

// Returns whether that was news.
static bool mark_track(const Marker *marker, Term *term) {
    Track *track = frame_track(marker->frame, term);
    if (track->lineage.lasting_use) return false;
    track->lineage.lasting_use = step_keep(marker->frame->results, frame_step(marker->frame, marker->inner));
    return track->lineage.lasting_use != NULL;
}

static void mark_cells(Marker *marker, Term *address) {
    if (address->is_visited || (address->kind == TERM_FIELD && !((const Field *)address->entity)->owner))
        return;
    address->is_visited = true;
    guards_spend(marker->frame->guards, 1);
    if (address->cell) mark_value(marker, address->cell);
    for (Term *child = address->first_child; child; child = child->next_sibling) mark_cells(marker, child);
    address->is_visited = false;
}

static void mark_contents(Marker *marker, Term *address) {
    if (!address->cell) mark_value(marker, memory_read(marker->frame, address));
    mark_cells(marker, address);
}

static void mark_pointer(Marker *marker, Term *pointer) {
    Terms *terms = &marker->frame->terms;
    Term *root = pointer->root;
    if (root->kind < TERM_LOCAL || term_has(root, TERM_IS_NUMBER)) return;
    if (pointer->kind == TERM_CONTENTS) {
        if (term_has(pointer, TERM_IS_ENTRY) && !term_is_in_reals(terms, pointer->left))
            mark_track(marker, pointer);
        if (pointer->left->root->candidates) mark_pointer(marker, pointer->left->root);
    } else if (root->kind == TERM_LOCAL || root->kind == TERM_GLOBAL) {
        mark_contents(marker, term_block(terms, pointer));
    } else if ((root->kind == TERM_OBJECT || root->candidates || term_is_provided(root)) &&
               mark_track(marker, root)) {
        Term *block = term_find(terms, TERM_BLOCK, root, NULL, 0, NULL);
        if (root->candidates) mark_value(marker, root->candidates);
        if (block) mark_cells(marker, block);
    }
}

static void mark_value(Marker *marker, const Value *pointers) {
    if (marker->depth == MAX_DEPTH) return;
    marker->depth++;
    EACH_CHOICE(choice, pointers) mark_pointer(marker, choice->term);
    marker->depth--;
}

void lasting_mark(Frame *frame, const Value *pointers, const Step *inner) {
    mark_value(&(Marker){frame, inner, 0}, pointers);
}

void lasting_mark_contents(Frame *frame, Term *address, const Step *inner) {
    mark_contents(&(Marker){frame, inner, 0}, address);
}

void lasting_mark_argument(Frame *frame, uint32_t index) {
    if (!call_argument_is_aggregate(frame, index)) {
        lasting_mark(frame, frame->now.arguments[index], NULL);
        return;
    }
    EACH_CHOICE(address, frame->now.arguments[index]) lasting_mark_contents(frame, address->term, NULL);
}

void lasting_mark_pointees(Frame *frame, uint32_t index) {
    if (frame->function->ir->exprs[call_argument(frame, index)->value].shape != IR_POINTER) return;
    EACH_CHOICE(choice, frame->now.arguments[index]) {
        if (choice->term->root->kind < TERM_LOCAL) continue;
        Term *block = term_block(&frame->terms, choice->term);
        if (term_may_hold_pointers(block)) lasting_mark_contents(frame, block, NULL);
    }
}
