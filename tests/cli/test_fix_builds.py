"""A fix must be right in the builds that the run did not compile."""

import subprocess

from test_fixes import HEAD, FixTest

LAYER = """
typedef struct { void *weights, *bias; } Layer;
Layer *layer_new(void) {
    Layer *l = calloc(1, sizeof *l);
    if (!l || cudaMalloc(&l->weights, 8) || cudaMalloc(&l->bias, 8)) abort();
    return l;
}
void layer_free(Layer *l) {
%s
    cudaFree(l->weights);
    free(l);
}
"""
OTHER_BUILD = "in another build"


def step(middle, before=""):
    return f"{before}\nvoid step(int n) {{\n void *p;\n if (cudaMalloc(&p, 8)) abort();\n{middle}\n}}\n"


def under(test, text):
    return f"#if {test}\n{text}\n#endif\n"


class BuildTest(FixTest):
    def diff(self, source, *flags):
        self.write("a.c", HEAD + source)
        return self.lint("--diff", "a.c", "--", *flags, status=1)

    def assert_refuses(self, source, reason=OTHER_BUILD, flags=()):
        with self.subTest(source):
            done = self.diff(source, *flags)
            self.assertEqual(done.stdout, "")
            self.assertIn(reason, done.stderr)

    def assert_adds(self, source, *lines, flags=()):
        with self.subTest(source):
            self.assertEqual(self.added(self.diff(source, *flags)), list(lines))

    def added(self, done):
        return [line[1:].strip() for line in done.stdout.splitlines() if line[:1] == "+" and line[:3] != "+++"]


