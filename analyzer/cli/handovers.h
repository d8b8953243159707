// What functions pass to those that some files define. A helper that has stopped releasing its argument is in
// no finding's trace, and this is how its file still comes to be blamed.
#ifndef GPULINT_CLI_HANDOVERS_H
#define GPULINT_CLI_HANDOVERS_H

#include <glib.h>
#include <stdbool.h>

// Takes an array of IrUnit and a set of paths. Free the result with g_hash_table_unref.
GHashTable *handovers_find(const GPtrArray *units, GHashTable *files);
// Whether a function passes on a variable or a field that `subject`, such as `model->layers[i]`, names.
bool handovers_include(GHashTable *handovers, const char *path, const char *function, const char *subject);

#endif
