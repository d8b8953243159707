// The lines of the files that findings point into, each file read once.
#ifndef GPULINT_REPORT_SOURCE_H
#define GPULINT_REPORT_SOURCE_H

#include "base/embedded.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Sources Sources;

// Any bytes, without the line's end or the file's byte order mark.
typedef struct {
    const char *text;
    size_t length;
    size_t skipped; // bytes of the byte order mark, which the parser's columns count
} SourceLine;

Sources *sources_new(void);
// Takes the texts of a list, which it borrows and which may be NULL, in place of their files.
Sources *sources_with(const EmbeddedFile *unsaved);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

// False if the file cannot be read or is too short.
bool sources_line(Sources *sources, const char *path, uint32_t number, SourceLine *line);
// Where a Location's column falls in the line's text; never past its end.
size_t source_line_offset(SourceLine line, uint32_t column);

#endif
