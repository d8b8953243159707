"""After an edit, the functions that it can affect are run again, and no others."""

import re
import unittest

from support import ProjectTest

START = '#include <cuda_runtime_api.h>\n#include <stdlib.h>\n#include "all.h"\n'
TIMINGS = re.compile(r"timings: .*functions run: (\d+).*\n")
GRAB = "void *grab(int n) {\n    void *p;\n    if (cudaMalloc(&p, n)) abort();\n    return p;\n}\n"


class Recall(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("all.h", "typedef struct { int count, kind; void *data; void (*drop)(void *); } Box;\n"
                            "void *grab(int n), *wrapped(int n), give(void *p), box_free(Box *box);\n"
                            "extern int mode;\n")

    def source(self, name, text):
        self.write(name, START + text)

    def run_both(self, *options):
        """Compares a run with a cold one. Returns what it says, and how many functions it ran."""
        arguments = ["--cuda-path", "none", "--exit-zero", "--notes", "--timings", *options, "."]
        cached, cold = self.gpulint(*arguments), self.gpulint("--no-cache", *arguments)
        said = cached.stdout + TIMINGS.sub("", cached.stderr)
        self.assertEqual(said, cold.stdout + TIMINGS.sub("", cold.stderr))
        return said, int(TIMINGS.search(cached.stderr)[1])

    def assert_other_file_counts(self, user, before, after, word):
        """The function with the finding is not edited."""
        self.source("user.c", user)
        for text, has_word in [(before, False), (after, True), (before, False)]:
            self.source("other.c", text)
            said, _ = self.run_both()
            self.assertEqual(word in said, has_word, said)

    def test_callers_run_only_while_summaries_change(self):
        self.source("grab.c", GRAB)
        self.source("wrapped.c", "void *wrapped(int n) { return grab(n); }\n")
        self.source("user.c", "void user(void) { void *p = wrapped(8); }\n")
        self.assertEqual(self.run_both()[1], 3)
        self.assertEqual(self.run_both()[1], 0)
        self.source("grab.c", "\n\n" + GRAB)
        said, count = self.run_both()
        self.assertEqual((count, "(grab.c:8)" in said), (0, True))
        self.source("grab.c", GRAB.replace("    if (", "    int unused = n + 1;\n\n  if ("))
        said, count = self.run_both()
        self.assertEqual((count, "(grab.c:8)" in said), (1, True))
        self.source("grab.c", GRAB.replace("&p, n", "&p, 2 * n"))
        said, count = self.run_both()
        self.assertEqual((count, "16 bytes" in said), (3, True))

    def test_a_global_s_value(self):
        user = "int main(void) { void *p; cudaMalloc(&p, 8); cudaFree(p); if (mode) cudaFree(p); }\n"
        self.assert_other_file_counts(user, "int mode = 0;\n", "int mode = 1;\n", "double-free")

    def test_the_targets_of_a_call(self):
        user = "void user(Box *box) { void *p; cudaMalloc(&p, 8); box->drop(p); }\n"
        other = "void yes(void *p) { cudaFree(p); }\nvoid no(void *p) {}\nvoid set(Box *box) { box->drop = %s; }\n"
        self.assert_other_file_counts(user, other % "yes", other % "no", "never-freed")

    def test_a_fact_that_another_function_shows(self):
        user = "void user(void) { void *p; cudaMalloc(&p, 8); give(p); }\n"
        other = "void other(void) { void *p; cudaMalloc(&p, 8); give(p); %s }\n"
        self.assert_other_file_counts(user, other % "", other % "cudaFree(p);", "never-freed")

    def test_a_destructor_s_condition(self):
        user = "void box_init(Box *box) { box->kind = 1; if (cudaMalloc(&box->data, 8)) abort(); }\n"
        other = "void box_free(Box *box) { if (box->kind == %d) cudaFree(box->data); free(box); }\n"
        self.assert_other_file_counts(user, other % 1, other % 2, "field-not-freed")

    def test_code_that_changes_a_tag(self):
        user = ("void box_init(Box *box) { box->kind = 1; if (cudaMalloc(&box->data, 8)) abort(); }\n"
                "static void second(Box *box) { cudaFree(box->data); }\n"
                "void box_free(Box *box) { if (box->kind == 2) second(box); }\n"
                "void box_end(Box *box) { free(box); }\n")
        other = "void retag(Box *box) { box->kind = %d; }\n"
        self.source("user.c", user)
        for kind in [2, 3, 2]:
            self.source("other.c", other % kind)
            self.run_both()

    def test_a_store_that_speaks_against_the_advice(self):
        user = ("Box *box_new(void) { Box *box = calloc(1, sizeof *box); if (!box) abort();\n"
                "    if (cudaMalloc(&box->data, 8)) abort();\n    return box;\n}\n"
                "void box_free(Box *box) {\n    free(box);\n}\n")
        other = "void lend(Box *box, void *p) { %s }\n"
        self.assert_other_file_counts(user, other % "box->data = p;", other % "(void)box->data;",
                                      "cudaFree(box->data)")

    def test_a_destructor_that_releases_what_a_view_borrows(self):
        self.write("view.h", "typedef struct { int kind; void *values, *scratch; } View;\nvoid view_free(View *);\n")
        view = '#include "view.h"\n'
        user = view + ("View *view_new(void *values) { View *view = calloc(1, sizeof *view);\n"
                       "    if (!view || cudaMalloc(&view->scratch, 8)) abort();\n"
                       "    view->kind = 1;\n    view->values = values;\n    return view;\n}\n"
                       "void user(void *all) { View *view = view_new(all); }\n")
        other = view + ("void view_free(View *view) { if (view->kind == %d) cudaFree(view->values);\n"
                        "    cudaFree(view->scratch);\n    free(view);\n}\n")
        self.assert_other_file_counts(user, other % 2, other % 1, "may borrow a buffer")
        self.assertEqual(self.run_both()[1], 0)

    def test_a_model(self):
        self.source("user.c", "void user(void) { void *p; cudaMalloc(&p, 8); give(p); }\n")
        for effect, is_lost in [("takes: 0", False), ("", True)]:
            self.write("give.yaml", f"version: 1\nfunctions:\n  give: {{{effect}}}\n")
            self.assertEqual("never-freed" in self.run_both("--model", "give.yaml")[0], is_lost)


if __name__ == "__main__":
    unittest.main()
