#include "fix/patch.h"
#include "unit.h"

#include "../report/support.c" // NOLINT(bugprone-suspicious-include): each folder links only its own support

typedef struct {
    CodeFiles files;
    Patch *patch;
} Bench;

static Bench *bench_new(void) {
    Bench *bench = g_new(Bench, 1);
    bench->files = code_files_new(arena_new(), NULL);
    bench->patch = patch_new(&bench->files);
    return bench;
}

static void bench_free(Bench *bench) {
    patch_free(bench->patch);
    code_files_clear(&bench->files);
    arena_free(bench->files.arena);
    g_free(bench);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)

static bool replace(Bench *bench, const char *path, uint32_t column, uint32_t end_column, const char *text) {
    Edit edit = {{path, 1, column, 1, end_column}, text};
    return patch_add(bench->patch, &(Fix){"", &edit, 1});
}

static const char *contents_of(const char *path) {
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents(path, &text, NULL, NULL));
    return g_intern_string(text);
}

START_TEST(an_edit_counts_once_and_none_overlap) {
    g_autoptr(Bench) bench = bench_new();
    const char *path = write_source("a.c", "one two\n");
    ck_assert(replace(bench, path, 1, 4, "1"));
    ck_assert(replace(bench, path, 1, 4, "1"));
    ck_assert(!replace(bench, path, 3, 6, "x"));
    ck_assert(replace(bench, path, 8, 8, " three"));
    ck_assert(patch_write(bench->patch, NULL));
    ck_assert_str_eq(contents_of(path), "1 two three\n");
}
END_TEST

START_TEST(no_file_is_written_if_one_changed_since_it_was_read) {
    g_autoptr(Bench) bench = bench_new();
    const char *first = write_source("a.c", "one\n"), *second = write_source("b.c", "two\n");
    ck_assert(replace(bench, first, 1, 4, "1") && replace(bench, second, 1, 4, "2"));
    write_source("b.c", "TWO\n");
    g_autoptr(GError) error = NULL;
    ck_assert(!patch_write(bench->patch, &error));
    ck_assert_ptr_nonnull(strstr(error->message, "b.c changed"));
    ck_assert_str_eq(contents_of(first), "one\n");
    ck_assert_str_eq(contents_of(second), "TWO\n");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, an_edit_counts_once_and_none_overlap);
    tcase_add_test(tests, no_file_is_written_if_one_changed_since_it_was_read);
}
