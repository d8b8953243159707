// One call of libclang, with gpulint's own arguments and bundled headers.
#ifndef GPULINT_FRONTEND_PARSER_H
#define GPULINT_FRONTEND_PARSER_H

#include "frontend/parse.h"

#include <clang-c/Index.h>

typedef struct {
    const Toolchain *toolchain;
    ParseRequest request;
    CXIndex index;
    unsigned options;
} Parser;

// `more_flags` ends in NULL. `more_files`, which are taken from memory, end with a null name. Returns NULL if
// libclang gave up.
CXTranslationUnit parser_run(const Parser *parser, const char *const *more_flags,
                             const EmbeddedFile *more_files);
// Parses again with the same arguments. If that fails, `tu` is only good for disposing of.
bool parser_run_again(const Parser *parser, CXTranslationUnit tu, const EmbeddedFile *more_files);

#endif
