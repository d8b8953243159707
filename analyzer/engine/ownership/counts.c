// Learns which fields count references.
#include "engine/logic/algebra.h"
#include "engine/ownership/inference.h"
#include "engine/state/outcome.h"
#include "engine/state/value.h"

// A count is a field that is decremented, with something released only when it runs out.
static void find_counts(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    for (guint i = 0; i < frame->cells->len; i++) {
        Term *address = frame->cells->pdata[i];
        Term *count = address->kind == TERM_FIELD && address->is_computed
                          ? term_find(&frame->terms, TERM_INITIAL, address, NULL, 0, NULL)
                          : NULL;
        if (!count || !value_is(address->cell, term_offset(&frame->terms, count, -1))) continue;
        Guard is_last = term_at_most(&frame->terms, count, 1);
        EACH_TRACK(track, frame) {
            if (track->released && term_has(track->term, TERM_IS_ENTRY) &&
                !unless(frame, track->released, is_last))
                frame_observe(frame, (Observation){.kind = FACT_COUNT, .field = address->entity});
        }
    }
}

const Subscriber INFER_COUNTS = {.on_function_end = find_counts};
