// The readers of flags, compile databases, conditions and .gitignore patterns.
#include "project/conditions.h"
#include "project/database.h"
#include "project/flags.h"
#include "project/gitignore.h"
#include "unit.h"

#include <glib/gstdio.h>
#include <string.h>

static const struct {
    const char *command, *kept;
} commands[] = {
    {"cc -Wall -Iinc -I /abs -D A -DB=1,2 -UC -c a.c -o -Dout", "-I/top/inc -I/abs -DA -DB=1,2 -UC"},
    {"ccache nvcc -DA,B=2 -D=C -I=x,y -isystem=z", "-DA -DB=2 -DC -I/top/x -I/top/y -isystem/top/z"},
    {"nvcc '-DMAX(a,b)=a' '-DL=1\\,2' --define-macro=E --include-path e",
     "-DMAX(a,b)=a -DL=1,2 -DE -I/top/e"},
    {"nvcc -Xcompiler '-fPIC -DH' -Xptxas -DNO --default-stream per-thread",
     "-DH -DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"},
    {"clang -Xclang -include-pch -Xclang a.pch -stdlib=libc++ -include absent.h -MD -MF a.d",
     "-includeabsent.h"},
};

START_TEST(only_flags_that_matter_are_kept) {
    Arena *arena = arena_new();
    Flags flags = flags_new(arena);
    g_auto(GStrv) words = NULL;
    ck_assert(g_shell_parse_argv(commands[_i].command, NULL, &words, NULL));
    ck_assert(flags_add(&flags, (const char *const *)words, "/top", NULL));
    g_autofree char *kept = g_strjoinv(" ", (char **)list_in_arena(arena, flags.arguments));
    ck_assert_str_eq(kept, commands[_i].kept);
    flags_clear(&flags);
    arena_free(arena);
}
END_TEST

START_TEST(a_standard_goes_to_its_language) {
    Arena *arena = arena_new();
    Flags flags = flags_new(arena);
    ck_assert(flags_add(&flags, (const char *[]){"g++", "-std=c99", "--std", "c++20", "-std=c++98", NULL},
                        "/", NULL));
    ck_assert_str_eq(flags.c_standard, "-std=c99");
    ck_assert_str_eq(flags.cxx_standard, "-std=c++20");
    ck_assert_int_eq(flags.least_language, LANGUAGE_CXX);
    flags_clear(&flags);
    arena_free(arena);
}
END_TEST

static const struct {
    const char *text, *fault;
} databases[] = {
    {"", "db.json:1: a compile database must be a JSON list"},
    {"[\n", "db.json:2: this is not valid JSON"},
    {"[\n\n7]", "db.json:3: each entry must be an object"},
    {"[\n{\"directory\": \"/\"}]", "db.json:2: this entry has no \"file\" string"},
    {"[{\"file\": \"a\", \"directory\": \"/\", \"arguments\": [1]}]",
     "db.json:1: this entry's \"arguments\" must all be strings"},
    {"[{\"file\": \"a\", \"directory\": \"/\", \"command\": \"cc\"}\n{}]",
     "db.json:2: expected `,` or `]` after an entry"},
    {"[]\n]", "db.json:2: there is text after the end of the list"},
};

START_TEST(a_malformed_database_gives_line_and_cause) {
    Arena *arena = arena_new();
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(
        database_parse(arena, "db.json", databases[_i].text, strlen(databases[_i].text), &error));
    ck_assert_str_eq(error->message, databases[_i].fault);
    arena_free(arena);
}
END_TEST

static const struct {
    const char *text;
    Truth truth;
} conditions[] = {
    {"defined(ON) && !defined OFF", TRUTH_YES},
    {"defined ZERO && !ZERO", TRUTH_YES},
    {"!(OFF || 0x0)", TRUTH_YES},
    {"SOMEWHERE || ON", TRUTH_YES},
    {"defined(_WIN32) && SOMEWHERE", TRUTH_NO},
    {"OFF && (LEVEL + 1) > 2", TRUTH_NO},
    {"!defined SOMEWHERE", TRUTH_MAYBE},
    {"ON && __has_include(<a.h>)", TRUTH_MAYBE},
    {"defined __GNUC__", TRUTH_MAYBE},
    {"ON == 1 && ZERO < 1u", TRUTH_YES},
    {"ON > 1", TRUTH_NO},
    {"ON + 1 > 1", TRUTH_MAYBE},
    {"SOMEWHERE > 1", TRUTH_MAYBE},
    {"((", TRUTH_MAYBE},
};

START_TEST(conditions_are_judged_with_what_is_known) {
    g_autoptr(GHashTable) given = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(given, "ON", "1");
    g_hash_table_insert(given, "ZERO", "0");
    g_hash_table_add(defined, "SOMEWHERE");
    ck_assert_int_eq(condition_truth(conditions[_i].text, &(MacroKnowledge){given, defined, NULL}),
                     conditions[_i].truth);
}
END_TEST

static const struct {
    const char *patterns, *path;
    bool is_excluded;
} ignores[] = {
    {"*.c\r\n", "a/b.c", true},      {"# *.c", "b.c", false},        {"/b.c", "a/b.c", false},
    {"a/*.c", "a/b.c", true},        {"a/*.c", "a/d/b.c", false},    {"a/**/b.c", "a/b.c", true},
    {"**/d/b.c", "a/d/d/b.c", true}, {"a/**", "a/d/b.c", true},      {"a/**", "a", false},
    {"b.c/", "b.c", false},          {"*.c\n!b.[ch]", "b.c", false}, {"!b.c\n*.c", "b.c", true},
};

START_TEST(patterns_match_as_in_git) {
    Arena *arena = arena_new();
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *file = g_build_filename(folder, ".gitignore", NULL);
    ck_assert(g_file_set_contents_full(file, ignores[_i].patterns, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    const IgnorePattern *patterns = gitignore_read(arena, NULL, folder, ".gitignore");
    g_remove(file);
    g_remove(folder);
    ck_assert_int_eq(
        gitignore_excludes(patterns, arena_printf(arena, "%s/%s", folder, ignores[_i].path), false),
        ignores[_i].is_excluded);
    arena_free(arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, only_flags_that_matter_are_kept, 0, G_N_ELEMENTS(commands));
    tcase_add_test(tests, a_standard_goes_to_its_language);
    tcase_add_loop_test(tests, a_malformed_database_gives_line_and_cause, 0, G_N_ELEMENTS(databases));
    tcase_add_loop_test(tests, conditions_are_judged_with_what_is_known, 0, G_N_ELEMENTS(conditions));
    tcase_add_loop_test(tests, patterns_match_as_in_git, 0, G_N_ELEMENTS(ignores));
}
