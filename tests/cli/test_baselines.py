"""Baselines: what they hide, and that they lose no entry whose finding is still there."""

import re

from support import CLEAN, LEAKY, ProjectTest

START = "#include <cuda_runtime_api.h>\n"
LAYER = START + "#include <stdlib.h>\ntypedef struct { float *weights, *bias; } Layer;\n"
MAKE = """#include "layer.h"
Layer *layer_new(void) {
    Layer *layer = calloc(1, sizeof *layer);
    if (cudaMalloc((void **)&layer->weights, 8) || cudaMalloc((void **)&layer->bias, 8)) abort();
    return layer;
}
"""
FREE = '#include "layer.h"\nvoid layer_free(Layer *layer) { cudaFree(layer->weights); %s free(layer); }\n'
# As release 0.1.0 wrote it for LEAKY.
RELEASED = """# Known findings, which gpulint leaves out. `--write-baseline` writes this file.
version: 1
findings:
  - {file: "a.c", function: "leaky", rule: never-freed, buffer: "p", code: "522c2723"}
"""


def function(name, buffer="p", end=""):
    return f"void {name}(void) {{\n    void *{buffer};\n    cudaMalloc(&{buffer}, 8);\n{end}\n}}\n"


class BaselineTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write(".gpulint.yaml", "version: 1\nbaseline: known.yaml\n")

    def record(self, *arguments, **more):
        return self.gpulint("--write-baseline", "known.yaml", *(arguments or ["."]), **more).stderr

    def entries(self):
        return re.findall(r'file: "(.*?)", function: "(.*?)"', (self.root / "known.yaml").read_text())


class Hiding(BaselineTest):
    def test_only_new_findings_are_reported(self):
        self.write("src/a.c", LEAKY)
        self.assertIn("Recorded 1 finding", self.record())
        self.assertIn("no new findings; 1 in the baseline", self.gpulint("a.c", folder="src").stderr)
        self.gpulint("--no-baseline", ".", status=1)

        self.write("src/a.c", "\n\n" + LEAKY.replace("; ", ";\n\t").replace(", ", ",\n") + function("other", "q"))
        [line] = self.gpulint("--format", "concise", ".", status=1).stdout.splitlines()
        self.assertIn("`q`", line)

    def test_a_released_baseline_still_hides_its_bug_and_is_written_alike(self):
        self.write("a.c", LEAKY)
        self.write("known.yaml", RELEASED)
        self.gpulint("--fail-on-stale", ".")
        (self.root / "known.yaml").unlink()
        self.record()
        self.assertEqual((self.root / "known.yaml").read_text(), RELEASED)

    def test_a_released_entry_for_a_field_of_an_outer_struct_still_hides_its_bug(self):
        self.write("a.c", START + """typedef struct { int kind; } Base;
typedef struct { Base base; void *state; } Cell;
static void fill(void **slot) { cudaMalloc(slot, 8); }
void twice(Base *base) {
    Cell *cell = (Cell *)base;
    fill(&cell->state);
    fill(&cell->state);
}
""")
        self.record()
        known = self.root / "known.yaml"
        self.assertIn("->state", known.read_text())
        known.write_text(re.sub(r'"(\w+)->state"', r'"*\1.state"', known.read_text()))
        self.gpulint("--fail-on-stale", ".")

    def test_a_released_entry_for_a_tensors_memory_hides_one_lost_tensor(self):
        source = START + """#include <stdlib.h>
typedef struct { void *data; int users; } Tensor;
static Tensor *make(void) {
    Tensor *t = malloc(sizeof *t);
    if (!t || cudaMalloc(&t->data, 8)) abort();
    t->users = 1;
    return t;
}
void drop(Tensor *t) { if (--t->users == 0) { cudaFree(t->data); free(t); } }
void step(void) {
    Tensor *%s = make();
}
"""
        self.write("a.c", source % "loss")
        self.write("known.yaml", 'version: 1\nfindings:\n  - {file: "a.c", function: "step", rule: never-freed, '
                                 'buffer: "loss->data", code: "00000000"}\n')
        self.gpulint("--fail-on-stale", ".")
        self.record()
        self.assertRegex((self.root / "known.yaml").read_text(), r'buffer: "loss", code: "\w+", counted: true}\n$')
        self.write("a.c", source % "other")
        self.assertIn("`other`", self.gpulint(".", status=1).stdout)

    def test_a_function_may_be_renamed_or_moved_but_not_copied(self):
        for first, second, status in (
            (function("renamed"), "", 0),
            ("", function("old"), 0),
            ("void old(void);\n", function("renamed"), 0),
            (function("old"), function("copy"), 1),
            (function("old", end="cudaFree(p);"), function("copy"), 1),
            (f"#ifdef RARE\n{function('old')}#endif\n", function("copy"), 1),
            (function("renamed").replace("8", "9"), "", 1),
        ):
            with self.subTest(first=first, second=second):
                self.write("known.yaml", "")
                self.write("a.c", START + function("old"))
                self.write("b.c", START)
                self.record()
                self.write("a.c", START + first)
                self.write("b.c", START + second)
                self.gpulint("--fail-on-stale", ".", status=status)

    def test_a_move_shows_without_the_old_file(self):
        self.write("a.c", START + function("old"))
        self.record()
        self.write("b.c", START + function("old"))
        self.gpulint("b.c", status=1)
        self.write("a.c", START)
        self.gpulint("b.c")

    def test_a_method_is_told_from_its_namesake(self):
        def source(name):
            return START + f"struct A {{ void {name}(); }};\nstruct B {{ void run(); }};\nvoid B::run() {{}}\n" + \
                function(f"A::{name}")
        self.write("a.cpp", source("run"))
        self.record()
        self.write("a.cpp", source("step"))
        self.gpulint("--prune-baseline", ".")
        self.assertEqual(self.entries(), [("a.cpp", "A::step")])


