// A stretch of source text, as every stage after parsing names it.
#ifndef GPULINT_BASE_LOCATION_H
#define GPULINT_BASE_LOCATION_H

#include <stdint.h>

typedef struct {
    const char *path;              // absolute, with symbolic links resolved; NULL for "nowhere"
    uint32_t line, column;         // from 1; columns count bytes; line 0 means the whole file
    uint32_t end_line, end_column; // just past the last byte
} Location;

#endif
