// The parser's errors that can cost host code.
#ifndef GPULINT_FRONTEND_ERRORS_H
#define GPULINT_FRONTEND_ERRORS_H

#include "base/arena.h"
#include "base/location.h"

#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *message;
    char *notes;          // one a line
    char *missing_header; // the name that an include could not find, or NULL
    bool is_about_flags;
    bool is_clash; // with a declaration or a macro in a system header
    CXSourceLocation location;
    CXFile file; // NULL if the error is in no file
} ParseError;

// Returns an array of ParseError, without those in device code and in system headers. Its locations are good
// for as long as `tu` is.
GArray *host_errors(CXTranslationUnit tu);
// How bad a parse is; only good for comparing two parses of one file.
size_t errors_weight(const GArray *errors);

// The text between the `index`th pair of single quotes, or NULL. Free with g_free.
char *quoted_part(const char *message, int index);
// The real path, in `arena`, of one of the project's files; NULL for a system header or a bundled one.
const char *own_file_path(Arena *arena, CXTranslationUnit tu, CXFile file);
// One byte at a location, with the path in `arena`.
Location location_at(Arena *arena, CXSourceLocation location);

#endif
