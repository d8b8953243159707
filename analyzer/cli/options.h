// The options that every command which analyses sources shares.
#ifndef GPULINT_CLI_OPTIONS_H
#define GPULINT_CLI_OPTIONS_H

#include "base/embedded.h"
#include "project/workers.h"

#include <glib.h>
#include <stdbool.h>

#define CLI_ERROR g_quark_from_static_string("gpulint-cli")

enum { EXIT_CLEAN = 0, EXIT_FINDINGS = 1, EXIT_TROUBLE = 2 };

// Owns its strings. `inputs` and `flags` end in NULL and are never NULL; the others are NULL if not given.
typedef struct {
    char **inputs, **flags;
    char *format, *output, *database, *cuda_path, *config, *baseline, *cache_folder;
    char **models, **select, **ignore, **context, **exclude;
    const char *contract_of; // the function that --dump-summaries names, or NULL
    gboolean notes, exit_zero, strict, no_cache, dump_ir, dump_summaries, help, version;
    gboolean isolated, no_baseline, timings, quiet;
    // Only the default command takes these.
    char *write_baseline;
    bool takes_database; // its files are the inputs
    gboolean update_baseline, prune_baseline, fail_on_stale, show_suppressed;
    const EmbeddedFile *unsaved; // the server's: an editor's texts, which it does not own
    WorkerLimits limits;
    unsigned cache_mebibytes;
} Options;

// Reads `arguments`, which end in NULL and do not start with the program's name. `more` is NULL, or a
// command's own options. Clear the options whether or not this succeeds.
bool options_parse(Options *options, char *const *arguments, const GOptionEntry *more, GError **error);
void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

const char *options_help(void);

#endif