class Writing(BaselineTest):
    def test_a_few_files_replace_only_their_own_entries(self):
        for name in "abc":
            self.write(f"{name}.c", START + function(name))
        self.record()
        self.write("a.c", START + function("fresh", "q"))
        (self.root / "c.c").unlink()
        self.assertIn("Recorded 3 findings in known.yaml (1 added, 1 dropped)", self.record("a.c"))
        self.assertEqual(self.entries(), [("a.c", "fresh"), ("b.c", "b"), ("c.c", "c")])
        self.record()
        self.assertEqual(self.entries(), [("a.c", "fresh"), ("b.c", "b")])

    def test_an_entry_that_needs_another_file_stays(self):
        self.write("layer.h", LAYER)
        self.write("make.c", MAKE)
        self.write("free.c", FREE % "")
        self.record()
        for arguments in (["make.c"], ["--exclude", "free.c", "."]):
            self.record(*arguments)
            self.gpulint("--prune-baseline", *arguments)
            self.gpulint("--fail-on-stale", *arguments)
            self.assertEqual(self.entries(), [("make.c", "layer_new")])
        self.write("free.c", FREE % "cudaFree(layer->bias);")
        self.gpulint("--prune-baseline", "make.c")
        self.assertEqual(self.entries(), [])

    def test_the_entries_of_other_rules_and_other_builds_stay(self):
        self.write("a.c", START + function("plain") + f"#ifdef RARE\n{function('rare')}#endif\n"
                   "void mixed(void) {\n#ifdef RARE\nvoid *q; cudaMalloc(&q, 8);\n#endif\n}\n")
        self.record(".", "--", "-DRARE")
        self.assertIn("some entries were kept", self.record("--select", "release", ".", "--", "-URARE"))
        self.assertEqual([name for _, name in self.entries()], ["mixed", "plain", "rare"])

    def test_comments_and_line_ends_stay(self):
        self.write("a.c", START + function("a") + function("b", "q"))
        self.record()
        lines = (self.root / "known.yaml").read_text().splitlines()
        lines = ["# ours", *lines[:4], "  # ask the kernel team", lines[4] + "  # since May"]
        self.write("known.yaml", "\ufeff" + "\r\n".join(lines) + "\r\n")
        self.write("a.c", START + function("b", "q"))
        self.gpulint("--prune-baseline", ".")
        del lines[4]
        self.assertEqual((self.root / "known.yaml").read_bytes().decode(), "\r\n".join(lines) + "\r\n")

    def test_a_damaged_file_is_replaced_only_by_the_whole_project(self):
        self.write("a.c", LEAKY)
        self.write("known.yaml", "version: 1\nfindings:\n<<<<<<< HEAD\n  - {file: b.c}\n")
        self.assertIn("other files would be lost", self.record("a.c", status=2))
        self.assertIn("HEAD", (self.root / "known.yaml").read_text())
        self.record()
        self.assertEqual(self.entries(), [("a.c", "leaky")])

    def test_a_failed_run_keeps_the_old_baseline(self):
        self.write("known.yaml", RELEASED)
        self.write("a.c", CLEAN)
        self.assertIn("not written", self.record("a.c", "absent.c", status=2))
        self.assertIn("not pruned", self.gpulint("--prune-baseline", "a.c", "absent.c", status=2).stderr)
        self.assertEqual((self.root / "known.yaml").read_text(), RELEASED)


