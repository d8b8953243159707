// Takes a frame back to an earlier state. Writing a summary changes a frame, and the owner check needs it as
// it was before.
#ifndef GPULINT_ENGINE_BOOKMARK_H
#define GPULINT_ENGINE_BOOKMARK_H

#include "engine/frame.h"

typedef struct {
    ArenaImage *image;
    uint64_t steps;
    guint cell_count, track_count;
} Bookmark;

// After the frame's last instruction.
Bookmark bookmark_set(const Frame *frame);
// Once for each bookmark.
void bookmark_return(Frame *frame, Bookmark bookmark);

#endif
