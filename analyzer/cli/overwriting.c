// A source's suffix is refused too: in `-o *.c`, the first file is no input, and would be lost.
#include "cli/overwriting.h"

#include "frontend/language.h"
#include "frontend/tokens.h"

#include <stdlib.h>
#include <string.h>

static bool was_read(const Run *run, const char *path) {
    for (guint i = 0; i < run->units->len; i++) {
        const IrUnit *unit = run->units->pdata[i];
        for (IrId file = 0; file < unit->file_count; file++)
            if (strcmp(unit->files[file], path) == 0) return true;
    }
    return false;
}

static bool is_same_file(const char *real, const char *path) {
    g_autofree char *other = path ? realpath(path, NULL) : NULL;
    return g_strcmp0(real, other) == 0;
}

static bool is_among(const char *real, const char *const *paths) {
    for (; paths && *paths; paths++)
        if (is_same_file(real, *paths)) return true;
    return false;
}

// As `config.h.in` is, from which a missing `config.h` is made.
static bool is_source_template(const char *path) {
    const char *dot = strrchr(path, '.');
    g_autofree char *stem = dot ? g_strndup(path, (size_t)(dot - path)) : NULL;
    return stem && is_listed(dot, ".in .cmake .meson") && language_of_path(stem);
}

// The name may follow `@` or `--options-file=`, or be a word of its own.
static bool is_named_by_flags(const char *real, const char *const *flags, const char *folder) {
    for (; flags && *flags; flags++) {
        const char *mark = strpbrk(*flags, "@=");
        g_autofree char *path = g_canonicalize_filename(mark ? mark + 1 : *flags, folder);
        if (is_same_file(real, path)) return true;
    }
    return false;
}

// The command line is asked about as if it were settings.
static const char *kind_in_settings(const Config *config, const char *real) {
    if (g_str_has_suffix(real, ".rsp") || is_named_by_flags(real, config->flags, config->folder))
        return "a file that the compiler flags name";
    if (g_str_has_suffix(real, "/" CONFIG_NAME) || is_same_file(real, config->path)) return "the settings";
    if (g_str_has_suffix(real, "/compile_commands.json") || is_same_file(real, config->database))
        return "the compile database";
    return is_among(real, config->models) ? "a model" : NULL;
}

static const char *input_kind(const Run *run, const char *real) {
    if (language_of_path(real) || is_source_template(real) || was_read(run, real)) return "a source file";
    const Options *options = run->options;
    const char *kind = kind_in_settings(&(Config){.flags = (const char *const *)options->flags,
                                                  .database = options->database,
                                                  .models = (const char *const *)options->models},
                                        real);
    g_autoptr(GList) configs = g_hash_table_get_values(run->configs);
    for (const GList *each = configs; !kind && each; each = each->next)
        kind = kind_in_settings(each->data, real);
    return kind;
}

static bool refuse(const char *option, const char *path, const char *kind, GError **error) {
    if (kind) g_set_error(error, CLI_ERROR, 0, "%s %s would overwrite %s", option, path, kind);
    return !kind;
}

bool run_may_write(const Run *run, const char *option, const char *path, GError **error) {
    g_autofree char *real = path ? realpath(path, NULL) : NULL;
    const char *kind = real ? input_kind(run, real) : NULL;
    for (guint i = 0; real && !kind && i < run->baselines->len; i++)
        if (is_same_file(real, ((const Baseline *)run->baselines->pdata[i])->path)) kind = "the baseline";
    return refuse(option, path, kind, error);
}

bool run_may_write_baseline(const Run *run, const char *path, GError **error) {
    g_autofree char *real = realpath(path, NULL);
    return refuse("--write-baseline", path, real ? input_kind(run, real) : NULL, error);
}
