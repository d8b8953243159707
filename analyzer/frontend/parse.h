// From a source file to its IR. libclang can crash or hang on bad input, so call these in a worker process.
#ifndef GPULINT_FRONTEND_PARSE_H
#define GPULINT_FRONTEND_PARSE_H

#include "frontend/readings.h"
#include "frontend/toolchain.h"
#include "ir/ir.h"

typedef struct {
    const char *path; // absolute
    Language language;
    const char *const *flags;  // for Clang, ending in NULL
    const EmbeddedFile *files; // more headers to take from memory, or NULL
    const char *precompiled;   // what parse_precompile saved for this language and these flags, or NULL
    const Location *watched;   // lines on which even a warning is a gap, ending with a null path; or NULL
    Readings *readings;        // NULL, or gets what the parse depends on
    // The precompiled header has no bodies. If the file needs them (instances.h), parse_file gives NULL.
    bool is_lean;
} ParseRequest;

// A file that cannot be parsed gives a unit with only a GAP_FILE_FAILED.
IrUnit *parse_file(const Toolchain *toolchain, const ParseRequest *request);

// Saves `includes`, the text of a header that only includes system headers, as `request->precompiled`.
bool parse_precompile(const Toolchain *toolchain, const ParseRequest *request, const char *includes,
                      bool skips_bodies);

// A unit with nothing but a GAP_FILE_FAILED.
IrUnit *failed_unit(const char *path, const char *cause);

#endif
