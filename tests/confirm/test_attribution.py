"""A finding is confirmed only by a buffer of its own family and site, lost in the way that it says.

Each program is analysed, built and run on the simulator. A line is named by its `// NAME` comment.
"""

import shutil
import unittest

from confirming import GPULINT, HERE, MIB, ConfirmTest, compile_cuda, confirm, execute

PRELUDE = """#include <cuda_runtime.h>
#include <stdlib.h>
"""

# The first call of `device_floats` also makes something that lasts, and is no part of any finding.
OPTIMISER = """
static float *device_floats(size_t count) {
    float *values;
    ALLOCATE
    return values;
}
typedef struct { int is_frozen; float *velocity; } Optimiser;
Optimiser *optimiser_new(int is_frozen) {
    Optimiser *optimiser = malloc(sizeof *optimiser);
    optimiser->is_frozen = is_frozen;
    optimiser->velocity = device_floats(100); // velocity
    return optimiser;
}
void optimiser_free(Optimiser *optimiser) {
    if (!optimiser->is_frozen) cudaFree(optimiser->velocity);
    free(optimiser);
}
int main(int argc, char **argv) { optimiser_free(optimiser_new(argc > 1)); }
"""
MALLOC = "if (cudaMalloc((void **)&values, 4 * count)) abort();"


