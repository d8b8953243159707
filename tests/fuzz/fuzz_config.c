// The settings, with their patterns matched against a path.
#include "fuzz.h"
#include "policy/config.h"
#include "rules/rules.h"

bool fuzz_read(const char *bytes, size_t length) {
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    for (size_t i = 0; i < rules_count(); i++) g_ptr_array_add(rules, (RuleInfo *)rules_at(i));
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = config_load(fuzz_file(CONFIG_NAME, bytes, length), rules, &error);
    if (!config) return fuzz_outcome(false, error);
    g_autofree char *path = g_build_filename(config->folder, "src/old/train.c", NULL);
    config_keeps(config, &(Finding){.rule = rules_at(0), .where.path = path});
    return fuzz_outcome(true, error);
}
