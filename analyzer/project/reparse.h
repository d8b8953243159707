// Parses a loaded project again, with edited text in place of some of its files.
#ifndef GPULINT_PROJECT_REPARSE_H
#define GPULINT_PROJECT_REPARSE_H

#include "base/embedded.h"
#include "project/project.h"

// Returns a table from the path of each source that the edits can reach to its new IrUnit. `edited` ends with
// a null name and `watched` with a null path; whatever the compiler says about a watched line is a gap.
GHashTable *project_reparse(const Project *project, const EmbeddedFile *edited, const Location *watched,
                            WorkerLimits limits);

#endif
