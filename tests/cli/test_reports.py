"""What a report shows, in which order, and what CI services get."""

import json
import re

from support import CLEAN, LEAKY, ProjectTest

START = "#include <cuda_runtime_api.h>\n#include <stdlib.h>\n"
LAYERS = START + """typedef struct { int keeps, kind; void *out, *delta, *m, *v; } Layer;
void layer_free(Layer *l) {
    cudaFree(l->out);
    if (l->keeps && l->delta) cudaFree(l->delta);
    if (l->kind == 2) {
        if (l->m) cudaFree(l->m);
        cudaFree(l->v);
    }
    free(l);
}
#define FILL(field) if (cudaMalloc(&l->field, 8)) abort()
""" + "".join(
    f"Layer *make_{name}(void) {{\n Layer *l = calloc(1, sizeof *l);\n FILL(out);\n {fills};\n return l;\n}}\n"
    for name, fills in (("a", "FILL(delta)"), ("b", "FILL(delta)"), ("c", "FILL(delta);\nFILL(m);\nFILL(v)"))
)
MACRO = START + "#define COPY(name) void name(void) { void *p; cudaMalloc(&p, 8); }\nCOPY(a)\nCOPY(b)\nCOPY(c)\n"
EXITS = START + """int step(int is_bad, int is_late) {
    void *a, *b, *c;
    if (cudaMalloc(&a, 8) || cudaMalloc(&b, 8)) abort();
    if (is_bad) return 1;
    cudaFree(a);
    cudaFree(b);
    if (cudaMalloc(&c, 8)) abort();
    if (is_late) return 2;
    cudaFree(c);
    return 0;
}
"""


def leaks(count):
    return START + "".join(f"void f{i}(void) {{ void *p; cudaMalloc(&p, 8); }}\n" for i in range(count))


class Causes(ProjectTest):
    def headings(self, source):
        self.write("a.c", source)
        self.done = self.gpulint(".", status=1)
        return re.findall(r"^\w+\[.*?\]: (.*)\n *--> a\.c:(\d+)", self.done.stdout, re.MULTILINE)

    def test_each_wrong_condition_is_shown_once(self):
        self.assertEqual(self.headings(LAYERS), [("`layer_free` does not always release 3 buffers", "6"),
                                                 ("`layer_free` does not always release 2 buffers", "8")])
        self.assertEqual(self.done.stdout.count(" is filled at a.c:"), 5)
        self.assertIn("5 warnings; 2 causes in all", self.done.stderr)

    def test_a_macro_is_shown_once_and_can_be_suppressed_there(self):
        self.assertEqual(self.headings(MACRO), [("the macro `COPY` loses 3 buffers where it is used", "3")])
        self.write("a.c", MACRO.replace("#define", "// gpulint-ignore(leak)\n#define"))
        self.assertIn("3 suppressed", self.gpulint(".").stderr)

    def test_a_check_macro_is_no_cause(self):
        source = leaks(2).replace("cudaMalloc(&p, 8)", "CHECK(cudaMalloc(&p, 8))")
        self.assertEqual(len(self.headings("#define CHECK(call) if (call) return\n" + source)), 2)

    def test_an_exit_is_shown_once(self):
        shared, alone = self.headings(EXITS)
        self.assertEqual(shared, ("2 buffers are lost on the same paths through `step`", "6"))
        self.assertIn("`c` is lost", alone[0])

    def test_logs_keep_each_buffer_and_annotations_each_cause(self):
        self.write("a.c", LAYERS + "void other(void) { void *p; cudaMalloc(&p, 8); }\n")

        def output(name):
            return self.gpulint("--no-fixes", "--format", name, ".", status=1).stdout

        in_json = [finding.get("cause", {}).get("id") for finding in json.loads(output("json"))["findings"]]
        in_sarif = [result["properties"].get("cause", {}).get("id")
                    for result in json.loads(output("sarif"))["runs"][0]["results"]]
        self.assertEqual([in_json.count(cause) for cause in in_json], [3, 3, 3, 2, 2, 1])
        self.assertEqual(in_sarif, in_json)
        lines = output("github").splitlines()
        self.assertEqual([line.count("is filled at") for line in lines], [3, 2, 0])
        self.assertIn("file=a.c,line=6,", lines[0])

    def test_what_grows_fastest_comes_first(self):
        self.write("a.c", START + "int main(void) { void *once; cudaMalloc(&once, 8); }\n")
        self.write("b.c", LAYERS)
        self.write("c.c", START + "void run(int n) { while (n--) { void *p; cudaMalloc(&p, 8); } }\n")
        self.write("d.c", START + "void twice(void) { void *p; cudaMalloc(&p, 8); cudaFree(p); cudaFree(p); }\n")
        self.assertEqual(re.findall(r"--> (\w)\.c", self.gpulint(".", status=1).stdout), list("dcbba"))


