// Reads `.gpulint.yaml` and applies its rule levels and ignores. Every path in it starts from its folder.
#include "policy/config.h"

#include "model/document.h"
#include "model/model.h"
#include "policy/rule_names.h"
#include "project/command.h"
#include "project/flags.h"
#include "report/words.h"

#include <string.h>

enum { CONFIG_VERSION = 1 };

typedef struct RuleLevel {
    const char *name;
    Level level;
    const struct RuleLevel *next;
} RuleLevel;

typedef struct PathIgnore {
    const IgnorePattern *pattern;
    const char *const *names;
    const struct PathIgnore *next;
} PathIgnore;

typedef struct {
    Config *config;
    Document *document;
    const char *const *rule_names;
} Reader;

// Returns a value of a list as the settings keep it, or NULL after a mistake.
typedef const char *ValueReader(const Reader *reader, const Node *node);

static const char *read_text(const Reader *reader, const Node *node) {
    return arena_strdup(reader->config->arena, document_text(reader->document, node));
}

static const char *read_path(const Reader *reader, const Node *node) {
    const char *text = document_text(reader->document, node);
    g_autofree char *path = text ? g_canonicalize_filename(text, reader->config->folder) : NULL;
    return arena_strdup(reader->config->arena, path);
}

static const char *read_existing_path(const Reader *reader, const Node *node) {
    const char *path = read_path(reader, node);
    if (path && !g_file_test(path, G_FILE_TEST_EXISTS))
        document_fail(reader->document, node, "there is no file or folder `%s`", node->text);
    return path;
}

// A bundled model's name has neither a slash nor a dot.
static const char *read_model(const Reader *reader, const Node *node) {
    if (strpbrk(node->text, "/.")) return read_existing_path(reader, node);
    const char *name = read_text(reader, node);
    ModelSet *trial = model_set_new();
    g_autoptr(GError) error = NULL;
    if (name && !model_set_add(trial, name, &error))
        document_fail(reader->document, node, "%s", error->message);
    model_set_free(trial);
    return name;
}

static const char *read_rule_name(const Reader *reader, const Node *node) {
    const char *name = read_text(reader, node);
    if (name && !g_strv_contains(reader->rule_names, name))
        document_fail_unknown(reader->document, node, "rule or group", reader->rule_names);
    return name;
}

