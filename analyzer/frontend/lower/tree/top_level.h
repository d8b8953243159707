// A unit's declarations and files, whether or not its source comes after a shared opening
// (frontend/preamble.h).
#ifndef GPULINT_FRONTEND_LOWER_TREE_TOP_LEVEL_H
#define GPULINT_FRONTEND_LOWER_TREE_TOP_LEVEL_H

#include <clang-c/Index.h>
#include <stdbool.h>

// The block around the opening, or the null cursor.
CXCursor opening_block(CXTranslationUnit tu);
// As clang_visitChildren on the whole unit. Those in that block come first.
void visit_declarations(CXTranslationUnit tu, CXCursorVisitor visitor, void *data);
// As clang_getInclusions. The precompiled header's files are never among them.
void visit_inclusions(CXTranslationUnit tu, CXInclusionVisitor visitor, void *data);

#endif
