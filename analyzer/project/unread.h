// Names the code that no parse read, if it can matter to a buffer.
#ifndef GPULINT_PROJECT_UNREAD_H
#define GPULINT_PROJECT_UNREAD_H

#include "project/coverage.h"
#include "project/includes.h"
#include "project/project.h"

// Adds to the project's gaps.
void name_unread_code(Project *project, const ProjectRequest *request, const Coverage *coverage,
                      IncludeFinder *finder);

#endif
