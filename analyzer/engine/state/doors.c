// Marks buffers as gone, through every pointer that leads to them.
#include "engine/state/doors.h"

#include "engine/state/memory_read.h"
#include "engine/state/value.h"

enum { MAX_GONE_NODES = 200, MAX_DEPTH = 2000 };

// One walk through the memory.
typedef struct {
    Frame *frame;
    Cause cause;
    bool ignores_conditions;
    uint32_t depth; // how many pointers it has followed in a row
} Exit;

static void leave_by_pointer(Exit *exit, Term *pointer, Guard guard);
static void leave_contents(Exit *exit, Term *address, Guard guard);

static bool is_too_large(const Frame *frame, Guard guard) {
    return guard_size(frame->guards, guard, MAX_GONE_NODES) == MAX_GONE_NODES;
}

void give_up_judging(Frame *frame, Track *track, Guard guard, Cause cause) {
    if (!guard) return;
    GiveUp *known = track->give_ups;
    while (known && (known->cause.reason != cause.reason || known->cause.is_loan != cause.is_loan))
        known = known->earlier;
    if (known) {
        known->guard = is_too_large(frame, known->guard) ? GUARD_ALWAYS : either(frame, known->guard, guard);
        return;
    }
    GiveUp added = {cause, guard, frame_step(frame, NULL), track->give_ups};
    track->give_ups = arena_copy(frame->arena, &added, sizeof added);
}

// The contents of a container of the caller's, from which the function has taken an element.
static bool is_drained(const Track *track) {
    const Term *cell = track->handed && track->term->kind == TERM_INITIAL ? track->term->left : NULL;
    return cell && cell->kind == TERM_FIELD && ((const Field *)cell->entity)->is_contents;
}

// Returns whether that was news.
static bool mark_gone(Frame *frame, Track *track, Guard guard, Cause cause) {
    // Code that empties a container is seen to, however often it loops and however deep it recurses.
    bool is_repetition = cause.reason == REASON_LOOP || cause.reason == REASON_RECURSION;
    if (is_repetition && (track_is_contents(frame, track) || is_drained(track)) && !track->released)
        return false;
    EACH_REFERENCE(reference, track) mark_gone(frame, reference, guard, cause);
    Guard gone = either(frame, track->gone, guard);
    Guard kept = cause.is_loan ? track->kept : either(frame, track->kept, guard);
    Guard handed = cause.reason ? track->handed : either(frame, track->handed, guard);
    if (gone == track->gone && kept == track->kept && handed == track->handed) return false;
    give_up_judging(frame, track, cause.reason ? guard : GUARD_NEVER, cause);
    // Giving up on more paths is always safe.
    if (track->gone && is_too_large(frame, gone)) {
        gone = GUARD_ALWAYS;
        if (kept) kept = GUARD_ALWAYS;
        give_up_judging(frame, track, GUARD_ALWAYS, cause.reason ? cause : because(REASON_TANGLED));
    }
    if (gone != track->gone || kept != track->kept) track->gone_order = ++frame->order;
    bool is_news = gone != track->gone || kept != track->kept || !is_too_large(frame, handed);
    track->gone = gone;
    track->kept = kept;
    if (is_news) track->handed = handed;
    return is_news;
}

static bool is_followed(const Term *root) {
    return root->kind == TERM_OBJECT || term_is_provided(root) || (root->track && root->track->references);
}

static bool leave(const Exit *exit, Term *term, Guard guard) {
    return mark_gone(exit->frame, frame_track(exit->frame, term), guard, exit->cause);
}

static void leave_by_value(Exit *exit, const Value *pointers, Guard guard) {
    EACH_CHOICE(choice, pointers) {
        if (choice->term->root->kind < TERM_LOCAL ||
            (term_is_blank(choice->term) && !is_followed(choice->term)))
            continue;
        leave_by_pointer(exit, choice->term,
                         exit->ignores_conditions ? guard : both(exit->frame, guard, choice->guard));
    }
}

