// What the schema cannot check; tests/e2e/test_sarif.py checks the rest.
#include "support.h"
#include "unit.h"

#include <zlib.h>

#define PLACE "results/0/locations/0/physicalLocation/"

// The value at a path below the log's run: a string as it is, anything else as JSON, or "absent".
static const char *at(const Report *report, const char *path) {
    cJSON *log = cJSON_Parse(rendered(report, FORMAT_SARIF));
    const cJSON *node = cJSON_GetArrayItem(cJSON_GetObjectItemCaseSensitive(log, "runs"), 0);
    g_auto(GStrv) keys = g_strsplit(path, "/", -1);
    for (char **key = keys; *key; key++)
        node = cJSON_IsArray(node) ? cJSON_GetArrayItem(node, (int)g_ascii_strtoll(*key, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(node, *key);
    char *json = node ? cJSON_PrintUnformatted(node) : NULL;
    const char *value = cJSON_IsString(node) ? cJSON_GetStringValue(node) : json;
    value = g_intern_string(value ? value : "absent");
    cJSON_free(json);
    cJSON_Delete(log);
    return value;
}

START_TEST(paths_are_escaped_and_columns_count_utf16_units) {
    const char *path = write_source("a é:#%.c", "/*é😀\xff*/\tget();\n");
    Finding finding = finding_at(LOOP_RULE, (Location){path, 1, 13, 1, 18});
    Report report = report_of(&finding, 1);
    ck_assert_str_eq(at(&report, PLACE "artifactLocation"),
                     "{\"uri\":\"a%20%C3%A9%3A%23%25.c\",\"uriBaseId\":\"SRCROOT\"}");
    ck_assert_str_eq(at(&report, PLACE "region"),
                     "{\"startLine\":1,\"startColumn\":10,\"endLine\":1,\"endColumn\":15}");
    ck_assert_str_eq(at(&report, "columnKind"), "utf16CodeUnits");
    ck_assert(g_str_has_suffix(at(&report, "originalUriBaseIds/SRCROOT/uri"), "/"));
}
END_TEST

START_TEST(a_path_outside_the_root_is_absolute_and_a_region_is_never_empty) {
    Finding finding = finding_at(LOOP_RULE, (Location){"/no/project2/a.c", 4, 3, 0, 0});
    Report report = report_of(&finding, 1);
    report.root = "/no/project";
    ck_assert_str_eq(at(&report, PLACE "artifactLocation"), "{\"uri\":\"file:///no/project2/a.c\"}");
    ck_assert_str_eq(at(&report, PLACE "region"),
                     "{\"startLine\":4,\"startColumn\":3,\"endLine\":4,\"endColumn\":4}");
    report.root = "/";
    ck_assert_str_eq(at(&report, PLACE "artifactLocation/uri"), "no/project2/a.c");
    ck_assert_str_eq(at(&report, "originalUriBaseIds/SRCROOT/uri"), "file:///");
}
END_TEST

START_TEST(the_trace_is_a_code_flow_and_its_key_steps_are_linked) {
    const char *path = scratch_path("a.c");
    TraceStep trace[] = {
        {{path, 2, 1, 2, 2}, "`a[0]` is allocated", 1, true, true},
        {{path, 3, 1, 3, 2}, "the branch is taken", 0, false, false},
        {{path, 9, 1, 9, 2}, "lost", 0, true, false},
    };
    Finding finding = finding_at(LOOP_RULE, trace[2].where);
    finding.message = "`(T){0}` is lost\xff";
    finding.help = "call `drop[i](1)`";
    finding.trace = trace;
    finding.trace_count = 3;
    Report report = report_of(&finding, 1);
    ck_assert_str_eq(at(&report, "results/0/message/text"),
                     "`(T){{0}}` is lost\\xff. Call `drop\\[i\\](1)`. See: [`a\\[0\\]` is allocated](1).");
    ck_assert_str_eq(at(&report, "results/0/relatedLocations/0/id"), "1");
    ck_assert_str_eq(at(&report, "results/0/relatedLocations/1"), "absent");
    ck_assert_str_eq(at(&report, "results/0/codeFlows/0/threadFlows/0/locations/0/nestingLevel"), "1");
    ck_assert_str_eq(at(&report, "results/0/codeFlows/0/threadFlows/0/locations/2/location/message/text"),
                     "lost");
}
END_TEST

START_TEST(fingerprints_survive_moved_code_and_tell_twins_apart) {
    Finding findings[] = {finding_at(LOOP_RULE, (Location){"/no/one/a.c", 4, 1, 4, 2}),
                          finding_at(LOOP_RULE, (Location){"/no/one/a.c", 8, 1, 8, 2})};
    findings[0].subject = findings[1].subject = "a[i+1]";
    Report report = report_of(findings, 2);
    report.root = "/no/one";
    const char *first = at(&report, "results/0/partialFingerprints");
    ck_assert_str_ne(first, at(&report, "results/1/partialFingerprints"));
    report.root = "/no/two";
    findings[0].where = (Location){"/no/two/a.c", 40, 9, 40, 12};
    findings[0].subject = "a[i + 1]";
    ck_assert_str_eq(first, at(&report, "results/0/partialFingerprints"));
    findings[0].function = "train";
    ck_assert_str_ne(first, at(&report, "results/0/partialFingerprints"));
}
END_TEST

static void add_index(cJSON *properties, G_GNUC_UNUSED const Finding *finding, size_t index, void *key) {
    cJSON_AddNumberToObject(properties, key, (double)index);
}

START_TEST(results_have_rules_notes_and_properties) {
    static const RuleInfo unlisted = {"has-no-page", "leak", LEVEL_WARNING};
    Location where = {"/no/a.c", 1, 1, 1, 2};
    Finding findings[] = {finding_at(ADVICE_RULE, where), finding_at(LOOP_RULE, where)};
    findings[1].rule = &unlisted;
    findings[1].growth = GROWTH_PER_ITERATION;
    findings[1].bytes = 8589934592;
    Report report = report_of(findings, 2);
    report.properties = (SarifProperties){.result = add_index, .context = "extra"};
    ck_assert_str_eq(at(&report, "results/0/level"), "note");
    ck_assert_str_eq(at(&report, "results/1/ruleIndex"), "4");
    ck_assert_str_eq(at(&report, "results/1/properties"),
                     "{\"buffer\":\"p\",\"growth\":\"per-iteration\",\"bytes\":8589934592,\"extra\":1}");
    ck_assert_str_eq(at(&report, "tool/driver/rules/4/help/text"), "has-no-page");
    ck_assert_str_eq(at(&report, "tool/driver/rules/2/shortDescription/text"), "A buffer is released twice.");
    ASSERT_HAS(at(&report, "tool/driver/rules/2/fullDescription/text"),
               "A second release of the same buffer");
    ASSERT_HAS(at(&report, "tool/driver/rules/2/help/markdown"), "## Fix");
}
END_TEST

START_TEST(gaps_are_notifications_and_only_a_failed_file_fails_the_run) {
    Gap gaps[] = {{GAP_SKIPPED_CODE, {"/no/a.c", 3, 1, 9, 1}, "GPU", NULL},
                  {GAP_FILE_FAILED, {"/no/b.c", 0, 0, 0, 0}, NULL, "no such file"}};
    Report report = {.gaps = gaps, .gap_count = 1};
    ck_assert_str_eq(at(&report, "results"), "[]");
    ck_assert_str_eq(at(&report, "invocations/0/executionSuccessful"), "true");
    ASSERT_HAS(at(&report, "invocations/0/toolExecutionNotifications/0/message/text"), "-DGPU");
    report.gap_count = 2;
    ck_assert_str_eq(at(&report, "invocations/0/executionSuccessful"), "false");
    ck_assert_str_eq(at(&report, "invocations/0/toolExecutionNotifications/0/level"), "error");
    ASSERT_LACKS(at(&report, "invocations/0/toolExecutionNotifications/0"), "region");
}
END_TEST

// Returns how many results the log keeps, of `count` findings with so many random bytes in each message. The
// last finding is the most important.
static int kept_results(size_t count, size_t noise) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) messages = g_ptr_array_new_with_free_func(g_free);
    g_autofree Finding *findings = g_new(Finding, count);
    for (size_t i = 0; i < count; i++) {
        char *message = g_strnfill(noise, 'x');
        for (size_t k = 0; k < noise; k++) message[k] = (char)g_rand_int_range(random, '0', 'z');
        g_ptr_array_add(messages, message);
        findings[i] =
            finding_at(i + 1 < count ? LOOP_RULE : DOUBLE_RULE, (Location){"/a.c", i + 1, 1, i + 1, 2});
        findings[i].message = message;
    }
    Report report = report_of(findings, count);
    g_autofree char *text = report_render(&report, (ReportStyle){.format = FORMAT_SARIF});
    uLongf size = compressBound(strlen(text));
    g_autofree Bytef *packed = g_malloc(size);
    ck_assert_int_eq(compress(packed, &size, (const Bytef *)text, strlen(text)), Z_OK);
    ck_assert_uint_le(size, 10000000);
    ASSERT_HAS(text, "results-cut");
    cJSON *log = cJSON_Parse(text);
    const cJSON *results = cJSON_GetObjectItem(cJSON_GetObjectItem(log, "runs")->child, "results");
    ck_assert_str_eq(cJSON_GetObjectItem(results->child, "ruleId")->valuestring, "double-free");
    int kept = cJSON_GetArraySize(results);
    cJSON_Delete(log);
    return kept;
}

START_TEST(a_log_keeps_within_the_limits_of_an_upload) {
    ck_assert_int_eq(kept_results(25001, 1), 25000);
    ck_assert_int_gt(kept_results(140, 100000), 100);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, a_log_keeps_within_the_limits_of_an_upload);
    tcase_add_test(tests, paths_are_escaped_and_columns_count_utf16_units);
    tcase_add_test(tests, a_path_outside_the_root_is_absolute_and_a_region_is_never_empty);
    tcase_add_test(tests, the_trace_is_a_code_flow_and_its_key_steps_are_linked);
    tcase_add_test(tests, fingerprints_survive_moved_code_and_tell_twins_apart);
    tcase_add_test(tests, results_have_rules_notes_and_properties);
    tcase_add_test(tests, gaps_are_notifications_and_only_a_failed_file_fails_the_run);
}
