// Small pieces of wording that the formats, the notices and the errors share.
#ifndef GPULINT_REPORT_WORDS_H
#define GPULINT_REPORT_WORDS_H

#include <glib.h>
#include <stdbool.h>

// ANSI styles, for append_styled.
#define STYLE_BOLD "1"
#define STYLE_RED "1;31"
#define STYLE_GREEN "32"
#define STYLE_YELLOW "1;33"
#define STYLE_BLUE "1;34"
#define STYLE_CYAN "1;36"

// Text on its way to a terminal or a file.
typedef struct {
    GString *text;
    bool colour;
} Printer;

// One character of text that may be anything, and how to show it safely.
typedef struct {
    char shown[12];
    size_t bytes;       // taken from the text
    size_t width;       // of `shown`, on a terminal
    size_t utf16_units; // in an editor, where an invalid byte is one replacement character
} Glyph;

// `length` must not be zero.
Glyph glyph_at(const char *text, size_t length);

// Appends formatted text, made printable. `style` may be NULL.
void append_styled(Printer *out, const char *style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void end_line(Printer *out);
// "s", unless the count is one.
const char *plural(size_t count);

// Returns the part of `path` below `folder`, or NULL if it is elsewhere.
const char *path_below(const char *path, const char *folder);
// A path as a user in `folder` would write it: relative if it is close by. Free with g_free.
char *path_for_display(const char *path, const char *folder);
// A folder, or the working one for NULL, with symbolic links resolved as in a Location. Free with g_free.
char *resolved_folder(const char *folder);

// The name that `wrong` is most likely a slip for, or NULL if none is close.
const char *nearest_name(const char *wrong, const char *const *names, size_t count);

#endif
