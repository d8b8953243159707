// What a source file's encoding means for the parser, which takes any bytes in comments and strings.
#ifndef GPULINT_PROJECT_ENCODINGS_H
#define GPULINT_PROJECT_ENCODINGS_H

#include <glib.h>

// Why the parser cannot read the text, or NULL.
const char *encoding_fault(const char *text, size_t length);

// In Shift-JIS, GBK and Big5 the second byte of a character may be a backslash, which would join the next
// line to a comment or keep a string open. Returns a copy of the same length without those, or NULL if there
// are none.
GBytes *without_false_backslashes(GBytes *text);

#endif
