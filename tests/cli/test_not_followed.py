"""Buffers that were not followed: the summary, notices, `--strict`, JSON and SARIF."""

import json
import unittest

from support import CLEAN, LEAKY, ProjectTest

NO_BODY = """#include <cuda_runtime_api.h>
void adopt(void *buffer);
void give(void) {
    void *gift;
    if (cudaMalloc(&gift, 8)) return;
    adopt(gift);
}
"""
ADOPT = "#include <cuda_runtime_api.h>\nvoid adopt(void *buffer) { cudaFree(buffer); }\n"
VARIADIC = """#include <cuda_runtime_api.h>
#include <stdarg.h>
static void drop(int n, ...) { va_list l; va_start(l, n); while (n--) cudaFree(va_arg(l, void *)); va_end(l); }
"""


def past_a_limit(count):
    """Each function, from line 4 on, passes one buffer among variable arguments."""
    return VARIADIC + "".join(
        f"void f{i}(void) {{ void *b{i}; if (!cudaMalloc(&b{i}, 8)) drop(1, b{i}); }}\n" for i in range(count)
    )


class NotFollowed(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("clean.c", CLEAN)
        self.write("src/give.c", NO_BODY)
        self.write("limit.c", past_a_limit(1))

    def text(self, *arguments, status=0):
        done = self.gpulint(*arguments, status=status)
        return done.stdout + done.stderr

    def listed(self, *arguments, folder=""):
        return json.loads(self.gpulint("--format", "json", *arguments, folder=folder).stdout)["notFollowed"]

    def names(self, *arguments):
        return sorted(entry["buffer"] for entry in self.listed(*arguments))

    def test_the_summary_counts_them(self):
        self.assertRegex(self.text("."), r"Analysed 3 files \(1 buffer followed, 2 not followed\)")

    def test_a_clean_program_lists_nothing(self):
        self.assertEqual(self.listed("--strict", "clean.c"), [])
        self.assertNotIn("not followed:", self.text("--notes", "clean.c"))

    def test_a_limit_gets_a_notice_with_its_place_and_remedy(self):
        self.assert_holds(self.text("limit.c"), "notice: 1 buffer not followed: it is among the variable arguments",
                          "--> limit.c:4:", "`b0`", "help: pass it as a named parameter")

    def test_one_cause_gets_one_notice_and_notes_lists_every_place(self):
        self.write("limit.c", past_a_limit(5))
        brief, full = self.text("limit.c"), self.text("--notes", "limit.c")
        for text in (brief, full):
            self.assertEqual(text.count("notice: 5 buffers not followed"), 1)
        self.assertEqual((brief.count("--> limit.c"), full.count("--> limit.c")), (3, 5))
        self.assertIn("and 2 more (`--notes` lists them all)", brief)

    def test_a_function_with_no_body_is_named_only_with_notes(self):
        brief = self.text("src")
        self.assertIn("1 not followed", brief)
        self.assertNotIn("`gift`", brief)
        self.assert_holds(self.text("--notes", "src"), "note: 1 buffer not followed", "--> src/give.c:6:", "`gift`",
                          "`adopt`", "help: add the function's source file")

    def test_strict_fails_for_a_limit_but_not_for_a_function_with_no_body(self):
        for form in ("text", "json", "sarif"):
            self.gpulint("--format", form, "limit.c", status=0)
            self.gpulint("--format", form, "--strict", "limit.c", status=2)
            self.gpulint("--format", form, "--strict", "src", status=0)

    def test_strict_fails_for_a_limit_beside_a_finding(self):
        self.write("leaky.c", LEAKY)
        self.gpulint("leaky.c", "limit.c", status=1)
        self.gpulint("--strict", "leaky.c", "limit.c", status=2)

    def test_json_has_each_field_and_paths_from_the_root(self):
        [entry] = self.listed("give.c", folder="src")
        self.assertEqual(set(entry), {"buffer", "file", "line", "reason", "help"})
        self.assertEqual((entry["buffer"], entry["file"], entry["line"]), ("gift", "src/give.c", 6))
        self.assert_holds(entry["reason"], "no body", "`adopt`")
        self.assertIn("model", entry["help"])

    def test_sarif_has_the_same_list(self):
        [run] = json.loads(self.gpulint("--format", "sarif", ".").stdout)["runs"]
        self.assertEqual(len(run["properties"]["notFollowed"]), 2)
        self.assertEqual(run["properties"]["notFollowed"], self.listed("."))

    def test_the_cache_changes_nothing(self):
        self.assertEqual([self.names("."), self.names("."), self.names("--no-cache", ".")], [["b0", "gift"]] * 3)

    def test_the_remedies_for_a_function_with_no_body_work(self):
        self.write("adopt.c", ADOPT)
        self.assertEqual(self.names("src", "adopt.c"), [])
        self.write("adopt.yaml", "version: 1\nfunctions:\n  adopt: {takes: 0}\n")
        self.assertEqual(self.names("--model", "adopt.yaml", "src"), [])

    def test_context_lists_only_the_named_files(self):
        self.assertEqual(self.names("--strict", "--context", ".", "src/give.c"), ["gift"])
        self.assertEqual(self.names("--strict", "--context", ".", "clean.c"), [])
        self.gpulint("--strict", "--context", ".", "limit.c", status=2)

    def test_an_excluded_source_is_not_listed(self):
        self.write(".gpulint.yaml", "version: 1\nexclude: [limit.c]\n")
        self.assertEqual(self.names("--strict", "."), ["gift"])

    def test_an_excluded_header_is_not_listed(self):
        self.write("vendor/limit.h", past_a_limit(1))
        self.write("user.c", '#include "vendor/limit.h"\nvoid use(void) { f0(); }\n')
        self.assertEqual(self.names("user.c"), ["b0"])
        self.write(".gpulint.yaml", "version: 1\nexclude: [vendor/]\n")
        self.assertEqual(self.names("--strict", "user.c"), [])


if __name__ == "__main__":
    unittest.main()