static const char *read_macro(const Reader *reader, const Node *node) {
    const char *name = read_text(reader, node);
    if (name && (!*name || name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")]))
        document_fail(reader->document, node, "`%s` is not the name of a macro", name);
    return name;
}

static const char *const *read_list(const Reader *reader, const Node *list, ValueReader *read) {
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    if (list && list->kind == NODE_TEXT && !*list->text) list = NULL;
    for (const Node *item = node_first(list); item; item = node_next(list, item)) {
        const char *value = read(reader, item);
        if (value) g_ptr_array_add(values, (char *)value);
    }
    return list_in_arena(reader->config->arena, values);
}

static const char *const *split_flags(const Reader *reader, const Node *node) {
    g_auto(GStrv) words = command_split(node->text, NULL);
    if (!words) document_fail(reader->document, node, "`flags` has a quote that is not closed");
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    for (char **word = words; word && *word; word++)
        g_ptr_array_add(flags, (char *)arena_strdup(reader->config->arena, *word));
    return list_in_arena(reader->config->arena, flags);
}

// A list has one argument an item. Plain text is split as a shell would.
static const char *const *read_flags(const Reader *reader, const Node *node) {
    const char *const *words =
        node && *node->text ? split_flags(reader, node) : read_list(reader, node, read_text);
    g_auto(Flags) trial = flags_new(reader->config->arena);
    g_autoptr(GError) error = NULL;
    if (node && !flags_add(&trial, words, reader->config->folder, &error))
        document_fail(reader->document, node, "%s", error->message);
    return words;
}

static const IgnorePattern *add_pattern(const Config *config, const IgnorePattern *outer, const char *text) {
    g_autofree char *line = g_strdup(text + g_str_has_prefix(text, "./"));
    return gitignore_add(config->arena, outer, config->folder, line);
}

void config_add_exclusion(Config *config, const char *pattern) {
    config->excluded = add_pattern(config, config->excluded, pattern);
}

static void read_levels(const Reader *reader, const Node *map) {
    static const char *const levels[] = {
        [LEVEL_NOTE] = "note", [LEVEL_WARNING] = "warning", [LEVEL_ERROR] = "error", NULL};
    if (!document_map(reader->document, map, NULL)) return;
    for (const Node *value = map->first; value; value = value->next) {
        if (g_str_equal(value->text, "off"))
            document_fail(reader->document, value, "to turn a rule off, list it under `ignore`");
        RuleLevel *entry = ARENA_NEW(reader->config->arena, RuleLevel);
        entry->name = read_rule_name(reader, value->key);
        entry->level = (Level)document_choice(reader->document, value, levels, LEVEL_WARNING);
        entry->next = reader->config->levels;
        reader->config->levels = entry;
    }
}

static void read_path_ignores(const Reader *reader, const Node *map) {
    if (!document_map(reader->document, map, NULL)) return;
    Config *config = reader->config;
    for (const Node *value = map->first; value; value = value->next) {
        PathIgnore *entry = ARENA_NEW(config->arena, PathIgnore);
        *entry = (PathIgnore){add_pattern(config, NULL, value->key->text),
                              read_list(reader, value, read_rule_name), config->path_ignores};
        config->path_ignores = entry;
    }
}

// A later version's keys would only confuse the message, and a misspelt `version` is best named as such.
static void check_shape(Document *document) {
    static const char *const keys[] = {
        "version",       "flags",  "compile-commands", "cuda-path", "models", "exclude", "select",
        "ignore",        "levels", "per-path-ignores", "baseline",  "strict", "notes",   "ignore-branches",
        "fail-on-stale", NULL};
    const Node *root = document_root(document);
    if (node_get(root, "version")) document_check_version(document, CONFIG_VERSION);
    document_map(document, root, keys);
    if (root->first) document_check_version(document, CONFIG_VERSION);
}

static void read_settings(const Reader *reader) {
    Config *config = reader->config;
    const Node *root = document_root(reader->document), *cuda_path = node_get(root, "cuda-path");
    check_shape(reader->document);
    config->flags = read_flags(reader, node_get(root, "flags"));
    config->database = read_path(reader, node_get(root, "compile-commands"));
    config->cuda_path =
        cuda_path && g_str_equal(cuda_path->text, "none") ? "none" : read_path(reader, cuda_path);
    config->models = read_list(reader, node_get(root, "models"), read_model);
    for (const char *const *text = read_list(reader, node_get(root, "exclude"), read_text); *text; text++)
        config_add_exclusion(config, *text);
    config->select = read_list(reader, node_get(root, "select"), read_rule_name);
    config->ignore = read_list(reader, node_get(root, "ignore"), read_rule_name);
    config->ignored_branches = read_list(reader, node_get(root, "ignore-branches"), read_macro);
    read_levels(reader, node_get(root, "levels"));
    read_path_ignores(reader, node_get(root, "per-path-ignores"));
    config->baseline = read_path(reader, node_get(root, "baseline"));
    config->strict = document_flag(reader->document, node_get(root, "strict"), false);
    config->notes = document_flag(reader->document, node_get(root, "notes"), false);
    config->fail_on_stale = document_flag(reader->document, node_get(root, "fail-on-stale"), false);
}

Config *config_load(const char *path, const GPtrArray *rules, GError **error) {
    Arena *arena = arena_new();
    Config *config = ARENA_NEW(arena, Config);
    g_autofree char *named_folder = path ? g_path_get_dirname(path) : NULL;
    g_autofree char *folder = resolved_folder(named_folder);
    g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : NULL;
    *config = (Config){
        .arena = arena, .path = arena_strdup(arena, absolute), .folder = arena_strdup(arena, folder)};
    g_autofree const char **names = rule_names(rules);
    Document *document = path ? document_read(path) : document_parse("", "", 0);
    read_settings(&(Reader){config, document, names});
    if (!document_finish(document, error)) config_free(g_steal_pointer(&config));
    return config;
}

void config_free(Config *config) {
    if (config) arena_free(config->arena);
}

// As in Git, a pattern that matches a folder covers all that is in it.
static bool covers(const Config *config, const IgnorePattern *patterns, const char *path) {
    if (!patterns || !path || !path_below(path, config->folder)) return false;
    for (const char *slash = strchr(path_below(path, config->folder), '/'); slash;
         slash = strchr(slash + 1, '/')) {
        g_autofree char *folder = g_strndup(path, (size_t)(slash - path));
        if (gitignore_excludes(patterns, folder, true)) return true;
    }
    return gitignore_excludes(patterns, path, false);
}

bool config_excludes(const Config *config, const char *path) {
    return covers(config, config->excluded, path);
}

static bool is_ignored(const Config *config, const Finding *finding) {
    for (const PathIgnore *entry = config->path_ignores; entry; entry = entry->next)
        for (const char *const *name = entry->names; *name; name++)
            if (rule_is_called(finding->rule, *name) && covers(config, entry->pattern, finding->where.path))
                return true;
    return config_excludes(config, finding->where.path);
}

// An id wins over a group. A finding that its rule marked as milder than usual is never raised.
static Level level_of(const Config *config, const Finding *finding) {
    const RuleLevel *chosen = NULL;
    for (const RuleLevel *entry = config->levels; entry; entry = entry->next)
        if (chosen ? g_str_equal(entry->name, finding->rule->id) : rule_is_called(finding->rule, entry->name))
            chosen = entry;
    if (!chosen) return finding->level;
    return finding->level < finding->rule->level ? MIN(finding->level, chosen->level) : chosen->level;
}

bool config_keeps(const Config *config, Finding *finding) {
    finding->level = level_of(config, finding);
    return !is_ignored(config, finding);
}
