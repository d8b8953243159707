// A source line as a terminal should show it, and where a stretch of it ended up.
#ifndef GPULINT_REPORT_EXCERPT_H
#define GPULINT_REPORT_EXCERPT_H

#include "report/source.h"

typedef struct {
    char *text;                    // free with g_free
    size_t mark_start, mark_width; // in terminal columns; the width is at least 1
} Excerpt;

// The mark covers the bytes from `start` up to `end`. A long line is cut to the part where the mark starts.
Excerpt excerpt_of(SourceLine line, size_t start, size_t end);

#endif
