// Files that are built into the program (gpulint_embed in cmake/Component.cmake).
#ifndef GPULINT_BASE_EMBEDDED_H
#define GPULINT_BASE_EMBEDDED_H

#include <stddef.h>

// A list of these ends with a null name.
typedef struct {
    const char *name;
    const char *text; // ends in a zero byte, which `length` does not count
    size_t length;
} EmbeddedFile;

#endif
