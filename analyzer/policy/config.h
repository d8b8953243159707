// A project's settings, from `.gpulint.yaml`.
#ifndef GPULINT_POLICY_CONFIG_H
#define GPULINT_POLICY_CONFIG_H

#include "project/folders.h"
#include "project/gitignore.h"
#include "report/report.h"

#define CONFIG_NAME SETTINGS_NAME

// Paths are absolute, and NULL where not given. Lists end in NULL and are never NULL.
typedef struct Config {
    Arena *arena;
    const char *path, *folder;
    const char *const *flags; // their paths are relative to `folder`
    const char *const *models, *const *select, *const *ignore;
    const char *const *ignored_branches; // macros
    const char *database, *cuda_path, *baseline;
    bool strict, notes, fail_on_stale;
    const IgnorePattern *excluded;
    const struct RuleLevel *levels;
    const struct PathIgnore *path_ignores;
    const struct Config *outer; // the nearest settings above its folder, or NULL
} Config;

// With a null path, the settings of a project that has no file. `rules` is an array of RuleInfo pointers.
// Returns NULL, with the file, the line and the cause, for a malformed file.
Config *config_load(const char *path, const GPtrArray *rules, GError **error);
void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

bool config_excludes(const Config *config, const char *path);
// Adds a pattern under `exclude`.
void config_add_exclusion(Config *config, const char *pattern);
// Sets a finding's level, and returns false if the settings leave it out by its path.
bool config_keeps(const Config *config, Finding *finding);

#endif
