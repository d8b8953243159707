// Gives each source its language and its flags.
#ifndef GPULINT_PROJECT_CONFIGURE_H
#define GPULINT_PROJECT_CONFIGURE_H

#include "project/database.h"
#include "project/project.h"
#include "project/source_files.h"

// The request's flags come after those of the database. Fails only if the request's are bad.
bool configure_sources(SourceFiles *files, GArray *sources, const Database *database,
                       const ProjectRequest *request, GError **error);

#endif
