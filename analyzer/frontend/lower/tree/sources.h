// The unit's files, and where in them things lie.
#ifndef GPULINT_FRONTEND_LOWER_TREE_SOURCES_H
#define GPULINT_FRONTEND_LOWER_TREE_SOURCES_H

#include "frontend/lower/tree/unit.h"

Source *source_of(Unit *unit, CXFile file);
// As opposed to a header.
bool is_in_source_file(Unit *unit, CXCursor cursor);
void free_source(void *source);
void collect_errors(Unit *unit);
// The first error from `begin` up to `end`, or NULL.
const SourceError *first_error(const Source *source, uint32_t begin, uint32_t end);
// Where a reader finds the cursor: a macro's argument is its own text, and its body is the macro's use.
Range cursor_range(Unit *unit, CXCursor cursor);
// The token at the cursor's location, which for a declaration is its name.
Range cursor_token_range(Unit *unit, CXCursor cursor);
// The cursor's text with every macro use that it touches taken whole. It has no span.
Range cursor_outer_range(Unit *unit, CXCursor cursor);
// As cursor_outer_range, but only the start, which is cheap for any statement.
Range cursor_outer_start(Unit *unit, CXCursor cursor);
Range text_range(Source *source, uint32_t begin, uint32_t end);
Reader source_reader(Unit *unit, Source *source, uint32_t begin, uint32_t end);
// Reads on from where the cursor starts, in a macro's definition if that is where it is written.
Reader spelling_reader(Unit *unit, CXCursor cursor);
// The end of the name at `offset`, with its arguments if it has any.
uint32_t macro_use_end(Unit *unit, Source *source, uint32_t offset);
void add_gap(Unit *unit, GapKind kind, IrSpan span, const char *subject, const char *cause);

#endif
