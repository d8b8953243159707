#include "support.h"
#include "unit.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *contents_of(const char *path) {
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents(path, &text, NULL, NULL));
    return g_intern_string(text);
}

START_TEST(a_file_keeps_its_mode_and_links_and_gets_no_colour) {
    ck_assert_int_eq(chmod(write_source("log", "old"), 0640), 0);
    ck_assert_int_eq(symlink("log", "link"), 0);
    Finding finding = finding_at(LOOP_RULE, (Location){scratch_path("a.c"), 1, 2, 1, 3});
    Report report = report_of(&finding, 1);
    ck_assert(report_write(&report, (ReportStyle){FORMAT_CONCISE, .colour = true}, "link", NULL));
    ck_assert_str_eq(contents_of("log"), "a.c:1:2: warning: `p` is lost [leak-in-loop]\n");
    struct stat status;
    ck_assert_int_eq(stat("log", &status), 0);
    ck_assert_uint_eq(status.st_mode & 0777, 0640);
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file_and_nothing_else) {
    write_source("log", "old");
    g_autofree char *text = g_strnfill(1 << 20, 'x');
    struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 16, usual.rlim_max});
    g_autoptr(GError) error = NULL;
    bool written = report_write_file("log", text, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert(!written);
    ck_assert_str_eq(error->message, "cannot write log: File too large");
    ck_assert_str_eq(contents_of("log"), "old");
    g_autoptr(GDir) entries = g_dir_open(".", 0, NULL);
    ck_assert_str_eq(g_dir_read_name(entries), "log");
    ck_assert_ptr_null(g_dir_read_name(entries));
}
END_TEST

START_TEST(a_missing_folder_is_named) {
    g_autoptr(GError) error = NULL;
    ck_assert(!report_write_file("out/log", "text", &error));
    ck_assert_str_eq(error->message, "cannot write out/log: No such file or directory");
}
END_TEST

START_TEST(a_pipe_is_written_to_and_not_replaced) {
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    ck_assert_int_ge(reader, 0);
    ck_assert(report_write_file("pipe", "text", NULL));
    char received[8] = "";
    ck_assert_int_eq(read(reader, received, sizeof received - 1), 4);
    ck_assert_str_eq(received, "text");
    close(reader);
}
END_TEST

START_TEST(colour_follows_the_stream_and_the_environment) {
    FILE *file = fopen("log", "w");
    ck_assert_ptr_nonnull(file);
    ck_assert(!report_wants_colour(file));
    g_setenv("FORCE_COLOR", "1", TRUE);
    g_setenv("NO_COLOR", "", TRUE);
    ck_assert(report_wants_colour(file));
    g_setenv("NO_COLOR", "1", TRUE);
    ck_assert(!report_wants_colour(file));
    fclose(file);
}
END_TEST

START_TEST(an_unknown_format_lists_the_known_ones) {
    Format format = FORMAT_TEXT;
    ck_assert(format_from_name("sarif", &format, NULL));
    ck_assert_int_eq(format, FORMAT_SARIF);
    g_autoptr(GError) error = NULL;
    ck_assert(!format_from_name("xml", &format, &error));
    ASSERT_HAS(error->message, "unknown format `xml`; the formats are text, concise, sarif");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, a_file_keeps_its_mode_and_links_and_gets_no_colour);
    tcase_add_test(tests, a_failed_write_leaves_the_old_file_and_nothing_else);
    tcase_add_test(tests, a_missing_folder_is_named);
    tcase_add_test(tests, a_pipe_is_written_to_and_not_replaced);
    tcase_add_test(tests, colour_follows_the_stream_and_the_environment);
    tcase_add_test(tests, an_unknown_format_lists_the_known_ones);
}
