// A peak or a shortage by the user's lines, and what the verdicts say of each line's buffers.
#ifndef GPULINT_CONFIRM_JUDGE_SHARES_H
#define GPULINT_CONFIRM_JUDGE_SHARES_H

#include "confirm/judge/results.h"

typedef struct {
    const UserLine *line;
    const Stack *stack; // that holds the most
    bool is_cache;      // of the program's own pool
    uint64_t count, bytes;
    // Only of a shortage: what a confirmed leak had lost by then, and what a finding says of a run that ended
    // too soon to confirm it.
    uint64_t lost_bytes, suspected_bytes;
    int result; // the index of the one that says that they leak or grow, or -1
} Share;

// These return an array of Share, largest first.
GArray *shares_of_peak(const Confirmation *confirmation, const Peak *peak);
GArray *shares_of_shortage(const Confirmation *confirmation, const Shortage *shortage);

// The index of the shown result that has an origin's lost or growing buffers, or -1.
int confirmation_blame(const Confirmation *confirmation, const Origin *origin);
// Call once the results are in their final order.
void confirmation_index_origins(Confirmation *confirmation);

#endif
