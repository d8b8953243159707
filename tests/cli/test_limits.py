"""Code far larger or deeper than people write: it is analysed or named, and the rest is still reported."""

import re
import resource
from pathlib import Path

from support import EXPLODING, GPULINT, LEAKY, ProjectTest

# A sanitizer reserves terabytes of addresses, so it cannot run under a cap on them.
IS_SANITIZED = b"__asan_init" in Path(GPULINT).read_bytes()
HEADER = "#include <cuda_runtime_api.h>\n#include <stdlib.h>\n#define CHECK(call) if (call) exit(1)\n"
GIVEN_UP = "too large or too tangled"


def repeated(template, count):
    """`@` stands for the line's number, and `$` for the next."""
    return "".join(template.replace("@", str(n)).replace("$", str(n + 1)) + "\n" for n in range(count))


def cap_resources():
    resource.setrlimit(resource.RLIMIT_CPU, (100, 100))  # only a guard
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (700 << 20, 700 << 20))


class Limits(ProjectTest):
    def analyse(self, code, status=1):
        """Returns the names in the findings, less that of a leak which follows the code, and the notices."""
        self.write("big.c", HEADER + code + LEAKY.replace(" *p;", " *last;").replace("&p", "&last"))
        done = self.gpulint("--cuda-path", "none", "--no-cache", "--format", "concise", "big.c", status=status,
                            before=cap_resources)
        names = [re.search("`(.*?)`", line)[1] for line in done.stdout.splitlines()]
        self.assertEqual(names[-1:], ["last"] if status == 1 else [])
        return names[:-1], done.stderr

    def assert_finds(self, code, *names):
        found, notices = self.analyse(code)
        self.assertEqual(found, list(names))
        self.assertNotIn("not analysed", notices)

    def assert_gives_up(self, code, *phrases):
        found, notices = self.analyse(code)
        self.assertEqual(found, [])
        self.assert_holds(notices, GIVEN_UP, *phrases)

    def test_a_function_of_100000_lines(self):
        body = repeated("cudaMalloc(&p, 8);\n" + "n += @;\n" * 8 + "cudaFree(p);", 10000)
        self.assert_finds("void f(int n) { void *p, *lost; cudaMalloc(&lost, 8);\n" + body + "}\n", "lost")

    def test_a_function_that_loses_20000_buffers(self):
        body = repeated("void *p@; cudaMalloc(&p@, 8);", 20000)
        self.assert_finds("void f(void) {\n" + body + "}\n", *(f"p{n}" for n in range(20000)))

    def test_a_ladder_of_1000_labels(self):
        rungs = "".join(("" if n == 500 else f"cudaFree(p{n}); ") + f"no{n}:;\n" for n in reversed(range(1000)))
        steps = repeated("void *p@;", 1000) + repeated("if (cudaMalloc(&p@, 8)) goto no@;", 1000)
        self.assert_finds("void f(void) {\n" + steps + rungs + "}\n", "p500")

    def test_a_constructor_that_checks_1000_fields(self):
        self.assert_finds(
            "typedef struct { void *lost;\n" + repeated("void *p@;", 1000) + "} S;\n"
            + "void drop(S *s) {\n" + repeated("cudaFree(s->p@);", 1000) + "}\n"
            + "int fill(S *s) {\n" + repeated("if (cudaMalloc(&s->p@, 8)) return 1;", 1000)
            + "return cudaMalloc(&s->lost, 8); }\n", "s->lost")

    def test_1000_functions_that_all_reach_each_other(self):
        swaps = "".join(f"void *f{n}(void *old, int d) {{ void *p; if (d == {n} || cudaMalloc(&p, 8)) return old;\n"
                        f"cudaFree(old); return d & 1 ? f{(n + 1) % 1000}(p, d - 1) : f{n * 13 % 1000}(p, d / 2); }}\n"
                        for n in range(1000))
        code = repeated("void *f@(void *old, int d);", 1000) + swaps
        self.assert_finds(code + "void run(int d) { void *lost = f0(0, d); cudaMemset(lost, 0, 8); }\n", "lost")

    def test_a_chain_of_60000_pointers(self):
        self.assert_gives_up("struct N { struct N *next; void *p; }; void keep(struct N *);\n"
                             "void f(void) { struct N n0 = {0}; cudaMalloc(&n0.p, 8);\n"
                             + repeated("struct N n$ = {&n@};", 60000) + "keep(&n60000); }\n", "in `f`")

    def test_10000_else_ifs(self):
        chain = repeated("if (n == @) n = $; else", 10000)
        found, _ = self.analyse("void f(int n) { void *p; cudaMalloc(&p, 8);\n" + chain + "n = 0; cudaFree(p); }\n")
        self.assertEqual(found, [])

    def test_1000_buffers_under_1000_flags(self):
        self.assert_finds("void f(const int *on) {\n"
                          + repeated("void *p@ = 0; if (on[@]) { CHECK(cudaMalloc(&p@, 8)); }", 1000)
                          + repeated("if (on[@]) { CHECK(cudaFree(p@)); }", 999) + "}\n", "p999")

    def test_1000_fields_under_1000_flags(self):
        self.assert_finds("typedef struct {\n" + repeated("void *p@;", 1000) + "} S;\n"
                          "S *make(const int *on) { S *s = calloc(1, sizeof *s); CHECK(!s);\n"
                          + repeated("if (on[@]) cudaMalloc(&s->p@, 8);", 1000) + "return s; }\n"
                          "void drop(S *s) {\n" + repeated("if (s->p@) cudaFree(s->p@);", 999) + "free(s); }\n",
                          "s->p999")

    def test_a_buffer_is_followed_down_5000_calls(self):
        self.assert_finds(repeated("void f$(void *); void f@(void *p) { f$(p); }", 5000)
                          + "void f5000(void *p) { cudaFree(p); }\n"
                          "void top(void) { void *twice; cudaMalloc(&twice, 8); f0(twice); f0(twice); }\n", "twice")

    def test_a_circle_of_2000_functions(self):
        self.assert_finds(
            repeated("void f$(int); void f@(int n) { void *p; cudaMalloc(&p, 8); if (n) f$(0); cudaFree(p); }", 2000)
            + "void f2000(int n) { void *lost; cudaMalloc(&lost, 8); f0(n); }\n", "lost")

    def test_a_structure_that_doubles_60_times(self):
        self.assert_finds("typedef struct N { struct N *a, *b; void *p; } N;\n"
                          "N *f0(void) { N *n = malloc(sizeof *n); cudaMalloc(&n->p, 8); return n; }\n"
                          + repeated("N *f$(void) { N *n = f0(); n->a = f@(); n->b = f@(); return n; }", 60))

    def test_a_callback_with_too_many_targets_may_keep_its_argument(self):
        def program(targets):
            return ("void (*hook)(void *);\n" + repeated("void f@(void *p) {} void set@(void) { hook = f@; }", targets)
                    + "void run(void) { void *lent; cudaMalloc(&lent, 8); hook(lent); }\n")

        self.assert_finds(program(256), "lent")
        found, summary = self.analyse(program(257))
        self.assertEqual(found, [])
        self.assertIn("1 not followed", summary)

    def test_nesting(self):
        def program(depth):
            return "void f(void) { void *p; cudaMalloc(&p, 8);" + "{" * depth + "cudaFree(p);" + "}" * depth + "}\n"

        self.assert_finds(program(900))
        self.assert_gives_up(program(5000), "nested more than 1000 deep")

    def test_findings_on_one_long_line_are_each_marked(self):
        functions = repeated("void f@(void) { void *p@; cudaMalloc(&p@, 8); }", 200)
        self.write("line.c", HEADER + functions.replace("\n", " "))
        lines = self.gpulint("--cuda-path", "none", "line.c", status=1).stdout.splitlines()
        marked = [code[marks.index("^"):marks.rindex("^") + 1] for code, marks in zip(lines, lines[1:]) if "^" in marks]
        self.assertEqual(marked, [f"cudaMalloc(&p{n}, 8)" for n in range(200)])

    def test_flags_inside_flags(self):
        self.write("a.c", LEAKY)
        self.write("flags", "-Xcompiler=" * 40000 + "-DGPU")
        self.assertIn("nested more than 8 deep", self.gpulint("a.c", "--", "@flags", status=2).stderr)

    def test_a_macro_that_explodes_under_the_systems_cap(self):
        if IS_SANITIZED:
            self.skipTest("there is no cap")
        self.assertIn("ulimit -v", self.analyse(EXPLODING, status=2)[1])