class SkippedBranches(BuildTest):
    def test_a_branch_that_releases_keeps_or_replaces_the_buffer(self):
        for text in ("cudaFree(p);", "if (n) cudaFree((char *)p);", "enqueue(p);", "last = p;", "p = last;",
                     "send_later(&p);", "struct Job job = {p};", "last = &((char *)p)[4];"):
            self.assert_refuses(step(under("LEVEL > 7", text), "void *last;"))

    def test_a_branch_that_only_uses_the_buffer(self):
        for text in ('printf("%p", p);', "if (p) cudaMemset(p, 0, 8);", "clear(p);", "other(n);"):
            source = step(under("LEVEL > 7", text), "static void clear(void *q) { cudaMemset(q, 0, 8); }")
            self.assert_adds(source + "void f(void *q) { clear(q); }\n", "cudaFree(p);")

    def test_a_branch_that_no_build_of_the_release_has(self):
        self.assert_adds(step(under("0", "cudaFree(p);")), "cudaFree(p);")
        self.assert_adds("void step(void) {\n void *p;\n#if defined(WIDE) && N > 1\n if (cudaMalloc(&p, 8)) abort();\n"
                         "#else\n p = malloc(8);\n#endif\n#ifndef WIDE\n free(p);\n#endif\n}\n",
                         "#if defined(WIDE) && N > 1", "cudaFree(p);", "#endif", flags=("-DWIDE", "-DN=2"))

    def test_a_release_through_a_copy(self):
        self.assert_refuses(step(" char *q = (char *)p;\n" + under("LEVEL > 7", "cudaFree(q);")))

    def test_a_struct_that_holds_a_copy(self):
        self.assert_refuses(step(" struct { void *data; } job = {p};\n" + under("LEVEL > 7", "submit(&job);")))

    def test_a_use_that_would_come_after_the_release(self):
        use = under("LEVEL > 7", "cudaMemset(%s, 0, 8);")
        loop = ("void f(int n) {\n void *last = 0;\n while (n--) {\n void *spare, *p;\n"
                " if (cudaMalloc(&p, 8)) abort();\n last = p;\n%s }\n%s}\n")
        self.assert_adds(loop % (use % "p", ""), "cudaFree(p);")
        self.assert_refuses(loop % ("", use % "last"))
        late = (LAYER % "").replace("    free(l);", use % "l->bias" + "    free(l);")
        self.assertRegex(self.diff(late).stdout, r"#endif\n\+ +cudaFree\(l->bias\);\n +free\(l\);")

    def test_a_reset_or_a_capture_that_does_not_name_the_buffer(self):
        for call in ("cudaDeviceReset();", "cudaStreamBeginCapture(0, 0);"):
            self.assert_refuses(step(under("LEVEL > 7", call)))

    def test_a_callee_that_reads_numbers_from_it(self):
        callee = "float sum;\nconst float *last;\nstatic void add(const float *x) {\n%s}\n"
        for text in ("sum += x[1];", "_mm_loadu_ps(&x[1]);"):
            self.assert_adds(step(" add(p);", callee % under("LEVEL > 7", text)), "cudaFree(p);")
        self.assert_refuses(step(" add(p);", callee % under("LEVEL > 7", "last = &x[1];")))

    def test_a_helper_whose_error_handler_frees_memory_of_its_own(self):
        helper = ("static void fail(int code) { free(malloc(code)); abort(); }\n"
                  "static void clear(void *q) { if (cudaMemset(q, 0, 8)) fail(1); %s }\n")
        self.assert_adds(step(under("LEVEL > 7", "clear(p);"), helper % ""), "cudaFree(p);")
        self.assert_refuses(step(under("LEVEL > 7", "clear(p);"), helper % "cudaFree(q);"))

    def test_a_release_in_a_callee(self):
        inner = "static void inner(void *r) {\n" + under("LEVEL > 7", "cudaFree(r);") + "}\n"
        self.assert_refuses(step(" outer(p);", inner + "static void outer(void *q) { inner(q); }"))

    def test_a_callee_with_another_definition(self):
        done = "#if LEVEL > 7\nstatic void done(void *r) { %s; }\n#else\nstatic void done(void *q) {}\n#endif"
        self.assert_refuses(step(" done(p);", done % "cudaFree(r)"))
        self.assert_adds(step(" done(p);", done % "cudaMemset(r, 0, 8)"), "cudaFree(p);")

    def test_a_wrapper_that_gives_other_memory_or_keeps_a_list(self):
        for text in ("return malloc(8);", "remember(q);"):
            wrapper = "static void *get(void) {\n void *q;\n if (cudaMalloc(&q, 8)) abort();\n%s return q;\n}\n"
            self.assert_refuses(wrapper % under("LEVEL > 7", text) + "void step(void) { void *p = get(); }\n")

    def test_a_field_that_another_build_releases(self):
        self.assert_adds(LAYER % "", "cudaFree(l->bias);")
        self.assert_adds(LAYER % under("LEVEL > 7", "cudaMemset(l->bias, 0, 8);"), "cudaFree(l->bias);")
        self.assert_refuses(LAYER % under("LEVEL > 7", "cudaFree(l->bias);"))
        self.assert_refuses(LAYER % under("LEVEL > 7", "release_extras(l);"))
        self.assert_refuses(LAYER % "" + under("LEVEL > 7", "void shrink(Layer *l) { cudaFree(l->bias); }"))

    def test_a_field_that_another_file_hands_on(self):
        self.write("b.c", "typedef struct { void *weights, *bias; } Layer;\nvoid tie(Layer *a, Layer *b) {\n" +
                   under("LEVEL > 7", "a->weights = b->bias;") + "}\n")
        self.write("a.c", HEAD + LAYER % "")
        self.assertIn("(b.c:4)", self.lint("--diff", "a.c", "b.c", status=1).stderr)

    def test_a_member_that_another_build_releases(self):
        self.write("a.cpp", HEAD + "class Blob {\n void *a, *b;\npublic:\n"
                   " Blob() { if (cudaMalloc(&a, 8) || cudaMalloc(&b, 8)) abort(); }\n"
                   " ~Blob() {\n cudaFree(a);\n" + under("LEVEL > 7", "cudaFree(b);") + " }\n};\n")
        self.assertIn(OTHER_BUILD, self.lint("--diff", "a.cpp", status=1).stderr)

    def test_paths_that_only_some_builds_have(self):
        self.assert_refuses("void step(void) {\n void *p;\n" + under("LEVEL > 7", "goto done;") +
                            " if (cudaMalloc(&p, 8)) abort();\ndone:\n rand();\n}\n")
        self.assert_refuses(step(" if (n) {\n cudaFree(p);\n" + under("LEVEL < 7", "return;") + " }"))
        self.assert_refuses(step(" if (n) {\n cudaFree(p);\n" + under("LEVEL < 7", "p = NULL;") + " }"))


