// Stores, reads and uses the slots of holders.
#include "engine/state/loans.h"

#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/holders.h"
#include "engine/state/lasting.h"
#include "engine/state/lifetime.h"
#include "engine/state/memory_write.h"
#include "engine/state/value.h"

static bool can_hold(const Term *holder) { return holder->kind == TERM_OBJECT || term_is_provided(holder); }

// A slot with no name is numbered after the term that fills it, and apart from the named ones.
static Term *slot_address(Frame *frame, Term *holder, LoanSlot slot, const Term *filler) {
    int64_t number = slot.name ? program_slot_number(slot.name) : -(int64_t)filler->id;
    return term_make(&frame->terms, TERM_FIELD, holder, slot.key, number, &frame->program->loan);
}

static void note_lent(Frame *frame, Term *root) {
    if (!can_hold(root)) {
        lasting_mark(frame, root->alone, NULL);
        return;
    }
    Track *track = frame_track(frame, root);
    if (!track->lineage.lent_at) track->lineage.lent_at = step_keep(frame->results, frame_step(frame, NULL));
    // A table of pointers lends what it holds as well.
    Term *block = term_find(&frame->terms, TERM_BLOCK, root, NULL, 0, NULL);
    if (block && block->is_listed) lasting_mark_contents(frame, block, NULL);
}

static const Value *views_of(Frame *frame, const Value *buffers) {
    ValueBuilder builder;
    value_start(&builder);
    Term *none = term_constant(&frame->terms, 0);
    EACH_CHOICE(buffer, buffers) {
        Term *root = term_has(buffer->term->root, TERM_IS_NUMBER) ? none : buffer->term->root;
        if (root->kind >= TERM_LOCAL) note_lent(frame, root);
        value_add(frame, &builder, buffer->guard,
                  can_hold(root) ? term_make(&frame->terms, TERM_VIEW, root, none, 0, NULL) : none);
    }
    return value_finish(frame, &builder);
}

void loans_lend(Frame *frame, const Value *holders, LoanSlot slot, const Value *buffers, Guard guard) {
    const Value *views = views_of(frame, buffers);
    EACH_CHOICE(holder, holders) {
        Guard here = both(frame, guard, holder->guard);
        // A call that is given no place for its new holder makes none.
        if (holder->term->kind == TERM_INITIAL && term_is_provided(holder->term->left))
            here = unless(frame, here, term_is_zero(&frame->terms, holder->term->left));
        if (!overlap(frame, here, frame->path)) continue;
        if (!can_hold(holder->term)) {
            lasting_mark(frame, buffers, NULL);
            continue;
        }
        frame_track(frame, holder->term)->is_reconfigured = true;
        Term *address = slot_address(frame, holder->term, slot, views->choices[0].term);
        memory_store(frame, &(Store){.address = address, .value = views, .guard = here});
    }
}

// The first of a holder's own parts, among which its slots are.
static Term *first_part(const Term *holder) { return can_hold(holder) ? holder->first_child : NULL; }

void loans_inherit(Frame *frame, const Value *holders, const Value *sources, Guard guard) {
    EACH_CHOICE(source, sources) {
        if (source->term->root->kind < TERM_LOCAL) continue;
        // A caller may have lent it more than shows here.
        if (source->term->kind != TERM_OBJECT) note_lent(frame, source->term->root);
        for (Term *slot = first_part(source->term); slot; slot = slot->next_sibling)
            if (term_is_loan(slot) && slot->cell)
                loans_lend(frame, holders, (LoanSlot){0}, memory_load(frame, slot),
                           both(frame, guard, source->guard));
    }
}

const Value *loans_recall(Frame *frame, const Value *holders, LoanSlot slot) {
    ValueBuilder builder;
    value_start(&builder);
    EACH_CHOICE(holder, holders) {
        Term *address =
            can_hold(holder->term) && slot.name ? slot_address(frame, holder->term, slot, NULL) : NULL;
        const Value *views =
            address && address->cell ? memory_load(frame, address) : frame_fresh(frame, 0)->alone;
        EACH_CHOICE(view, views) {
            value_add(frame, &builder, both(frame, holder->guard, view->guard),
                      view->term->kind == TERM_VIEW ? view->term->left : view->term);
        }
    }
    return value_finish(frame, &builder);
}

const Value *loans_peek(Frame *frame, const Value *holders, LoanSlot slot) {
    ValueBuilder builder;
    value_start(&builder);
    EACH_CHOICE(holder, holders) {
        const Value *held = can_hold(holder->term) && slot.name
                                ? memory_load(frame, slot_address(frame, holder->term, slot, NULL))
                                : frame_fresh(frame, 0)->alone;
        value_add_all(frame, &builder, holder->guard, held);
    }
    return value_finish(frame, &builder);
}

// Loans that were taken over have slots with no name. A later store to the slot that they came under ends
// them.
bool loans_is_in_force(const Frame *frame, const Term *address) {
    if (!term_is_loan(address) || !address->cell) return false;
    for (const Term *slot = address->number < 0 ? first_part(address->left) : NULL; slot;
         slot = slot->next_sibling)
        if (term_is_loan(slot) && slot->cell && slot->written_at > address->written_at &&
            g_hash_table_contains(frame->program->contents_slots, GSIZE_TO_POINTER(slot->number)))
            return false;
    return true;
}

