// A fuzz target is one function. libfuzzer.c drives it in a build for fuzzing, and replay.c in any other.
#ifndef GPULINT_TESTS_FUZZ_H
#define GPULINT_TESTS_FUZZ_H

#include <glib.h>
#include <stdbool.h>

// Gives the bytes to a reader, uses what it read, and returns whether it took them as valid.
bool fuzz_read(const char *bytes, size_t length);

// An empty folder that lasts as long as the process.
const char *fuzz_folder(void);
// Puts the bytes in that folder, in place of the last ones, and returns the file's path.
const char *fuzz_file(const char *name, const char *bytes, size_t length);
// Returns `is_accepted`. Aborts if a refusal has no message, or an acceptance has one.
bool fuzz_outcome(bool is_accepted, const GError *error);

#endif
