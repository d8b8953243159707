// Replaces a source file's text so that a failure leaves the old text in place.
#ifndef GPULINT_FIX_WRITING_H
#define GPULINT_FIX_WRITING_H

#include "fix/code.h"

// Whether the file can be written, and still has the text that was read. The error names the file.
bool source_may_be_replaced(const Code *code, GError **error);
// Keeps the file's mode, its owner and its hard links.
bool source_replace(const Code *code, const char *text, GError **error);

#endif
