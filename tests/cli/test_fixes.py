"""`--fix`, `--diff` and the fixes in SARIF and JSON. A case marks what the fix adds with `+` and removes with `-`."""

import json
import os
import resource
import signal
import stat
import subprocess
import textwrap
import unittest

from support import GPULINT, ProjectTest

HEAD = "#include <cuda_runtime_api.h>\n#include <stdlib.h>\n"
SCRATCH = """
      void step(void) {
          void *scratch;
          if (cudaMalloc(&scratch, 8)) return;
    +     cudaFree(scratch);
      }
"""
LAYER = """
    typedef struct Layer { int kind; void *weights, *bias; struct Layer *inner; } Layer;
    static void *zeros(void) { void *p; if (cudaMalloc(&p, 8)) abort(); return p; }
    Layer layer_make(void) { Layer l = {0}; l.weights = zeros(); l.bias = zeros(); return l; }
    void layer_free(Layer l) {
        cudaFree(l.weights);
    }
"""


def versions(case):
    """The text before and after."""
    lines = textwrap.dedent(case).strip("\n").splitlines()
    return [HEAD + "".join(line[2:] + "\n" for line in lines if line[:1] != other) for other in "+-"]


class FixTest(ProjectTest):
    def lint(self, *arguments, status=0, folder=""):
        return self.gpulint("--cuda-path", "none", "--no-cache", *arguments, status=status, folder=folder)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def assert_fixes(self, case, name="a.c", flags=(), edit=lambda text: text):
        before, after = map(edit, versions(case))
        self.write(name, before)
        self.lint("--fix", name, *flags)
        self.assertEqual(self.read(name), after)


class Edits(FixTest):
    def test_a_destructor_gets_the_projects_own_release_test_and_clearing(self):
        self.assert_fixes("""
              typedef struct { float *weights, *bias; } Layer;
              static float *zeros(void) { float *p; if (cudaMalloc((void **)&p, 8)) abort(); return p; }
              static void release(float *p) { cudaFree(p); }
              Layer *layer_new(void) {
                  Layer *l = calloc(1, sizeof *l);
                  if (!l) abort();
                  l->weights = zeros();
                  l->bias = zeros();
                  return l;
              }
              void layer_clear(Layer *l) {
                  if (l->weights) release(l->weights);
                  l->weights = NULL;
            +     if (l->bias) release(l->bias);
            +     l->bias = NULL;
              }
        """)

    def test_an_early_return_gets_braces_and_the_check_macro(self):
        self.assert_fixes("""
              #define CHECK(call) do { if (call) abort(); } while (0)
              int step(int skip) {
                  void *scratch;
                  CHECK(cudaMalloc(&scratch, 8));
            -     if (skip) return 1;
            +     if (skip) {
            +         CHECK(cudaFree(scratch));
            +         return 1;
            +     }
                  CHECK(cudaFree(scratch));
                  return 0;
              }
        """)

    def test_a_release_never_goes_into_an_assertion(self):
        self.assert_fixes("""
              #define ASSERT(call) do { if (call) abort(); } while (0)
              void step(void) {
                  void *scratch;
                  ASSERT(cudaMalloc(&scratch, 8));
            +     cudaFree(scratch);
              }
        """)

    def test_the_end_of_an_iteration_with_tabs_and_crlf(self):
        self.assert_fixes("""
              void train(int steps) {
                  for (int step = 0; step < steps; step++) {
                      void *batch;
                      if (cudaMalloc(&batch, 8)) return;
                      cudaMemset(batch, 0, 8);
            +         cudaFree(batch);
                  }
              }
        """, edit=lambda text: "\ufeff" + text.replace("    ", "\t").replace("\n", "\r\n"))

    def test_a_field_is_cleared_in_case_its_refill_fails(self):
        self.assert_fixes("""
              class Blob {
                  float *data = nullptr;
              public:
                  explicit Blob(size_t n) { if (cudaMalloc((void **)&data, n)) abort(); }
                  ~Blob() { cudaFree(data); }
                  bool reshape(size_t n) {
            +         cudaFree(data);
            +         data = nullptr;
                      return cudaMalloc((void **)&data, n) == cudaSuccess;
                  }
              };
        """, name="a.cpp")

    def test_a_mismatched_release_is_replaced(self):
        self.assert_fixes("""
              void stage(void) {
                  void *pinned;
                  if (cudaMallocHost(&pinned, 8)) return;
            -     free(pinned); // done
            +     cudaFreeHost(pinned); // done
              }
        """)

    def test_the_release_goes_under_the_acquisitions_macro(self):
        self.assert_fixes("""
              void step(void) {
              #ifdef GPU
                  void *scratch;
                  if (cudaMalloc(&scratch, 8)) abort();
              #endif
            + #ifdef GPU
            +     cudaFree(scratch);
            + #endif
              }
        """, flags=("--", "-DGPU"))

    def test_a_nested_object_is_not_taken_for_the_one_being_destroyed(self):
        self.assert_fixes("""
              typedef struct Layer { int kind; void *weights; struct Layer *inner, *gate; } Layer;
              void layer_free(Layer l);
              static void sublayer_free(Layer *l) { if (l) { layer_free(*l); free(l); } }
              static Layer *dense(void) {
                  Layer *l = calloc(1, sizeof *l);
                  if (!l || cudaMalloc(&l->weights, 8)) abort();
                  return l;
              }
              Layer wrapper(void) { Layer l = {1}; l.inner = dense(); return l; }
              Layer gated(void) { Layer l = {2}; l.gate = dense(); return l; }
              void layer_free(Layer l) {
                  if (l.kind == 1) {
                      sublayer_free(l.inner);
                  }
                  cudaFree(l.weights);
            +     if (l.gate) sublayer_free(l.gate);
              }
        """)

    def test_a_scratch_struct_and_a_constructor_that_gives_up_are_no_obstacle(self):
        self.assert_fixes("""
              typedef struct { int size; void *bias, *weights; } Layer;
              static void copy_size(Layer from, Layer *to) { to->size = from.size; }
              int size_of(Layer *l) { Layer scratch; copy_size(*l, &scratch); return scratch.size; }
              Layer *layer_new(void) {
                  Layer *l = calloc(1, sizeof *l);
                  if (!l || cudaMalloc(&l->bias, 8)) abort();
                  if (cudaMalloc(&l->weights, 8)) { cudaFree(l->bias); free(l); return NULL; }
                  return l;
              }
              void layer_free(Layer *l) {
                  cudaFree(l->weights);
            +     cudaFree(l->bias);
                  free(l);
              }
        """)


