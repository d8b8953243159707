// The little that `confirm` needs to know about an executable or a shared library.
#ifndef GPULINT_CONFIRM_TRACES_ELF_FILE_H
#define GPULINT_CONFIRM_TRACES_ELF_FILE_H

#include <stdbool.h>

typedef struct {
    bool is_elf;             // 64-bit; a script is not
    char build_id[129];      // in hexadecimal; may be empty
    bool needs_cuda_runtime; // the shared one
    bool needs_opencl;
    bool holds_cuda_runtime; // the static one
    bool has_destructors;    // of C++ classes
} ElfFacts;

// All false for a file that cannot be read.
ElfFacts elf_file_inspect(const char *path);

#endif
