// With a context, the files to report on: those that were named, and those that include one of them.
#ifndef GPULINT_PROJECT_FOCUS_H
#define GPULINT_PROJECT_FOCUS_H

#include "project/reach.h"

// Records who includes whom in the latest walk. The roots from `source_count` on are forced into the others.
void focus_note_includers(const Reach *reach, guint source_count);
// Returns a set of paths, which live in the files' arena. Call it once the sources have their units.
GHashTable *focus_find(const SourceFiles *files, const GArray *sources);

#endif