class Shrinking(BaselineTest):
    def test_an_entry_is_stale_only_if_its_file_was_analysed_or_is_gone(self):
        self.write("a.c", LEAKY)
        self.write("b.c", CLEAN)
        self.record()
        self.write("a.c", CLEAN)
        self.assertNotIn("stale", self.gpulint("b.c").stderr)
        self.assert_holds(self.gpulint(".").stderr, "is stale", "known.yaml:4: never-freed")
        self.assertIn("fails the run", self.gpulint("--quiet", "--fail-on-stale", ".", status=1).stderr)
        (self.root / "a.c").unlink()
        self.assertIn("is stale", self.gpulint("b.c").stderr)

    def test_pruning_adds_nothing_and_a_fixed_leak_cannot_return(self):
        other_build = "#ifdef RARE\n" + function("rare", "r") + "#endif\n"
        self.write("a.c", START + function("old") + other_build)
        self.record(".", "--", "-DUSUAL")
        self.write("a.c", START + function("old", end="cudaFree(p);") + function("fresh", "q") + other_build)
        done = self.gpulint("--prune-baseline", "--fail-on-stale", ".", "--", "-DUSUAL", status=1)
        self.assertIn("`q`", done.stdout)
        self.assertEqual(self.entries(), [])
        self.write("a.c", START + function("old"))
        self.gpulint(".", status=1)

    def test_a_buffer_that_is_no_longer_followed_is_not_fixed(self):
        self.write("a.c", START + function("old"))
        self.record()
        self.write("a.c", START + "void keep(void *);\n" + function("old", end="keep(p);"))
        self.assertIn("some entries were kept", self.gpulint("--prune-baseline", ".").stderr)
        self.assertEqual(self.entries(), [("a.c", "old")])

    def test_nor_is_an_object_whose_buffer_is_no_longer_followed(self):
        source = LAYER + "void keep(void *);\nLayer make(void) { Layer l = {0}; cudaMalloc((void **)&l.bias, 8); "
        source += "return l; }\nvoid old(void) { Layer net = make(); %s }\n"
        self.write("a.c", source % "")
        self.record()
        self.assertIn('buffer: "net"', (self.root / "known.yaml").read_text())
        self.write("a.c", source % "keep(net.bias);")
        self.assertIn("some entries were kept", self.gpulint("--prune-baseline", ".").stderr)
        self.assertEqual(self.entries(), [("a.c", "old")])

    def test_one_command_pays_off_the_debt(self):
        source = START + function("old")
        self.write("a.c", source)
        self.record()
        self.assertIn("`--fix --prune-baseline` fixes them", self.gpulint("--fix", ".").stderr)
        self.assertIn("+    cudaFree(p);", self.gpulint("--diff", "--prune-baseline", ".").stdout)
        self.assertEqual(((self.root / "a.c").read_text(), len(self.entries())), (source, 1))
        self.assert_holds(self.gpulint("--fix", "--prune-baseline", ".").stderr, "Fixed 1 finding", "Dropped 1")
        self.assertEqual(self.entries(), [])
        self.gpulint("--no-baseline", ".")

    def test_these_options_need_a_baseline(self):
        self.write("a.c", CLEAN)
        for option in ("--prune-baseline", "--fail-on-stale", "--update-baseline"):
            self.assertIn(f"{option} needs a baseline", self.gpulint("--isolated", option, ".", status=2).stderr)