class Macros(BuildTest):
    def test_a_release_in_an_assertion(self):
        self.assert_refuses(step(" assert(cudaFree(p) == 0);", "#include <assert.h>"), flags=["-DNDEBUG"])
        self.assert_adds(step(" assert(p);", "#include <assert.h>"), "cudaFree(p);", flags=["-DNDEBUG"])

    def test_a_macro_that_expands_otherwise(self):
        macro = "#if LEVEL > 7\n#define %s %s\n#else\n#define %s\n#endif"
        for name, body, use in (("TIDY(x)", "cudaFree(x)", "TIDY(p)"), ("TIDY", "cudaFree(p)", "TIDY"),
                                ("WHEN_TIDY(x)", "x", "WHEN_TIDY(cudaFree(p))")):
            self.assert_refuses(step(f" {use};", macro % (name, body, name)))
        self.assert_adds(step(" SHOW(p);", macro % ("SHOW(x)", 'printf("%p", x)', "SHOW(x)")), "cudaFree(p);")

    def test_a_release_under_a_constant_that_another_build_sets(self):
        self.assert_refuses(step(" if (TIDY) cudaFree(p);"), "no safe fix", flags=["-DTIDY=0"])
        self.assert_refuses(step(" if (tidy) cudaFree(p);", "static int tidy = TIDY;"), "no safe fix", ["-DTIDY=0"])

    def test_a_kernel_that_keeps_its_argument_in_another_build(self):
        kernel = ("#if LEVEL > 7\n#define NOTE(x) %s\n#else\n#define NOTE(x) (void)x\n#endif\n"
                  "__device__ void *kept;\n__global__ void k(void *q) { NOTE(q); }")
        for body, added in (("kept = x", []), ('printf("%p", x)', ["cudaFree(p);"])):
            self.write("a.cu", step(" k<<<1, 1>>>(p);", kernel % body))
            self.assertEqual(self.added(self.lint("--diff", "a.cu", status=1)), added)

    def test_an_allocator_that_another_build_replaces(self):
        allocate, release = "#define cudaMalloc other_get\n", "#define cudaFree other_put\n"
        self.assert_refuses(step("", under("LEVEL > 7", allocate)), "no safe fix")
        self.assert_adds(step("", under("LEVEL > 7", allocate + release)), "cudaFree(p);")

    def test_a_check_that_another_build_drops_is_not_used(self):
        self.assert_adds(step(" VERIFY(cudaMemset(p, 0, 8));",
                              "#if LEVEL > 7\n#define VERIFY(x)\n#else\n#define VERIFY(x) if (x) abort()\n#endif"),
                         "cudaFree(p);")


