// Parses many sources at once.
#ifndef GPULINT_PROJECT_BATCH_H
#define GPULINT_PROJECT_BATCH_H

#include "frontend/parse.h"
#include "project/project.h"
#include "project/source_files.h"

// Gives the project a unit for each Source that is not passed over, in their order. Ctrl-C ends the process,
// but only once the workers and their files are gone.
void parse_sources(Project *project, const ProjectRequest *request, const SourceFiles *files);
ParseRequest request_for_source(Arena *arena, const Source *source);

#endif