// A capture in a callee cannot tell memory from handles, and a graph needs only the first.
static void use_captured(Frame *frame, const Value *views, Guard guard, const Step *inner) {
    EACH_CHOICE(view, views) {
        const Track *track = view->term->root->track;
        const Event *release = track ? frame_last_event(frame, track, EVENT_RELEASED, GUARD_ALWAYS) : NULL;
        if (!release || !release->effect || release->effect->families[0]->is_memory)
            lifetime_use(frame, view->term->alone, both(frame, guard, view->guard), inner);
    }
}

// A slot whose key is not known may be any of the others.
static bool has_unknown_key(const Term *holder) {
    for (const Term *slot = first_part(holder); slot; slot = slot->next_sibling)
        if (term_is_loan(slot) && slot->right && slot->right->kind != TERM_CONSTANT) return true;
    return false;
}

void loans_operate(Frame *frame, const Value *holders, Guard guard, const Step *inner) {
    EACH_CHOICE(choice, holders) {
        Term *holder = choice->term;
        if (term_is_provided(holder) && holder->track) holder->track->is_operated = true;
        if (has_unknown_key(holder)) continue;
        for (Term *slot = first_part(holder); slot; slot = slot->next_sibling) {
            if (!loans_is_in_force(frame, slot)) continue;
            (slot->number < 0 ? use_captured : lifetime_use)(frame, memory_load(frame, slot),
                                                             both(frame, guard, choice->guard), inner);
        }
    }
}

void loans_adopt(Frame *frame, Term *holder, Guard guard) {
    for (const Term *slot = first_part(holder); slot; slot = slot->next_sibling) {
        for (uint32_t i = 0; term_is_loan(slot) && slot->cell && i < slot->cell->count; i++) {
            Choice view = slot->cell->choices[i];
            if (view.term->root != holder) hand_over(frame, view.term->root, both(frame, guard, view.guard));
        }
    }
}

void loans_begin_capture(Frame *frame) { frame->capture_order = ++frame->order; }

// What is acquired or released during a capture is so by the graph, each time that it runs.
void loans_end_capture(Frame *frame, const Value *graphs, Guard guard) {
    uint32_t began = frame->capture_order;
    frame->capture_order = 0;
    frame->ends_capture = true;
    EACH_TRACK(track, frame) {
        if (!began || track->captured_order < began || track->order > began || track->released) continue;
        if (track_is_buffer(track) ? track->lineage.family->is_memory : term_is_provided(track->term))
            loans_lend(frame, graphs, (LoanSlot){0}, track->term->alone, guard);
    }
}

Guard loans_where_recallable(const Frame *frame, const Track *track) {
    Guard where = GUARD_NEVER;
    for (const Holder *holder = track->holders; holder; holder = holder->next)
        if (term_is_loan(holder->address) && program_recalls(frame->program, holder->address->number))
            where = either(frame, where, both(frame, holder->guard, holders_reach(frame, holder->address)));
    return where;
}

// A holder that lives only in the struct that has the buffer, as its descriptor does, ends with that struct.
static bool is_sibling(const Track *holder, const Track *buffer) {
    const Term *home = NULL;
    for (const Holder *cell = holder->holders; cell; cell = cell->next) {
        if (cell->address->kind == TERM_LOCAL && cell->address->number != IR_RESULT) continue;
        if (cell->address->kind != TERM_FIELD || (home && home != cell->address->left)) return false;
        home = cell->address->left;
    }
    for (const Holder *cell = home && track_is_object(buffer) ? buffer->holders : NULL; cell;
         cell = cell->next)
        if (cell->address->kind == TERM_FIELD && cell->address->left == home && cell->pointer == buffer->term)
            return true;
    return false;
}

// A holder that is released or lost has ended its loans, unless it passed them on first.
static bool is_outstanding(const Frame *frame, const Track *buffer, const Holder *loan, Guard among) {
    const Track *holder = loan->address->root->track;
    Guard lent = both(frame, loan->guard, among);
    if (!holder || holder->lineage.lent_at || holder->lineage.lasting_use) return lent != GUARD_NEVER;
    if (track_is_object(holder)) {
        Guard reached = is_sibling(holder, buffer) ? GUARD_NEVER : holder->reached;
        lent = both(frame, lent, either(frame, reached, holder->gone));
    }
    return unless(frame, both(frame, lent, holder->acquired), holder->released) != GUARD_NEVER;
}

const Step *loans_lasting_use(const Frame *frame, const Track *track, Guard among) {
    if (track->lineage.lasting_use) return track->lineage.lasting_use;
    for (const Holder *loan = track->holders; loan; loan = loan->next)
        if (term_is_loan(loan->address) && is_outstanding(frame, track, loan, among))
            return track->lineage.lent_at;
    return NULL;
}

bool loans_reach_caller(const Frame *frame, const Track *track) {
    for (const Holder *loan = track->holders; loan; loan = loan->next) {
        if (!term_is_loan(loan->address) || !is_outstanding(frame, track, loan, frame->returned)) continue;
        const Track *holder = loan->address->root->track;
        if (!track_is_object(holder) || !holder->term->saved || holder->gone || holder->lineage.lent_at ||
            holder->lineage.lasting_use)
            return false;
    }
    return !track->lineage.lasting_use;
}

void loans_note_stored(Frame *frame, const Value *views) {
    EACH_CHOICE(view, views) {
        if (view->term->kind == TERM_VIEW) note_lent(frame, view->term->left->root);
    }
}
