// Reads the sources' directives before anything is parsed, to supply the flags that nobody gave.
#ifndef GPULINT_PROJECT_SURVEY_H
#define GPULINT_PROJECT_SURVEY_H

#include "project/includes.h"
#include "project/project.h"

// Fills in the survey's part of each Source, adds to its flags, and lists in `project` what was assumed.
void survey_sources(SourceFiles *files, IncludeFinder *finder, LifetimeCalls calls, Project *project);

#endif
