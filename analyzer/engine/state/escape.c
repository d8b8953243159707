// Marks buffers as gone, through every pointer that leads to them.
#include "engine/state/escape.h"

#include "engine/state/memory_read.h"

enum { MAX_GONE_NODES = 200, MAX_ESCAPE_DEPTH = 2000 };

// Returns whether that was news.
static bool mark_gone(Frame *frame, Term *term, Guard guard, Away away) {
    Track *track = frame_track(frame, term);
    Guard gone = either(frame, track->gone, guard);
    Guard kept = away == AWAY_KEPT ? either(frame, track->kept, guard) : track->kept;
    bool is_news = gone != track->gone || kept != track->kept;
    // Giving up on more paths is always safe.
    if (is_news && guard_size(frame->guards, gone, MAX_GONE_NODES) == MAX_GONE_NODES && track->gone) {
        gone = GUARD_ALWAYS;
        if (kept) kept = GUARD_ALWAYS;
    }
    if (is_news) track->gone_order = ++frame->order;
    track->gone = gone;
    track->kept = kept;
    return is_news;
}

static void escape_candidates(Frame *frame, Term *unknown, Guard guard, Away away) {
    if (!unknown->candidates || !mark_gone(frame, unknown, guard, away)) return;
    EACH_CHOICE(candidate, unknown->candidates) {
        if (track_is_buffer(candidate->term->root->track)) frame->buffer_order = frame->order;
        escape_term(frame, candidate->term, guard, away);
    }
}

// Code that is out of sight may replace a holder's loan, or pass it on.
static void forget_loan(Frame *frame, Term *slot) {
    if (!slot->cell) return;
    EACH_CHOICE(view, slot->cell) {
        Track *lent = view->term->root->track;
        if (lent && !lent->lineage.lasting_use) lent->lineage.lasting_use = lent->lineage.lent_at;
    }
    slot->cell = term_constant(&frame->terms, 0)->alone;
}

static void escape_cells(Frame *frame, Term *address, Guard guard, Away away) {
    guards_spend(frame->guards, 1);
    if (term_is_loan(address)) {
        forget_loan(frame, address);
        return;
    }
    if (address->cell) escape_value(frame, address->cell, guard, away);
    for (Term *child = address->first_child; child; child = child->next_sibling)
        escape_cells(frame, child, guard, away);
}

void escape_contents(Frame *frame, Term *address, Guard guard, Away away) {
    if (address->is_visited || guards_exhausted(frame->guards)) return;
    address->is_visited = true;
    if (!address->cell) escape_value(frame, memory_read(frame, address), guard, away);
    escape_cells(frame, address, guard, away);
    address->is_visited = false;
}

static void escape_original_contents(Frame *frame, Term *contents, Guard guard, Away away) {
    bool has_aliases = contents->left->root->candidates != NULL;
    if (!has_aliases &&
        (!term_has(contents, TERM_IS_ENTRY) || term_is_in_reals(&frame->terms, contents->left)))
        return;
    if (!mark_gone(frame, contents, guard, away) || !has_aliases) return;
    const Value *aliases = memory_aliases(frame, contents->left);
    EACH_CHOICE(alias, aliases) escape_contents(frame, alias->term, guard, away);
}

static void escape_target(Frame *frame, Term *pointer, Guard guard, Away away) {
    Term *root = pointer->root;
    if (!guard || root->kind < TERM_LOCAL || pointer->kind == TERM_VIEW || term_has(root, TERM_IS_NUMBER))
        return;
    if (pointer->kind == TERM_CONTENTS) {
        escape_original_contents(frame, pointer, guard, away);
        return;
    }
    // The address of a member leads to the rest of its struct only for code that links structs by members.
    bool is_member = pointer->kind == TERM_FIELD || pointer->kind == TERM_DECAY;
    bool is_variable = root->kind == TERM_LOCAL || root->kind == TERM_GLOBAL;
    if (is_variable || (is_member && away == AWAY_LENT)) {
        escape_contents(frame, term_block(&frame->terms, pointer), guard, away);
        return;
    }
    escape_candidates(frame, root, guard, away);
    if (root->kind != TERM_OBJECT && !term_is_provided(root)) return;
    if (!mark_gone(frame, root, guard, away)) return;
    Term *block = term_find(&frame->terms, TERM_BLOCK, root, NULL, 0, NULL);
    if (block) escape_cells(frame, block, guard, away);
}

void escape_term(Frame *frame, Term *pointer, Guard guard, Away away) {
    if (frame->escape_depth == MAX_ESCAPE_DEPTH) guards_exhaust(frame->guards);
    // Past the budget guards are nonsense, so in a circle of pointers the news would never end.
    if (guards_exhausted(frame->guards)) return;
    frame->escape_depth++;
    escape_target(frame, pointer, guard, away);
    frame->escape_depth--;
}

void escape_value(Frame *frame, const Value *pointers, Guard guard, Away away) {
    EACH_CHOICE(choice, pointers) {
        if (choice->term->root->kind < TERM_LOCAL || term_is_blank(choice->term)) continue;
        // What a summary gives up on, it gives up on whole: the conditions are what it could not afford.
        escape_term(frame, choice->term, frame->is_giving_up ? guard : both(frame, guard, choice->guard),
                    away);
    }
}

void doors_flush(Frame *frame) {
    for (guint i = 0; i < frame->spills->len; i++) {
        Choice spill = g_array_index(frame->spills, Choice, i);
        escape_term(frame, spill.term, spill.guard, AWAY_KEPT);
    }
    if (frame->spills->len) g_array_set_size(frame->spills, 0);
}
