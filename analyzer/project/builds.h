// Chooses among the entries of a file that the compile database lists more than once.
#ifndef GPULINT_PROJECT_BUILDS_H
#define GPULINT_PROJECT_BUILDS_H

#include "project/includes.h"

// Gives each Source with several builds the flags and the language of one of them.
void choose_builds(SourceFiles *files, IncludeFinder *finder, GArray *sources);

#endif
