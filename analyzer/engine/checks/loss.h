// One lost buffer, while its story is worked out: its owners (loss_owners.c), and how it went (loss_story.c).
#ifndef GPULINT_ENGINE_CHECKS_LOSS_H
#define GPULINT_ENGINE_CHECKS_LOSS_H

#include "engine/execute/loops.h"
#include "engine/state/outcome.h"

enum { MAX_OWNERS = 8 };

typedef struct {
    Track *track;
    Guard bad, good;
    Guard story; // the part of `bad` that the story is told on
    // The buffer, the object that holds it, the one that holds that...; and the cell that holds each, if any.
    Track *chain[MAX_OWNERS];
    Term *cells[MAX_OWNERS];
    uint32_t length;
    const Event *drop; // what took the last pointer to the chain away; NULL if a variable had it to the end
    Suspect *suspects;
    bool is_handed_on; // on other paths
    bool is_placed;
} Loss;

static inline Track *loss_top(const Loss *loss) { return loss->chain[loss->length - 1]; }
// Keeps the story to these paths, if it has any among them.
bool loss_narrow(const Frame *frame, Loss *loss, Guard guard);
bool loss_has_in_chain(const Loss *loss, const Track *track);

// Fills in the chain, the drop and the suspects.
void loss_find_owners(Frame *frame, Loss *loss);
bool loss_may_be_refusal(const Frame *frame, const Loss *loss);
// Plain host memory is reported only where a move lost it.
bool loss_is_reported(const Frame *frame, const Loss *loss);
// Opens one incident for the loss at `index` and the later ones that go with it.
void loss_report(Frame *frame, GArray *losses, guint index, const LoopRun *run);

#endif
