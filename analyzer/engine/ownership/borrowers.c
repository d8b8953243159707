// Learns which functions with no body only borrow what they are given.
#include "engine/ownership/inference.h"
#include "engine/state/lifetime.h"
#include "engine/state/outcome.h"
#include "engine/state/value.h"

// Whether a buffer has since been released through the struct, as the call at `order` left it.
static bool has_released_part(const Frame *frame, const Term *owner, uint32_t order) {
    const Term *block = term_find(&frame->terms, TERM_BLOCK, (Term *)owner, NULL, 0, NULL);
    const Term *contents =
        block && block->cell && block->written_at > order ? value_single(block->cell) : NULL;
    return contents && term_anchor(contents)->has_released_part;
}

// Some code releases the pointer after passing it there, so the function cannot have kept it. A destructor
// that passes its object there and then goes on to release the object's buffers itself shows that the
// function only looks.
static void on_release(Frame *frame, Term *pointer, Guard here, const Release *release) {
    Term *anchor = (Term *)term_anchor(pointer);
    anchor->has_released_part |= anchor->kind == TERM_FRESH && !effect_is_quiet(release->effect);
    const Track *track = release_is_whole(pointer) ? pointer->track : NULL;
    for (const Event *event = track && track->gone ? track->events : NULL; event; event = event->earlier) {
        Observation seen = {
            .kind = FACT_BORROWS, .symbol = event->loan.borrower, .argument = event->loan.argument};
        if (!seen.symbol || !overlap(frame, event->guard, here)) continue;
        frame_observe(frame, seen);
        seen.kind = FACT_ONLY_LOOKS;
        if (term_is_provided(pointer) && has_released_part(frame, pointer, event->order))
            frame_observe(frame, seen);
    }
}

const Subscriber INFER_BORROWERS = {.on_release = on_release};