class Options(ProjectTest):
    def test_statistics(self):
        self.write("a.c", LAYERS)
        self.write("b.c", LEAKY)
        self.gpulint("--write-baseline", "known", "b.c")
        done = self.gpulint("--statistics", "--baseline", "known", ".", status=1)
        self.assertEqual([line.split() for line in done.stdout.splitlines()],
                         [["findings", "causes", "baseline", "suppressed", "rule"],
                          ["5", "2", "0", "0", "field-not-freed"], ["0", "0", "1", "0", "never-freed"]])
        done = self.gpulint("--statistics", "--format", "gitlab", ".", status=1)
        self.assertEqual(len(json.loads(done.stdout)), 6)
        self.assertIn("field-not-freed", done.stderr)

    def test_a_quiet_run_says_only_why_it_fails(self):
        self.write("a.c", '#include "absent.h"\n' + CLEAN)
        done = self.gpulint("--quiet", ".")
        self.assertEqual(done.stdout + done.stderr, "")
        self.assertIn("absent.h", self.gpulint("-q", "--strict", ".", status=2).stderr)
        self.assertIn("b.c was not analysed", self.gpulint("-q", "b.c", status=2).stderr)
        self.write("b.c", LEAKY)
        done = self.gpulint("-q", ".", status=1)
        self.assertEqual((done.stdout.count("warning["), done.stderr), (1, ""))

    def test_explain_takes_a_group(self):
        pages = self.gpulint("explain", "release").stdout
        self.assert_holds(pages, self.gpulint("explain", "double-free").stdout, "mismatched-free (error")
        self.assertNotIn("never-freed (", pages)
        self.assertIn("did you mean `escape`?", self.gpulint("explain", "escap", status=2).stderr)


class Services(ProjectTest):
    def output(self, name, *arguments):
        return self.gpulint("--no-fixes", "--format", name, *arguments, ".", folder="sub/src", status=1).stdout

    def results(self, *arguments):
        return json.loads(self.output("sarif", *arguments))["runs"][0]["results"]

    def test_paths_start_at_the_repository(self):
        self.write("sub/.gpulint.yaml", "version: 1\n")
        self.write("sub/src/é a.c", LEAKY)
        self.assertEqual(json.loads(self.output("json"))["findings"][0]["file"], "src/é a.c")
        for has_git in (True, False):
            if not has_git:
                (self.root / ".git").rmdir()
                self.environment["CI_PROJECT_DIR"] = str(self.root)
            self.assertEqual(json.loads(self.output("gitlab"))[0]["location"]["path"], "sub/src/é a.c")
            self.assertRegex(self.output("github"), r"^::warning title=gpulint \(never-freed\),file=sub/src/é a\.c,")
            [result] = self.results()
            self.assertEqual(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
                             "sub/src/%C3%A9%20a.c")

    def test_sarif_says_what_is_new_known_or_suppressed(self):
        self.write("sub/src/a.c", LEAKY)
        self.assertNotIn("baselineState", self.results()[0])
        self.write("sub/.gpulint.yaml", "version: 1\nbaseline: known.yaml\n")
        self.gpulint("--update-baseline", "sub")
        self.write("sub/src/b.c", leaks(2).rstrip() + " // gpulint-ignore(leak): on purpose\n")
        standings = [("new", []), ("unchanged", [{"kind": "external", "justification": "It is in the baseline."}]),
                     ("new", [{"kind": "inSource", "justification": "on purpose"}])]
        for arguments, count in (((), 1), (("--show-suppressed",), 3)):
            self.assertEqual([(result["baselineState"], result["suppressions"]) for result in self.results(*arguments)],
                             standings[:count])
        hidden = json.loads(self.output("json", "--show-suppressed"))["suppressed"]
        self.assertEqual([finding["by"] for finding in hidden], ["baseline", "comment"])
        self.assertIn("needs `--format sarif`", self.gpulint("--show-suppressed", ".", status=2).stderr)

    def test_a_stale_entry_is_annotated(self):
        self.write("sub/.gpulint.yaml", "version: 1\nbaseline: known.yaml\nfail-on-stale: true\n")
        self.write("sub/src/a.c", LEAKY)
        self.gpulint("--update-baseline", "sub")
        self.write("sub/src/a.c", CLEAN)
        self.assertIn("::error title=gpulint (stale-entry),file=sub/known.yaml,line=4,", self.output("github"))
        self.assertEqual([entry["line"] for entry in json.loads(self.output("json"))["staleEntries"]], [4])

    def test_annotations_keep_within_the_limit(self):
        self.write("sub/src/a.c", leaks(10))
        self.assertEqual([line[:9] for line in self.output("github").splitlines()], ["::warning"] * 10)
        self.write("sub/src/z.c", START + "void run(int n) { while (n--) { void *p; cudaMalloc(&p, 8); } }\n")
        lines = self.output("github").splitlines()
        self.assertEqual([line[:8] for line in lines], ["::warnin"] * 10 + ["warning[", "::notice"])
        self.assertIn("leak-in-loop", lines[0])
        self.assertIn("1 more of 11 is only in this step's log", lines[-1])
