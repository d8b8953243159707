// What copies and fills leave in the simulated device's buffers. A device may be far larger than the host, so
// only so much is stored. The caller serialises all calls.
#ifndef GPULINT_RUNTIME_SIMULATOR_CONTENTS_H
#define GPULINT_RUNTIME_SIMULATOR_CONTENTS_H

#include <stdbool.h>
#include <stddef.h>

// Of one buffer; starts zeroed but for its size.
typedef struct {
    size_t bytes;
    size_t stored;            // at most this many of them take host memory
    unsigned char background; // what an unwritten byte reads as; the others are stored exclusive-or this
} Contents;

// Memory that the host reads for itself has NULL for its Contents, and always gets what is written to it.
// These return false for a write that was not stored.
bool contents_copy(char *to, Contents *target, const char *from, const Contents *source, size_t bytes);
bool contents_fill(char *to, Contents *target, const unsigned char *element, size_t element_bytes,
                   size_t count);
// For a buffer that ends.
void contents_forget(Contents *contents);

#endif
