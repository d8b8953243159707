// The formats for scripts and for CI services.
#include "support.h"
#include "unit.h"

#define ODD_LINE "/* \xf0\x9f\x98\x80 */ alloc(&p);\n"

static cJSON *member(const cJSON *object, const char *key) {
    cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    ck_assert_msg(item != NULL, "no `%s`", key);
    return item;
}

static Finding odd_finding(const char *name) {
    Finding finding = finding_at(LOOP_RULE, (Location){write_source(name, ODD_LINE), 1, 12, 1, 21});
    finding.message = "100% of `p` {is} lost\n::error::x";
    finding.help = "free it";
    return finding;
}

START_TEST(json_has_findings_gaps_and_editor_columns) {
    Finding finding = odd_finding("a b.c");
    Gap gap = {GAP_MISSING_HEADER, {finding.where.path, 1, 1, 1, 2}, "x.h", NULL};
    Report report = report_of(&finding, 1);
    report.gaps = &gap;
    report.gap_count = 1;
    cJSON *document = cJSON_Parse(rendered(&report, FORMAT_JSON));
    ck_assert_int_eq(member(document, "version")->valueint, 1);
    const cJSON *first = member(document, "findings")->child;
    ck_assert_str_eq(member(first, "file")->valuestring, "a b.c");
    ck_assert_str_eq(member(first, "message")->valuestring, "100% of `p` {is} lost\\x0a::error::x");
    ck_assert_int_eq(member(first, "column")->valueint, 10);
    ck_assert_int_eq(member(first, "endColumn")->valueint, 19);
    ck_assert_str_eq(member(member(document, "notAnalysed")->child, "kind")->valuestring, "missing-header");
    cJSON_Delete(document);
}
END_TEST

START_TEST(an_insertion_is_an_empty_region) {
    Finding finding = odd_finding("a.c");
    Edit edit = {{finding.where.path, 1, 12, 1, 12}, "release(p);\r\n\t"};
    finding.fix = &(Fix){"release `p`", &edit, 1};
    Report report = report_of(&finding, 1);
    cJSON *log = cJSON_Parse(rendered(&report, FORMAT_SARIF));
    const cJSON *fix = member(member(member(log, "runs")->child, "results")->child, "fixes")->child;
    const cJSON *replacement = member(member(fix, "artifactChanges")->child, "replacements")->child;
    ck_assert_int_eq(member(member(replacement, "deletedRegion"), "startColumn")->valueint, 10);
    ck_assert_int_eq(member(member(replacement, "deletedRegion"), "endColumn")->valueint, 10);
    ck_assert_str_eq(member(member(replacement, "insertedContent"), "text")->valuestring, edit.text);
    cJSON_Delete(log);
}
END_TEST

START_TEST(github_text_cannot_start_a_command_or_a_property) {
    Finding finding = odd_finding("a,line=9::%.c");
    Report report = report_of(&finding, 1);
    ck_assert_str_eq(rendered(&report, FORMAT_GITHUB),
                     "::warning title=gpulint (leak-in-loop),file=a%2Cline=9%3A%3A%25.c,line=1,endLine=1,"
                     "col=10,endColumn=19::a,line=9::%25.c:1:12: 100%25 of `p` {is} lost\\x0a::error::x"
                     "%0Ahelp: free it\n");
}
END_TEST

START_TEST(github_drops_the_columns_of_several_lines) {
    Finding finding = finding_at(DOUBLE_RULE, (Location){write_source("a.c", "f(a,\n  b);\n"), 1, 1, 2, 5});
    Report report = report_of(&finding, 1);
    ASSERT_HAS(rendered(&report, FORMAT_GITHUB),
               "::error title=gpulint (double-free),file=a.c,line=1,endLine=2::");
}
END_TEST

START_TEST(gitlab_fingerprints_differ_and_survive_moved_lines) {
    Finding findings[] = {odd_finding("a.c"), odd_finding("a.c")};
    Report report = report_of(findings, 2);
    cJSON *before = cJSON_Parse(rendered(&report, FORMAT_GITLAB));
    findings[0].where.line = findings[0].where.end_line = 7;
    cJSON *after = cJSON_Parse(rendered(&report, FORMAT_GITLAB));
    const char *first = member(before->child, "fingerprint")->valuestring;
    ck_assert_str_ne(first, member(before->child->next, "fingerprint")->valuestring);
    ck_assert_str_eq(first, member(after->child, "fingerprint")->valuestring);
    ck_assert_str_eq(member(after->child, "severity")->valuestring, "major");
    ck_assert_str_eq(member(member(after->child, "location"), "path")->valuestring, "a.c");
    ck_assert_int_eq(member(member(member(after->child, "location"), "lines"), "begin")->valueint, 7);
    cJSON_Delete(before);
    cJSON_Delete(after);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, json_has_findings_gaps_and_editor_columns);
    tcase_add_test(tests, an_insertion_is_an_empty_region);
    tcase_add_test(tests, github_text_cannot_start_a_command_or_a_property);
    tcase_add_test(tests, github_drops_the_columns_of_several_lines);
    tcase_add_test(tests, gitlab_fingerprints_differ_and_survive_moved_lines);
}
