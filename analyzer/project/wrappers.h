// Which names acquire or release a buffer: the libraries' calls, and the project's functions and macros that
// come down to one. It is judged from text alone, so namesakes count as one.
#ifndef GPULINT_PROJECT_WRAPPERS_H
#define GPULINT_PROJECT_WRAPPERS_H

#include "frontend/mentions.h"
#include "project/branches.h"
#include "project/project.h"

typedef struct Wrappers Wrappers;

Wrappers *wrappers_new(LifetimeCalls calls);
void wrappers_free(Wrappers *wrappers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wrappers, wrappers_free)

// Adds a file's definitions. Its array of Mention, its branches and its text must outlive `wrappers`.
void wrappers_add(Wrappers *wrappers, const GArray *mentions, const Branches *branches);
// Call it after the last file, and before the questions below.
void wrappers_link(Wrappers *wrappers);

// Whether the use of a name may acquire or release, in a build with these macros; or in any build, for NULL.
bool wrappers_include(Wrappers *wrappers, const Mention *use, const MacroKnowledge *macros);
// The name that such a call seems to give its buffer. It has no length if there is none.
Word wrappers_buffer_of(Wrappers *wrappers, const Mention *use);

#endif
