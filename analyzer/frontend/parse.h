// From a source file to its IR. libclang can crash or hang on bad input, so call these in a worker process.
#ifndef GPULINT_FRONTEND_PARSE_H
#define GPULINT_FRONTEND_PARSE_H

#include "frontend/dialects.h"
#include "frontend/readings.h"
#include "frontend/toolchain.h"
#include "ir/ir.h"

// What a file has turned out to need, which its precompiled header must then have too.
typedef struct {
    bool bodies;             // those of the system's functions (instances.h)
    Dialect dialect;         // it stays only if it makes the errors weigh less
    uint32_t default_weight; // of the errors without it
} Needs;

// What one parse leaves for the next (preamble.h).
typedef struct Preamble Preamble;
Preamble *preamble_new(void);
void preamble_free(Preamble *preamble);

typedef struct {
    const char *path; // absolute
    Language language;
    const char *const *flags;  // for Clang, ending in NULL
    const EmbeddedFile *files; // more headers to take from memory, or NULL
    const char *precompiled;   // what parse_precompile saved for this language and these flags, or NULL
    // NULL, or includes that the file may as well start with. Requests with the same pointer have the same
    // arguments, and share `preamble`'s parse of it.
    const char *opening;
    Preamble *preamble;
    const Location *watched; // lines on which even a warning is a gap, ending with a null path; or NULL
    Readings *readings;      // NULL, or gets what the parse depends on
    bool is_lean;            // the precompiled header has no bodies, on trial
    bool is_peripheral;      // it lacks a header, and shows no sign of using the GPU itself
    Needs needs;             // as far as they are known
} ParseRequest;

// A file that cannot be parsed gives a unit with only a GAP_FILE_FAILED. One that needs more than its
// precompiled header has gives NULL, and that goes into `request->needs`.
IrUnit *parse_file(const Toolchain *toolchain, ParseRequest *request);

// Saves `includes`, the text of a header that only includes system headers, as `request->precompiled`.
bool parse_precompile(const Toolchain *toolchain, const ParseRequest *request, const char *includes,
                      bool skips_bodies);

// A unit with nothing but a GAP_FILE_FAILED.
IrUnit *failed_unit(const char *path, const char *cause);

#endif
