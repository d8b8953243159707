// Splits a compiler's command line into its arguments.
#ifndef GPULINT_PROJECT_COMMAND_H
#define GPULINT_PROJECT_COMMAND_H

#include <glib.h>

// As a shell would, except that an apostrophe inside a word is a letter, since the format of compile
// databases does not escape it. Returns NULL for an open quote or no words. Free with g_strfreev.
char **command_split(const char *text, GError **error);

#endif