// An owner takes one of the candidates, and which one is not known.
static void leave_candidates(const Exit *exit, Term *unknown, Guard guard) {
    if (!unknown->candidates || !leave(exit, unknown, guard)) return;
    Exit each = *exit;
    if (!each.cause.reason && !unknown->is_swept) each.cause = because(REASON_UNKNOWN_INDEX);
    EACH_CHOICE(candidate, unknown->candidates) {
        if (track_is_buffer(candidate->term->root->track)) exit->frame->buffer_order = exit->frame->order;
        leave_by_pointer(&each, candidate->term, guard);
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

static void leave_cells(Exit *exit, Term *address, Guard guard) {
    guards_spend(exit->frame->guards, 1);
    if (term_is_loan(address)) {
        forget_loan(exit->frame, address);
        return;
    }
    if (address->cell) leave_by_value(exit, address->cell, unless(exit->frame, guard, address->settled));
    for (Term *child = address->first_child; child; child = child->next_sibling)
        leave_cells(exit, child, guard);
}

static void leave_contents(Exit *exit, Term *address, Guard guard) {
    if (address->is_visited || guards_exhausted(exit->frame->guards)) return;
    address->is_visited = true;
    if (!address->cell) leave_by_value(exit, memory_read(exit->frame, address), guard);
    leave_cells(exit, address, guard);
    address->is_visited = false;
}

static void leave_original_contents(Exit *exit, Term *contents, Guard guard) {
    bool has_aliases = contents->left->root->candidates != NULL;
    if (!has_aliases &&
        (!term_has(contents, TERM_IS_ENTRY) || term_is_in_reals(&exit->frame->terms, contents->left)))
        return;
    if (!leave(exit, contents, guard) || !has_aliases) return;
    const Value *aliases = memory_aliases(exit->frame, contents->left);
    EACH_CHOICE(alias, aliases) leave_contents(exit, alias->term, guard);
}

static void leave_target(Exit *exit, Term *pointer, Guard guard) {
    Terms *terms = &exit->frame->terms;
    Term *root = pointer->root;
    if (!guard || root->kind < TERM_LOCAL || term_is_view(pointer) || term_has(root, TERM_IS_NUMBER)) return;
    if (pointer->kind == TERM_CONTENTS) {
        leave_original_contents(exit, pointer, guard);
        return;
    }
    // The address of a member leads to the rest of its struct only for code that links structs by members.
    bool is_member = pointer->kind == TERM_FIELD || pointer->kind == TERM_DECAY;
    if (root->kind == TERM_LOCAL || root->kind == TERM_GLOBAL || (is_member && exit->cause.is_loan)) {
        leave_contents(exit, term_block(terms, pointer), guard);
        return;
    }
    leave_candidates(exit, root, guard);
    if (!is_followed(root) || !leave(exit, root, guard)) return;
    Term *block = term_find(terms, TERM_BLOCK, root, NULL, 0, NULL);
    if (block) leave_cells(exit, block, guard);
}

static void leave_by_pointer(Exit *exit, Term *pointer, Guard guard) {
    if (exit->depth == MAX_DEPTH) guards_exhaust(exit->frame->guards);
    // Past the budget guards are nonsense, so in a circle of pointers the news would never end.
    if (guards_exhausted(exit->frame->guards)) return;
    exit->depth++;
    leave_target(exit, pointer, guard);
    exit->depth--;
}

void hand_over(Frame *frame, Term *pointer, Guard guard) {
    leave_by_pointer(&(Exit){.frame = frame}, pointer, guard);
}

void give_up(Frame *frame, Term *pointer, Guard guard, Cause cause) {
    leave_by_pointer(&(Exit){.frame = frame, .cause = cause}, pointer, guard);
}

void give_up_value(Frame *frame, const Value *pointers, Guard guard, Cause cause) {
    leave_by_value(&(Exit){.frame = frame, .cause = cause}, pointers, guard);
}

void give_up_contents(Frame *frame, Term *address, Guard guard, Cause cause) {
    leave_contents(&(Exit){.frame = frame, .cause = cause}, address, guard);
}

void give_up_all_contents(Frame *frame, Term *address, Cause cause) {
    leave_contents(&(Exit){.frame = frame, .cause = cause, .ignores_conditions = true}, address,
                   GUARD_ALWAYS);
}

static bool is_of_unknown_element(const void *terms, uint32_t symbol) {
    return ((const Terms *)terms)->all[symbol]->cause == REASON_UNKNOWN_INDEX;
}

void hand_over_swept(Frame *frame, Term *unknown, Guard guard) {
    give_up(frame, unknown, guard, because(REASON_UNKNOWN_INDEX));
    Guard whatever_flags =
        on_path(frame, guard_forget(frame->guards, guard, is_of_unknown_element, &frame->terms));
    EACH_CHOICE(candidate, unknown->candidates) {
        Term *element = candidate->term;
        if (!is_followed(element)) continue;
        // The flags of one element cannot be read, but the owner check holds a field's release against them.
        Track *track = frame_track(frame, element);
        mark_gone(frame, track,
                  both(frame, track->came_owned || track_is_counted(track) ? whatever_flags : guard,
                       candidate->guard),
                  HANDED_OVER);
    }
}

void doors_restore(Frame *frame, Track *track, Guard guard, Cause cause) {
    uint32_t order = track->gone_order;
    mark_gone(frame, track, guard, cause);
    track->gone_order = order;
}

void doors_flush(Frame *frame) {
    for (guint i = 0; i < frame->spills->len; i++) {
        Choice spill = g_array_index(frame->spills, Choice, i);
        give_up(frame, spill.term, spill.guard, because(REASON_TANGLED));
    }
    if (frame->spills->len) g_array_set_size(frame->spills, 0);
}

// The earliest is the cause: later ones only meet a buffer that is out of sight already.
const GiveUp *track_give_up(const Frame *frame, const Track *track, Guard among) {
    if (!track->give_ups) return NULL;
    Guard open =
        unless(frame, both(frame, among, track->acquired), either(frame, track->released, track->handed));
    const GiveUp *first = NULL;
    for (const GiveUp *give_up = track->give_ups; give_up; give_up = give_up->earlier)
        if (overlap(frame, give_up->guard, open)) first = give_up;
    return first;
}