class Attribution(ConfirmTest):
    def build(self, source, *flags, caller=""):
        """The analysis is not shown the caller."""
        (self.folder / "caller.c").write_text(PRELUDE + caller)
        self.lines = (PRELUDE + source).splitlines()
        (self.folder / "a.c").write_text(PRELUDE + source)
        compile_cuda(self.folder, "a.c", "caller.c", *flags)
        execute(GPULINT, "--no-cache", "--cuda-path", "none", "--format", "sarif", "-o", "a.sarif", "a.c",
                folder=self.folder)

    def check(self, name, rule, arguments, verdict, figures=(0, 0), reason="", options=()):
        """Judges the finding on a named line, both from the source and from the saved report."""
        line = next(number for number, text in enumerate(self.lines, 1) if text.endswith(f"// {name}"))
        for findings in [["--cuda-path", "none", "a.c"], ["--findings", "a.sarif"]]:
            outcome = confirm(*findings, *options, "--simulate", "--run", "./a.out", *arguments, folder=self.folder)
            (runtime,) = [found["runtime"] for found in outcome.report["findings"]
                          if (found["line"], found["rule"], found["runtime"]["runtimeOnly"]) == (line, rule, False)]
            self.assertEqual((runtime["verdict"], runtime["count"], runtime["bytes"]), (verdict, *figures), runtime)
            self.assertIn(reason, runtime["reason"])
        return outcome

    def check_optimiser(self, allocation, *flags):
        self.build(OPTIMISER.replace("ALLOCATE", allocation), *flags)
        self.check("velocity", "field-not-freed", ["frozen"], "confirmed", (1, 400))
        return self.check("velocity", "field-not-freed", [], "not-exercised", reason="never held")

    def test_a_lasting_buffer_of_the_same_family_from_the_same_wrapper(self):
        self.check_optimiser("static void *zeros;\nif (!zeros) cudaMalloc(&zeros, 64);\n" + MALLOC)

    def test_a_lasting_event_from_the_very_same_line(self):
        for flags in [[], ["-O2"]]:
            outcome = self.check_optimiser("static cudaEvent_t done; if (!done) cudaEventCreate(&done); " + MALLOC,
                                           *flags)
            self.assertEqual(outcome.status, 0)

    def test_a_call_below_the_line_where_its_macro_begins(self):
        check = "#define CHECK(call) do { if (call) abort(); } while (0)\n"
        self.check_optimiser(check + "static void *zeros;\nif (!zeros) CHECK(cudaMalloc(&zeros, 64));\n"
                             "CHECK(\ncudaMalloc((void **)&values, 4 * count));")

    def test_the_line_above_in_the_same_condition_is_another_site(self):
        self.check_optimiser("static void *zeros;\nif ((!zeros && cudaMalloc(&zeros, 64)) ||\n"
                             "cudaMalloc((void **)&values, 4 * count)) abort();")

    def test_a_handle_in_a_static_variable_is_a_note_unless_another_replaced_it(self):
        self.build("""
cudaStream_t copies[2];
int main(int argc, char **argv) {
    cudaStreamCreate(&copies[0]);
    cudaStreamCreate(&copies[argc % 2]);
}
""")
        kept = self.expect(confirm("--simulate", "--run", "./a.out", folder=self.folder), 0, "2 notes")
        self.assertIn("in a static variable", kept.at(6)["reason"])
        replaced = self.expect(confirm("--simulate", "--run", "./a.out", "again", folder=self.folder), 1)
        self.assertEqual(replaced.seen(), {6: ("runtime-leak", 1, 0)})

    def test_one_wrapper_reached_by_two_ways(self):
        self.build("""
static void *obtain(size_t bytes) { void *p; if (cudaMalloc(&p, bytes)) abort(); return p; }
static void *table;
static void *embed(void) {
    if (!table) table = obtain(64);
    return obtain(300);
}
int main(int argc, char **argv) {
    void *vectors = embed(); // vectors
    if (argc > 1) return 0;
    cudaFree(vectors);
}
""")
        self.check("vectors", "leak-on-path", [], "not-exercised", reason="path was not taken")
        self.check("vectors", "leak-on-path", ["early"], "confirmed", (1, 300))

    def test_each_branch_of_a_wrapper_is_the_findings_own(self):
        self.build("""
static void *obtain(int is_managed) {
    void *p;
    if (is_managed)
        cudaMallocManaged(&p, 200, cudaMemAttachGlobal);
    else
        cudaMalloc(&p, 100);
    return p;
}
typedef struct { void *weights, *bias; } Dense;
void dense_init(Dense *dense, int is_managed) {
    dense->weights = obtain(is_managed);
    dense->bias = obtain(is_managed); // bias
}
void dense_free(Dense *dense) { cudaFree(dense->weights); }
int main(int argc, char **argv) {
    Dense dense;
    dense_init(&dense, argc > 1);
    dense_free(&dense);
}
""")
        self.check("bias", "field-not-freed", [], "confirmed", (1, 100))
        self.check("bias", "field-not-freed", ["managed"], "confirmed", (1, 200))

    def test_a_wrapper_that_a_tail_call_took_off_the_stack(self):
        self.build("""
__attribute__((noipa)) cudaError_t obtain(void **p, size_t bytes) { return cudaMalloc(p, bytes); }
int main(void) {
    void *logits;
    obtain(&logits, 500); // logits
    return 0;
}
""", "-O2")
        self.check("logits", "never-freed", [], "confirmed", (1, 500))

    def test_an_owner_has_more_buffers_than_its_trace_shows(self):
        fields = [f"b{number}" for number in range(9)]
        self.build(f"typedef struct {{ void *{', *'.join(fields)}; }} Net;\nstatic Net net_new(void) {{\nNet net;\n"
                   + "".join(f"if (cudaMalloc(&net.{field}, 10)) abort();\n" for field in fields)
                   + "return net;\n}\nint main(void) {\nNet net = net_new(); // net\nreturn 0;\n}\n")
        self.check("net", "never-freed", [], "confirmed", (9, 90))

    def test_an_error_path_is_not_blamed_when_no_call_failed(self):
        self.build("""
void *cache[2];
int warm_up(void **out, size_t bytes) {
    void *keys;
    if (cudaMalloc(&keys, 256)) return 1; // keys
    if (cudaMemset(keys, 0, bytes)) return 1;
    *out = keys;
    return 0;
}
int main(int argc, char **argv) { warm_up(&cache[argc % 2], argc > 1 ? 9999 : 256); }
""")
        kept = self.check("keys", "leak-on-path", [], "not-exercised", reason="needs a call to fail")
        self.assertIn(256, [finding["runtime"]["bytes"] for finding in kept.report["findings"]])
        self.check("keys", "leak-on-path", ["overrun"], "confirmed", (1, 256))

    def test_a_destructor_that_never_ran_is_not_blamed(self):
        self.build("""
typedef struct { void *mean, *variance; } Norm;
void norm_init(Norm *norm) {
    cudaMalloc(&norm->mean, 40);
    cudaMalloc(&norm->variance, 80); // variance
}
void norm_free(Norm *norm) { cudaFree(norm->mean); }
int main(int argc, char **argv) {
    Norm *norm = malloc(sizeof *norm);
    norm_init(norm);
    if (argc > 1) exit(0);
    norm_free(norm);
    free(norm);
}
""")
        self.check("variance", "field-not-freed", [], "confirmed", (1, 80))
        left = self.check("variance", "field-not-freed", ["quit"], "not-exercised", reason="seems not to have run")
        self.assertEqual(sorted(left.seen().values()), [("runtime-leak", 1, 40), ("runtime-leak", 1, 80)])
        silenced = confirm("--ignore", "field-not-freed", "--findings", "a.sarif", "--simulate", "--run", "./a.out",
                           "quit", folder=self.folder)
        self.assertEqual(list(silenced.seen().values()), [("runtime-leak", 1, 40)])

    def test_a_refill_takes_only_a_buffer_of_the_function_that_filled_it(self):
        self.build("""
typedef struct { void *rows; } Table;
Table *table_new(size_t bytes) {
    Table *table = malloc(sizeof *table);
    if (cudaMalloc(&table->rows, bytes)) abort();
    return table;
}
void table_resize(Table *table, size_t bytes) {
    cudaMalloc(&table->rows, bytes); // resize
}
void table_free(Table *table) { cudaFree(table->rows); free(table); }
""", caller="""
void *table_new(size_t);
void table_resize(void *, size_t), table_free(void *);
int main(int argc, char **argv) {
    void *unrelated, *table = argc > 1 ? table_new(50) : calloc(1, sizeof(void *));
    cudaMalloc(&unrelated, 7);
    table_resize(table, 90);
    table_free(table);
}
""")
        self.check("resize", "overwritten", [], "not-exercised")
        self.check("resize", "overwritten", ["filled"], "confirmed", (1, 50))

    def test_a_misuse_needs_its_condition_and_its_own_buffer(self):
        self.build("""
void step(int is_last, void *other) {
    void *grid;
    if (cudaMalloc(&grid, 60)) abort();
    if (is_last)
        cudaFree(grid);
    cudaFree(grid), cudaFree(other); // both
}
""", caller="""
void step(int, void *);
int main(int argc, char **argv) {
    void *other;
    cudaMalloc(&other, 70);
    if (argc == 3) cudaFree(other);
    step(argc == 2, other);
}
""")
        self.check("both", "double-free", [], "not-exercised", reason="never held")
        self.check("both", "double-free", ["twice"], "confirmed", (1, 60))
        other = self.check("both", "double-free", ["other", "twice"], "not-exercised")
        self.assertEqual(list(other.seen().values()), [("double-free", 1, 70)])

    def test_a_report_of_version_0_1_is_matched_by_its_traces(self):
        for name in ["folds.c", "folds.sarif"]:
            shutil.copy(HERE / "version1" / name, self.folder)
        report = self.folder / "folds.sarif"
        report.write_text(report.read_text().replace("file:///tmp/v1", self.folder.as_uri()))
        compile_cuda(self.folder, "folds.c")
        outcome = confirm("--findings", report, "--simulate", "--run", "./a.out", folder=self.folder)
        self.assertEqual(outcome.seen(), {16: ("leak-in-loop", 4, 4 * MIB)})


if __name__ == "__main__":
    unittest.main()