class Refusals(FixTest):
    """Each case has a finding, and the obvious release would be a bug."""

    def assert_refuses(self, source, reason):
        self.write("a.c", HEAD + source)
        done = self.lint("--diff", "a.c", status=1)
        self.assertEqual(done.stdout, "")
        self.assertIn(reason, done.stderr)

    def test_the_cases_are_fixed_without_their_hazard(self):
        self.write("a.c", HEAD + LAYER)
        self.assertIn("+        cudaFree(l.bias);", self.lint("--diff", "a.c", status=1).stdout)

    def test_a_field_that_another_constructor_leaves_unset(self):
        for body in ("Layer l; l.weights = zeros(); *out = l;",
                     "Layer l; if (out->kind) l = layer_make(); else l.weights = zeros(); *out = l;",
                     "Layer l; l.weights = zeros(); out->bias = NULL; out[1] = layer_make(); out[2] = l;",
                     "Layer *l = malloc(sizeof *l); l->weights = zeros(); out->inner = l;"):
            self.assert_refuses(LAYER + f"void plain(Layer *out) {{ {body} }}\n", "`l.bias` may be unset")

    def test_a_field_that_may_be_an_alias(self):
        for body in ("l.bias = from->bias;", "l.bias = (char *)l.weights + 4;"):
            tied = f"Layer tied(Layer *from) {{ Layer l = {{0}}; l.weights = zeros(); {body} return l; }}\n"
            self.assert_refuses(LAYER + tied, "`l.bias` may be borrowed")

    def test_a_field_that_other_code_releases_and_leaves_set(self):
        warm_up = "void warm_up(Layer *l) { l->bias = zeros(); cudaMemset(l->bias, 0, 8); cudaFree(l->bias); }\n"
        self.assert_refuses(LAYER + warm_up, "`l.bias` may be released already")

    def test_a_sub_object_whose_buffer_its_parent_releases_too(self):
        self.assert_refuses("""
            typedef struct { void *weights, *output; } Dense;
            typedef struct { Dense *dense; void *output; } Block;
            void dense_free(Dense *d) { cudaFree(d->weights); cudaFree(d->output); free(d); }
            Dense *dense_new(void) {
                Dense *d = calloc(1, sizeof *d);
                if (!d || cudaMalloc(&d->weights, 8) || cudaMalloc(&d->output, 8)) abort();
                return d;
            }
            Block block_make(void) { Block b = {0}; b.dense = dense_new(); b.output = b.dense->output; return b; }
            void block_free(Block b) { cudaFree(b.output); }
        """, "`b.dense` may be shared")

    def test_a_view_whose_destructor_would_release_what_it_borrows(self):
        self.assert_refuses("""
            typedef struct { char *values; void *scratch; } Vec;
            Vec *vec_view(char *values) {
                Vec *v = calloc(1, sizeof *v);
                if (!v || cudaMalloc(&v->scratch, 8)) abort();
                v->values = values;
                return v;
            }
            void vec_free(Vec *v) { cudaFree(v->values); cudaFree(v->scratch); free(v); }
            void half_of(char *all) { Vec *half = vec_view(all + 4); }
        """, "`half` may borrow a buffer")

    def test_a_variable_that_is_unset_or_borrowed_on_another_path(self):
        self.assert_refuses("void f(int n) { void *p; if (n) { if (cudaMalloc(&p, 8)) abort(); } }", "may be unset")
        self.assert_refuses("void f(void *given) { void *p = given; if (!p && cudaMalloc(&p, 8)) abort(); }",
                            "may be borrowed")

    def test_a_buffer_that_the_return_statement_reads(self):
        self.assert_refuses("int f(void) {\n int *p;\n if (cudaMallocHost((void **)&p, 8)) abort();\n return *p;\n}\n",
                            "is read by the statement that loses it")

    def test_a_release_that_is_not_declared_there(self):
        self.write("a.c", "int cudaMalloc(void **, unsigned long);\nvoid f(void) { void *p = 0; cudaMalloc(&p, 8); }\n")
        self.assertIn("would not compile", self.lint("--diff", "a.c", status=1).stderr)


