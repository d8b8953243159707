// Settles the block's cells, which the doors then pass by.
#include "engine/execute/handed_block.h"

#include "engine/state/doors.h"
#include "engine/state/enclosure.h"
#include "engine/state/references.h"

static void settle(Frame *frame, Term *address, Choice held) {
    Track *object = term_whole(held.term)->track;
    Guard here =
        object ? both(frame, unless(frame, held.guard, address->settled), references_live(frame, object))
               : GUARD_NEVER;
    if (!here) return;
    // No code is known to release the field, so it may be weak, or its destructor's fault.
    if (enclosure_holding(address) != HOLDS_REFERENCE) {
        give_up(frame, object->term, here, because(REASON_REFERENCE_COUNT));
    } else {
        references_share(frame, object->term, here, NULL, NULL);
        references_release(frame, object->term, here, &(Release){.effect = frame->program->drop});
    }
    address->settled = either(frame, address->settled, here);
}

static void settle_within(Frame *frame, Term *address, Guard guard) {
    for (uint32_t i = 0; address->cell && i < address->cell->count; i++) {
        Choice held = address->cell->choices[i];
        if (!term_is_view(held.term))
            settle(frame, address, (Choice){both(frame, guard, held.guard), held.term});
    }
    for (Term *part = address->first_child; part; part = part->next_sibling)
        settle_within(frame, part, guard);
}

void handed_block_take_references(Frame *frame, Term *pointer, Guard guard) {
    Term *block = pointer->root;
    if (frame->program->has_counts && track_is_object(block->track) && !track_is_buffer(block->track))
        settle_within(frame, block, guard);
}
