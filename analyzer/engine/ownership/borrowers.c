// Learns which functions with no body only borrow what they are given.
#include "engine/ownership/inference.h"
#include "engine/state/lifetime.h"
#include "engine/state/outcome.h"

// Some code releases the buffer after passing it there, so the function cannot have kept it.
static void on_release(Frame *frame, Term *pointer, Guard here, G_GNUC_UNUSED const Release *release) {
    const Track *track = release_is_whole(pointer) ? pointer->track : NULL;
    for (const Event *event = track && track->gone ? track->events : NULL; event; event = event->earlier) {
        const Symbol *callee = event->loan.borrower;
        if (callee && !(callee->borrowed & argument_bit(event->loan.argument)) &&
            overlap(frame, event->guard, here))
            frame_observe(
                frame,
                (Observation){.kind = FACT_BORROWS, .symbol = callee, .argument = event->loan.argument});
    }
}

const Subscriber INFER_BORROWERS = {.on_release = on_release};
