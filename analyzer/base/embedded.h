// Files that are built into the program (gpulint_embed in cmake/Component.cmake).
#ifndef GPULINT_BASE_EMBEDDED_H
#define GPULINT_BASE_EMBEDDED_H

#include <stddef.h>
#include <string.h>

// A list of these ends with a null name.
typedef struct {
    const char *name;
    const char *text; // ends in a zero byte, which `length` does not count
    size_t length;
} EmbeddedFile;

// The list may be NULL. Returns NULL if it has no such file.
static inline const EmbeddedFile *embedded_find(const EmbeddedFile *list, const char *name) {
    for (; list && list->name; list++)
        if (strcmp(list->name, name) == 0) return list;
    return NULL;
}

#endif
