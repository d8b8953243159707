// What a run saw of each file and function, which tells a finding that is gone from one that was out of
// sight.
#ifndef GPULINT_POLICY_SIGHT_H
#define GPULINT_POLICY_SIGHT_H

#include "report/source.h"

#include <glib.h>
#include <stdbool.h>

typedef struct Sight Sight;

// Borrows arrays of IrUnit pointers, of Gap and of NotFollowed, and an editor's texts, which may be NULL.
Sight *sight_new(const GPtrArray *units, const GArray *gaps, const GArray *not_followed,
                 const EmbeddedFile *unsaved);
void sight_free(Sight *sight);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sight, sight_free)

// The lines of the files as the run read them.
Sources *sight_sources(const Sight *sight);

// Paths are absolute. Functions and buffers are spelt without spaces.

bool sight_has_read(Sight *sight, const char *path);
// Whether the file defines the function, even in code that was not compiled.
bool sight_finds(Sight *sight, const char *path, const char *function);
// For a file that was read: whether a finding about the buffer could lie in what the run left out.
bool sight_may_miss(Sight *sight, const char *path, const char *function, const char *buffer);

#endif
