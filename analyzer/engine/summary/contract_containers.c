// Keeps a container's bookkeeping out of the summary.
#include "engine/state/doors.h"
#include "engine/state/enclosure.h"
#include "engine/state/holders.h"
#include "engine/state/lifetime.h"
#include "engine/state/value.h"
#include "engine/summary/contract.h"

enum { MAX_TESTS_OF_ADDITION = 6 };

typedef struct {
    const Terms *terms;
    const Term *array;
    bool has_status;
} Growth;

// A number that is kept beside the array: its length, or its capacity.
static bool is_beside(const Term *term, const Term *array) {
    if (!term) return false;
    if (term->kind >= TERM_SUM) return is_beside(term->left, array) || is_beside(term->right, array);
    return term->kind == TERM_INITIAL && term->left->kind == array->kind && term->left->left == array->left &&
           term->left != array;
}

// The first status is the latest, and so the new block's own.
static bool mark_bookkeeping(const void *context, uint32_t symbol) {
    Growth *growth = (Growth *)context;
    Term *term = growth->terms->all[symbol];
    bool is_status = term_has(term, TERM_IS_STATUS) && !growth->has_status;
    growth->has_status |= is_status;
    term->is_bookkeeping |= is_status || is_beside(term, growth->array);
    return false;
}

// The function has the one new block for the array, which took over the old one's elements.
static const Track *grown_block(const Term *array) {
    const Track *grown = NULL;
    EACH_CHOICE(block, array->cell) {
        if (!track_is_object(block->term->track)) continue;
        if (grown || !block->term->track->copy_of) return NULL;
        grown = block->term->track;
    }
    return grown;
}

void contract_settle_growth(Frame *frame) {
    for (guint i = 0; i < frame->cells->len; i++) {
        const Term *array = frame->cells->pdata[i];
        const Place *place = term_place(array);
        const Track *block =
            place && place->container && place->container->is_owning ? grown_block(array) : NULL;
        if (!block) continue;
        Guard grown = both(frame, block->acquired, frame->returned);
        guard_count(frame->guards, block->acquired, UINT32_MAX, mark_bookkeeping,
                    &(Growth){&frame->terms, array, false});
        frame->has_bookkeeping = true;
        frame->returned =
            unless(frame, frame->returned, unless(frame, frame_forget_bookkeeping(frame, grown), grown));
        frame_set_path(frame, frame->returned);
    }
}

static bool is_late(const void *terms, uint32_t symbol) {
    return term_is_own_value(((const Terms *)terms)->all[symbol]);
}

static Guard where_live(const Frame *frame, Choice held) {
    const Track *track = held.term->track;
    if (!track_is_contents(frame, track)) return GUARD_NEVER;
    return unless(frame, both(frame, both(frame, held.guard, track->acquired), frame->returned),
                  either(frame, track->released, track->gone));
}

// Only a global's growth is of interest to callers, who judge their own loops.
static void merge_cell(Frame *frame, Term *cell) {
    Track *latest = NULL;
    Guard live = GUARD_NEVER;
    EACH_CHOICE(held, cell->cell) {
        Guard here = where_live(frame, *held);
        if (!here || held->term->track->is_judged) continue;
        if (!latest || held->term->track->order > latest->order) latest = held->term->track;
        live = either(frame, live, here);
    }
    if (!latest) return;
    live = guard_forget(frame->guards, live, is_late, &frame->terms);
    if (frame_is_tangled(frame, live, MAX_TESTS_OF_ADDITION)) live = frame_forget_stored_state(frame, live);
    Track *merged =
        lifetime_acquire(frame, latest->lineage, both(frame, live, holders_reach(frame, cell)), NULL);
    merged->acquired_at = latest->acquired_at;
    merged->came_owned = latest->came_owned;
    merged->events = (Event *)frame_last_event(frame, latest, EVENT_STORED, GUARD_ALWAYS);
    if (term_anchor(cell)->kind != TERM_GLOBAL) merged->lineage.accumulation = NULL;
    ValueBuilder builder;
    value_start(&builder);
    value_add(frame, &builder, merged->acquired, merged->term);
    EACH_CHOICE(held, cell->cell) {
        bool is_contents = track_is_contents(frame, held->term->track);
        if (is_contents) doors_restore(frame, held->term->track, where_live(frame, *held), HANDED_OVER);
        value_add(frame, &builder, unless(frame, held->guard, merged->acquired),
                  is_contents ? term_constant(&frame->terms, 0) : held->term);
    }
    cell->cell = value_finish(frame, &builder);
}

void contract_merge_contents(Frame *frame) {
    uint32_t track_count = frame->tracks->len;
    for (guint i = 0; i < frame->cells->len; i++) {
        Term *cell = frame->cells->pdata[i];
        if (cell->kind == TERM_FIELD && ((const Field *)cell->entity)->is_contents && cell->cell->count > 1 &&
            holders_reach(frame, cell))
            merge_cell(frame, cell);
    }
    if (frame->tracks->len > track_count) contract_find_holders(frame);
}
