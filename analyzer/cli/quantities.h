// Sizes and ranges on the command line. The errors name the `option`.
#ifndef GPULINT_CLI_QUANTITIES_H
#define GPULINT_CLI_QUANTITIES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// "512KiB", "1.5 GiB", "80GB" or a number of bytes. K, M, G and T alone are binary too.
bool quantity_read_size(const char *option, const char *text, uint64_t *bytes, GError **error);
// "1..64".
bool quantity_read_range(const char *option, const char *text, uint64_t *low, uint64_t *high, GError **error);

#endif