class Files(FixTest):
    def setUp(self):
        super().setUp()
        self.before, self.after = versions(SCRATCH)

    def test_the_diff_changes_nothing_and_applies(self):
        names = ["src/é a.c", 'quo"te.c', "no_newline.c"]
        for name in names:
            self.write(name, self.before.rstrip() if name == "no_newline.c" else self.before)
        done = self.lint("--diff", "..", folder="src", status=1)
        self.assertIn("Would fix 3 findings in 3 files", done.stderr)
        self.assertEqual(self.read(names[0]), self.before)
        subprocess.run(["git", "apply"], input=done.stdout.encode(), cwd=self.root, check=True)
        self.assertEqual([self.read(name) for name in names], [self.after, self.after, self.after.rstrip()])
        self.assertEqual(self.lint("--diff", ".").stdout, "")

    def test_the_mode_and_links_are_kept_and_what_is_left_has_its_new_line(self):
        self.write("real/a.c", self.before + "void f(void) { void *p; cudaMalloc(&p, 8); cudaFree(p); cudaFree(p); }\n")
        (self.root / "real/a.c").chmod(0o750)
        (self.root / "link.c").symlink_to("real/a.c")
        done = self.lint("--fix", "--format", "concise", "link.c", status=1)
        self.assertRegex(done.stdout, r"^real/a\.c:8:\d+: error: .*\[double-free\]\n$")
        self.assertTrue(self.read("link.c").startswith(self.after))
        self.assertTrue((self.root / "link.c").is_symlink())
        self.assertEqual(stat.S_IMODE((self.root / "real/a.c").stat().st_mode), 0o750)
        self.assertEqual(os.listdir(self.root / "real"), ["a.c"])

    def test_a_hard_link_stays_one_file(self):
        self.write("a.c", self.before)
        os.link(self.root / "a.c", self.root / "twin")
        self.lint("--fix", "a.c")
        self.assertTrue((self.root / "twin").samefile(self.root / "a.c"))
        self.assertEqual(self.read("twin"), self.after)
        self.assertEqual(sorted(os.listdir(self.root)), [".git", "a.c", "twin"])

    def test_a_failed_write_loses_nothing_and_names_the_files_that_changed(self):
        large = self.before.replace("step", "other") + "\n" * 5000

        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(large) + 4,) * 2)

        for links in ([], ["twin"]):
            self.write("a.c", self.before)
            self.write("b.c", large)
            for link in links:
                os.link(self.root / "b.c", self.root / link)
            done = self.gpulint("--cuda-path", "none", "--no-cache", "--fix", "a.c", "b.c", status=2,
                                before=limit_file_size)
            self.assertRegex(done.stderr, r"only \S*/a\.c was changed: cannot write \S*/b\.c: File too large")
            self.assertEqual([self.read("a.c"), self.read("b.c")], [self.after, large])
            self.assertEqual(sorted(os.listdir(self.root)), [".git", "a.c", "b.c", *links])

    @unittest.skipUnless(os.geteuid() == 0, "only root can write another user's file")
    def test_the_owner_is_kept(self):
        self.write("a.c", self.before)
        os.chown(self.root / "a.c", 1234, 5678)
        self.lint("--fix", "a.c")
        self.assertEqual(((self.root / "a.c").stat().st_uid, (self.root / "a.c").stat().st_gid), (1234, 5678))

    def test_only_what_is_reported_is_fixed(self):
        self.write("old.c", self.before)
        self.lint("--write-baseline", "known.yaml", ".")
        suppressed = "// gpulint-ignore-file(leak)\n" + self.before
        self.write("suppressed.c", suppressed)
        self.write("new.c", self.before)
        self.assertIn("Fixed 1 finding in 1 file", self.lint("--baseline", "known.yaml", "--fix", ".").stderr)
        self.assertEqual([self.read(name + ".c") for name in ("old", "suppressed", "new")],
                         [self.before, suppressed, self.after])

    def test_an_excluded_file_is_not_edited(self):
        types, _, make, destroy = LAYER.strip().split("\n", 3)
        self.write(".gpulint.yaml", "version: 1\nexclude: [vendor/]\n")
        self.write("vendor/layer.h", f"{HEAD}{types}\n{destroy}\n")
        self.write("a.c", '#include "vendor/layer.h"\n' + LAYER.splitlines()[2] + f"\n{make}\n")
        self.assertIn("is excluded", self.lint("--fix", "a.c", status=1).stderr)
        self.assertNotIn("l.bias", self.read("vendor/layer.h"))

    def test_sarif_and_json_carry_the_same_edit_in_utf16_columns(self):
        line = "void f(void) { /* 損失 😀 */ void *p; if (cudaMalloc(&p, 8)) abort(); }"
        self.write("a.c", HEAD + line + "\n")
        [result] = json.loads(self.lint("--format", "sarif", "a.c", status=1).stdout)["runs"][0]["results"]
        [replacement] = result["fixes"][0]["artifactChanges"][0]["replacements"]
        column = len(line.encode("utf-16-le")) // 2
        self.assertEqual(replacement, {
            "deletedRegion": {"startLine": 3, "startColumn": column, "endLine": 3, "endColumn": column},
            "insertedContent": {"text": "cudaFree(p); "}})
        [finding] = json.loads(self.lint("--format", "json", "a.c", status=1).stdout)["findings"]
        self.assertEqual(finding["fix"]["edits"], [
            {"file": "a.c", "line": 3, "column": column, "endLine": 3, "endColumn": column, "text": "cudaFree(p); "}])
        self.assertNotIn('"fixes"', self.lint("--format", "sarif", "--no-fixes", "a.c", status=1).stdout)

    def test_bad_usage_and_a_full_disk(self):
        self.write("a.c", self.before)
        self.assertIn("cannot be used together", self.lint("--fix", "--diff", "a.c", status=2).stderr)
        self.assertIn("has no effect", self.lint("--diff", "--format", "sarif", "a.c", status=2).stderr)
        self.assertIn("has no effect", self.lint("--write-baseline", "known", "-o", "log", "a.c", status=2).stderr)
        self.assertIn("would overwrite", self.lint("--diff", "-o", "a.c", "a.c", status=2).stderr)
        self.assertIn("unknown format", self.lint("--fix", "--format", "xml", "a.c", status=2).stderr)
        self.assertEqual(self.read("a.c"), self.before)
        with open("/dev/full", "wb") as full:
            done = subprocess.run([GPULINT, "--no-cache", "--diff", "a.c"], cwd=self.root, stdout=full,
                                  stderr=subprocess.PIPE, check=False)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"cannot write to standard output", done.stderr)
