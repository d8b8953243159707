// The headers that every parse shares: Clang's own, the CUDA toolkit's, and those built into the program.
#ifndef GPULINT_FRONTEND_TOOLCHAIN_H
#define GPULINT_FRONTEND_TOOLCHAIN_H

#include "base/embedded.h"
#include "frontend/language.h"

#include <glib.h>

// Where the parser sees the bundled headers. Nothing is written there.
#define BUNDLED_FOLDER "/gpulint-bundled"

// Of the files that declare stand-ins. They are not under a system folder, since what a system header
// declares is trusted to only borrow its arguments.
#define STAND_INS_PREFIX BUNDLED_FOLDER "/stand_in"
#define STAND_INS_PATH STAND_INS_PREFIX "s.h"
// The made-up files through which a source gets its shared opening (preamble.h).
#define OPENING_PATH BUNDLED_FOLDER "/opening.h"
#define AFTER_OPENING_PATH BUNDLED_FOLDER "/after_opening.h"
#define MADE_UP_MAIN_PATH "/dev/null" // libclang wants it to exist, although it takes the text from memory

typedef struct Toolchain Toolchain;

// `cuda_path` is a toolkit's folder, "none" for the bundled declarations, or NULL to look for a toolkit.
// Returns NULL if a folder was named and holds no toolkit.
Toolchain *toolchain_new(const char *cuda_path, GError **error);
void toolchain_free(Toolchain *toolchain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

// The toolkit's include folder, or NULL.
const char *toolchain_cuda_headers(const Toolchain *toolchain);
// Free with g_free.
char *toolchain_clang_version(void);
bool folder_has_cuda_headers(const char *folder);

typedef enum {
    HEADER_ABSENT,
    HEADER_SUBSTITUTE, // a tensor library that is not installed; a project's own copy is better
    HEADER_INSTALLED,  // on this system, or one of the bundled CUDA headers
} HeaderPresence;

// Whether `#include <name>` would find something with no flags. C++ library headers are not looked for.
HeaderPresence toolchain_find_header(const Toolchain *toolchain, const char *name);

// Whether a bundled header includes a file by a name relative to its own includer.
bool header_is_generator(const char *name);

// `-march=`, `-mavx2` and the like, which this Clang may or may not know.
bool flag_names_processor(const char *flag);

// Appends the parser's arguments, with `flags` among them, as strings that live as long as the toolchain.
void toolchain_add_arguments(const Toolchain *toolchain, Language language, const char *const *flags,
                             GPtrArray *arguments);
// Every folder in which a parse with these flags may look for a header. Free with g_strfreev.
char **toolchain_search_path(const Toolchain *toolchain, const char *const *flags);
// The files that the parser must be given as text, with absolute names.
const EmbeddedFile *toolchain_files(const Toolchain *toolchain);

#endif
