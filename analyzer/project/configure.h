// Gives each source its language and its flags.
#ifndef GPULINT_PROJECT_CONFIGURE_H
#define GPULINT_PROJECT_CONFIGURE_H

#include "project/project.h"
#include "project/source_files.h"

// `commands` is a compile database, and the request's flags come after its own. Fails only if those are
// bad.
bool configure_sources(SourceFiles *files, GArray *sources, GHashTable *commands,
                       const ProjectRequest *request, GError **error);

#endif
