// The three ways to parse a file.
#ifndef GPULINT_FRONTEND_LANGUAGE_H
#define GPULINT_FRONTEND_LANGUAGE_H

#include <stdbool.h>

// HIP is parsed as CUDA, whose syntax it shares.
typedef enum { LANGUAGE_NONE, LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_CUDA } Language;

// By the file's suffix. A `.h` file counts as C.
Language language_of_path(const char *path);
// By the value of a compiler's `-x`.
Language language_of_name(const char *name);
bool path_is_header(const char *path);

#endif