class MissingNames(BuildTest):
    def assert_builds_without_flags(self, *files):
        subprocess.run(["cc", "-Werror=implicit-function-declaration", "-o", "plain", *files], cwd=self.root,
                       check=True)

    def test_the_release_of_a_wrapper_with_a_host_branch_goes_under_its_condition(self):
        self.write("pool.h", "void *pool_get(void);\nvoid pool_put(void *p);\n")
        self.write("pool.c", '#include "pool.h"\n#ifdef WITH_CUDA\n' + HEAD +
                   "void *pool_get(void) { void *p; if (cudaMalloc(&p, 8)) abort(); return p; }\n"
                   "void pool_put(void *p) { cudaFree(p); }\n"
                   "#else\nvoid *pool_get(void) { static char room[8]; return room; }\n#endif\n")
        self.write("main.c", '#include "pool.h"\nint main(void) {\n    void *p = pool_get();\n    return 0;\n}\n')
        self.lint("--fix", ".")
        self.assertIn("#ifdef WITH_CUDA\n    pool_put(p);\n#endif\n", self.read("main.c"))
        self.assert_builds_without_flags("main.c", "pool.c")

    def test_a_condition_that_the_function_needs_anyway_is_not_repeated(self):
        self.write("pool.c", under("defined WITH_CUDA", HEAD + "void pool_put(void *p) { cudaFree(p); }\n"
                                   "void *pool_get(void) { void *p; if (cudaMalloc(&p, 8)) abort(); return p; }"))
        self.write("a.c", "void *pool_get(void);\nvoid pool_put(void *);\nvoid f(void) {\n void *p = pool_get();\n}\n")
        self.assertEqual(self.added(self.lint("--diff", ".", status=1)), ["pool_put(p);"])

    def test_a_release_function_that_only_some_builds_define_or_declare(self):
        get = "void *get(void) { void *p; if (cudaMalloc(&p, 8)) abort(); return p; }\n"
        put, declared = "void put(void *p) { cudaFree(p); }", "void put(void *p);\n"
        self.write("put.h", declared)
        for definition, declaration, added in ((put, declared, ["put(p);"]),
                                               (under("defined FULL", put), declared, []),
                                               (put, under("defined FULL", declared), []),
                                               (put, under("defined FULL", '#include "put.h"'), [])):
            self.write("pool.c", HEAD + get + definition)
            self.write("a.c", f"void *get(void);\n{declaration}void f(void) {{\n void *p = get();\n}}\n")
            done = self.lint("--diff", "a.c", "pool.c", "--", "-DFULL", status=1)
            self.assertEqual(self.added(done), added)
            self.assertEqual("`put` does not exist in every build" in done.stderr, not added)

    def test_a_library_whose_header_only_some_builds_include(self):
        self.write("pool.c", HEAD + "void *get(void) { void *p; if (cudaMalloc(&p, 8)) abort(); return p; }\n")
        self.write("a.c", under("FULL", HEAD) + "void *get(void);\nvoid f(void) {\n void *p = get();\n}\n")
        self.assertIn("`cudaFree` does not exist", self.lint("--diff", ".", "--", "-DFULL", status=1).stderr)

    def test_a_check_macro_that_only_some_builds_define(self):
        checked = under("FULL", "#define CHECK(x) if (x) abort()\nvoid f(void *q) { CHECK(cudaFree(q)); }")
        self.write("a.c", HEAD + checked + step(""))
        self.assertNotIn("CHECK", "".join(self.added(self.lint("--diff", "a.c", "--", "-DFULL", status=1))))

    def test_a_field_that_only_some_builds_have(self):
        self.write("layer.h", HEAD + "typedef struct {\n void *weights;\n" +
                   under("FULL", "void *bias;") + "} Layer;\n")
        self.write("full.c", '#include "layer.h"\nLayer make(void) {\n Layer l = {0};\n'
                   " if (cudaMalloc(&l.weights, 8) || cudaMalloc(&l.bias, 8)) abort();\n return l;\n}\n")
        self.write("free.c", '#include "layer.h"\nvoid layer_free(Layer l) {\n cudaFree(l.weights);\n}\n')
        self.assertIn("`bias` does not exist", self.lint("--diff", ".", "--", "-DFULL", status=1).stderr)

    def test_a_wrong_release_that_is_right_in_another_build(self):
        self.assert_refuses("void f(void) {\n void *p;\n#if PINNED\n if (cudaMallocHost(&p, 8)) abort();\n#else\n"
                            " p = malloc(8);\n#endif\n free(p);\n}\n", "no safe fix", flags=["-DPINNED"])
