// What parsing took from the file system, and what it looked for there.
#ifndef GPULINT_FRONTEND_READINGS_H
#define GPULINT_FRONTEND_READINGS_H

#include "base/digest.h"
#include "base/embedded.h"

#include <glib.h>

typedef struct {
    GHashTable *files; // from a path, as the parser spelled it, to the Digest of the text that it saw
    // The headers that it may have looked for, found or not. A relative name stands for one in any folder on
    // the search path.
    GHashTable *names;
    bool is_uncertain; // the result depends on more than these
} Readings;

Readings readings_new(void);
void readings_clear(Readings *readings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Readings, readings_clear)

struct CXTranslationUnitImpl;

// Adds one parse, without what its precompiled header holds, and without the files that it had in memory.
void readings_add(Readings *readings, struct CXTranslationUnitImpl *tu, const EmbeddedFile *in_memory);

#endif
