// The edits of several fixes, gathered by file: as new text, as a diff, or written to disk.
#ifndef GPULINT_FIX_PATCH_H
#define GPULINT_FIX_PATCH_H

#include "base/embedded.h"
#include "fix/code.h"
#include "report/finding.h"

typedef struct Patch Patch;

Patch *patch_new(CodeFiles *files);
void patch_free(Patch *patch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Patch, patch_free)

// An edit that is there already counts once. Adds nothing, and returns false, if edits would overlap.
bool patch_add(Patch *patch, const Fix *fix);
size_t patch_file_count(const Patch *patch);

// The edited files, ending with a null name. They live until the next call, or as long as the patch.
const EmbeddedFile *patch_texts(Patch *patch);
// After patch_texts: the lines of the new text that one of the edits wrote.
Location patch_lines_of(const Patch *patch, const Edit *edit);

// A unified diff with paths from `root`. Free with g_free.
char *patch_diff(Patch *patch, const char *root);
// Writes no file if one has changed since it was read. After any other failure, the error names those
// written.
bool patch_write(Patch *patch, GError **error);

#endif
