// `-finput-charset`. Clang reads only UTF-8, so it is given converted copies of the project's files.
#ifndef GPULINT_FRONTEND_CHARSET_H
#define GPULINT_FRONTEND_CHARSET_H

#include "base/embedded.h"
#include "ir/ir.h"

#include <glib.h>

#define CHARSET_FLAG "-finput-charset="

// The encoding that the flags name last, or NULL.
const char *charset_of_flags(const char *const *flags);
// The text in UTF-8, or NULL if it is not valid in that encoding.
GBytes *charset_decode(const char *charset, const char *text, size_t length);

// The converted files of one parse.
typedef struct Conversions Conversions;

// `in_memory` are the files that the parser is given as text already, and may be NULL.
Conversions *conversions_new(const char *charset, const EmbeddedFile *in_memory);
void conversions_free(Conversions *conversions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Conversions, conversions_free)

struct CXTranslationUnitImpl;

// Converts what a parse read. Returns whether any text changed, which calls for another parse.
bool conversions_add(Conversions *conversions, struct CXTranslationUnitImpl *tu);
// What to give the parser in place of `in_memory`. Good until the next call of conversions_add.
const EmbeddedFile *conversions_files(const Conversions *conversions);
// Why a file could not be converted, or NULL.
const char *conversions_fault(const Conversions *conversions);
// Makes the unit's columns count the bytes of the files as they are saved.
void conversions_restore_columns(const Conversions *conversions, IrUnit *unit);

#endif
