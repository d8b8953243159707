#include "policy/config.h"
#include "support.h"
#include "unit.h"

static Config *config_of(const char *text, GError **error) {
    g_autoptr(GPtrArray) rules = rule_array();
    write_source(CONFIG_NAME, text);
    return config_load(CONFIG_NAME, rules, error);
}

static const char *const mistakes[][2] = {
    {"version: 1\nexlude: [a]\n", ".gpulint.yaml:2: unknown key `exlude`; did you mean `exclude`?"},
    {"verison: 1\n", ":1: unknown key `verison`; did you mean `version`?"},
    {"flags: -DX\n", ":1: `version: 1` is missing"},
    {"version: 2\nnew-key: 1\n", ":1: version `2` is not supported"},
    {"version: 1\nignore:\n  - leak\n  - double-fre\n",
     ":4: unknown rule or group `double-fre`; did you mean"},
    {"version: 1\nlevels: {leak: fatal}\n", ":2: unknown value `fatal`"},
    {"version: 1\nlevels: {leak: off}\n", ":2: to turn a rule off"},
    {"version: 1\nlevels: [leak]\n", ":2: `levels` takes `key: value` pairs"},
    {"version: 1\nper-path-ignores:\n  a.c: [leek]\n", ":3: unknown rule or group `leek`"},
    {"version: 1\nflags: -DX='a\n", ":2: `flags` has a quote"},
    {"version: 1\nmodels: [absent.yaml]\n", ":2: there is no file or folder `absent.yaml`"},
    {"version: 1\nmodels: [hots]\n", ".gpulint.yaml:2: "},
    {"version: 1\nstrict: maybe\n", ":2: `strict` takes `true` or `false`"},
    {"version: 1\nexclude: [a\n", ".gpulint.yaml:"},
};

START_TEST(a_mistake_has_its_line_and_cause) {
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(config_of(mistakes[_i][0], &error));
    ASSERT_HAS(error->message, mistakes[_i][1]);
}
END_TEST

START_TEST(an_empty_file_only_marks_the_root) {
    g_autoptr(Config) config = config_of("# nothing yet\n", NULL);
    ck_assert_ptr_null(config->flags[0]);
    ck_assert(!config_excludes(config, scratch_path("a.c")));
}
END_TEST

START_TEST(flags_are_split_and_paths_made_absolute) {
    g_autoptr(Config) config =
        config_of("version: 1\nflags: -DGPU -I'a b'\nbaseline: known.yaml\nmodels: host\nexclude:\n", NULL);
    ck_assert_str_eq(config->flags[1], "-Ia b");
    ck_assert_str_eq(config->baseline, scratch_path("known.yaml"));
    ck_assert_str_eq(config->models[0], "host");
}
END_TEST

START_TEST(excludes_are_patterns_as_in_git) {
    g_autoptr(Config) config =
        config_of("version: 1\nexclude: [vendor/, ./gen, '*_old.c', '!keep_old.c']\n", NULL);
    ck_assert(config_excludes(config, scratch_path("src/vendor/x/a.c")));
    ck_assert(config_excludes(config, scratch_path("gen/a.c")));
    ck_assert(config_excludes(config, scratch_path("src/a_old.c")));
    ck_assert(!config_excludes(config, scratch_path("src/gen/a.c")));
    ck_assert(!config_excludes(config, scratch_path("keep_old.c")));
    ck_assert(!config_excludes(config, "/elsewhere/vendor/a.c"));
}
END_TEST

START_TEST(levels_and_ignores_apply) {
    g_autoptr(Config) config = config_of("version: 1\nlevels: {leak-in-loop: error, leak: note}\n"
                                         "per-path-ignores:\n  tests/: [leak]\n",
                                         NULL);
    Finding all[] = {finding_on(LOOP_RULE, "tests/a.c", 1), finding_on(DOUBLE_RULE, "tests/a.c", 1),
                     finding_on(LOOP_RULE, "a.c", 1), finding_on(FIELD_RULE, "a.c", 1),
                     finding_on(LOOP_RULE, "a.c", 2)};
    all[4].level = LEVEL_NOTE;
    const Level levels[] = {LEVEL_ERROR, LEVEL_ERROR, LEVEL_NOTE, LEVEL_NOTE};
    size_t kept = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (config_keeps(config, &all[i])) all[kept++] = all[i];
    ck_assert_uint_eq(kept, 4);
    for (size_t i = 0; i < kept; i++) ck_assert_int_eq(all[i].level, levels[i]);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, a_mistake_has_its_line_and_cause, 0, G_N_ELEMENTS(mistakes));
    tcase_add_test(tests, an_empty_file_only_marks_the_root);
    tcase_add_test(tests, flags_are_split_and_paths_made_absolute);
    tcase_add_test(tests, excludes_are_patterns_as_in_git);
    tcase_add_test(tests, levels_and_ignores_apply);
}
