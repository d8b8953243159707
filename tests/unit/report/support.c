#include "support.h"

#include "unit.h"

#include <unistd.h>

static const RuleInfo rules[RULE_COUNT] = {
    {"leak-in-loop", "leak", LEVEL_WARNING},
    {"field-not-freed", "leak", LEVEL_WARNING},
    {"double-free", "release", LEVEL_ERROR},
    {"churn-in-loop", "advice", LEVEL_NOTE},
};
const RuleInfo *const test_rules[RULE_COUNT] = {&rules[0], &rules[1], &rules[2], &rules[3]};

void enter_scratch_folder(void) {
    g_autofree char *folder = g_dir_make_tmp("gpulint-report-XXXXXX", NULL);
    ck_assert_ptr_nonnull(folder);
    ck_assert_int_eq(chdir(folder), 0);
    g_unsetenv("PWD");
    g_unsetenv("NO_COLOR");
    g_unsetenv("FORCE_COLOR");
}

void leave_scratch_folder(void) {
    g_autofree char *folder = g_get_current_dir();
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) unlink(name);
    ck_assert_int_eq(chdir(".."), 0);
    ck_assert_int_eq(rmdir(folder), 0);
}

const char *scratch_path(const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    return g_intern_string(path);
}

const char *write_source(const char *name, const char *text) {
    ck_assert(g_file_set_contents_full(name, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
    return scratch_path(name);
}

const char *rendered(const Report *report, Format format) {
    g_autofree char *text = report_render(report, (ReportStyle){.format = format});
    return g_intern_string(text);
}

Finding finding_at(int rule, Location where) {
    return (Finding){
        .rule = &rules[rule],
        .level = rules[rule].level,
        .where = where,
        .function = "main",
        .subject = "p",
        .message = "`p` is lost",
    };
}

Report report_of(const Finding *findings, size_t count) {
    return (Report){
        .findings = findings, .finding_count = count, .rules = test_rules, .rule_count = RULE_COUNT};
}
