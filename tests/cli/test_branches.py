"""A branch that the preprocessor skipped is named if it can matter to a buffer, and only then."""

import json
import re

from support import LEAKY, ProjectTest

RUNTIME = "#include <cuda_runtime_api.h>\n"
WRAPPER = RUNTIME + "void *grab(int n) { void *p; cudaMalloc(&p, n); return p; }\n"


def behind(opening, code):
    return f"{opening}\n{code}\n#endif\n"


class BranchTest(ProjectTest):
    def named(self, *arguments):
        """The macros that the notices blame. A macro is given, so that none is assumed."""
        flags = [] if "--" in arguments else ["--", "-DGIVEN"]
        done = self.gpulint("--exit-zero", "--cuda-path", "none", *arguments, *flags)
        return re.findall(r"depends on `(.*?)`", done.stderr)


class Conditions(BranchTest):
    def test_platforms_compilers_and_versions_are_named(self):
        for opening, macro in [
            ("#if defined(__APPLE__)", "__APPLE__"),
            ("#ifndef __clang__", "__clang__"),
            ("#ifdef __linux__\n#else", "__linux__"),
            ("#ifdef __cplusplus", "__cplusplus"),
            ("#if CUDART_VERSION <= 9020", "CUDART_VERSION"),
            ("#if CUDART_VERSION > 9020\n#elif 1", "CUDART_VERSION"),
            ("#if __has_include(<absent.h>)", "__has_include"),
            ("#if defined(GIVEN) && defined(TRACE_DEBUG)", "TRACE_DEBUG"),
            ("#if defined(__linux__) && defined(FAST)", "FAST"),
            ("#ifdef __HIP_PLATFORM_AMD__", "__HIP_PLATFORM_AMD__"),
        ]:
            with self.subTest(opening):
                self.write("a.c", RUNTIME + behind(opening, LEAKY))
                self.assertEqual(self.named("a.c"), [macro])
                self.gpulint("--strict", "a.c", "--", "-DGIVEN", status=2)

    def test_what_no_build_of_these_flags_has_is_not_named(self):
        for opening, twin in [
            ("#if 0", "#if OPEN"),
            ("#if 1\n#else", "#if !OPEN\n#else"),
            ("#ifndef GIVEN", "#ifndef __GNUC__"),
            ("#if GIVEN > 1 && defined(OPEN)", "#if GIVEN > 0 && defined(OPEN)"),
            ("#if defined(OPEN)\n#if 0\n#else\n#endif\n#endif\n#if 0", "#if defined(OPEN)"),
            ("#if __CUDA_ARCH__ >= 800", "#if SM_LEVEL >= 800"),
            ("#define OPEN 0\n#if OPEN", "#ifndef OPEN\n#define OPEN 0\n#endif\n#if OPEN"),
        ]:
            with self.subTest(opening):
                self.write("a.c", behind(opening, LEAKY))
                self.assertEqual(self.named("a.c"), [])
                self.write("a.c", behind(twin, LEAKY))
                self.assertEqual(len(self.named("a.c")), 1)

    def test_the_advised_flag_finds_the_leak(self):
        self.write("a.c", behind("#ifdef ACCEL", "#include <cudnn.h>\n" * 6 + "#else\n" + LEAKY))
        self.write("b.c", behind("#ifdef MOMENTUM", LEAKY))
        for arguments, flag in [(["a.c"], "-UACCEL"), (["b.c", "--", "-DGIVEN"], "-DMOMENTUM")]:
            self.assertIn(f"`-- {flag}`", self.gpulint("--strict", *arguments, status=2).stderr)
            self.gpulint("--strict", arguments[0], "--", flag, status=1)

    def test_no_flag_is_advised_for_the_compiler_s_own_macro(self):
        self.write("a.c", behind("#ifdef _MSC_VER", LEAKY))
        said = self.gpulint("a.c").stderr
        self.assertIn("a.c:1:1: needs `defined _MSC_VER` to be true", said)
        self.assertNotIn("-D", said)

    def test_the_settings_can_leave_a_macro_s_branches_out(self):
        self.write("a.c", behind("#ifdef _WIN64", LEAKY) + behind("#if __GNUC__ < 3", LEAKY))
        self.write(".gpulint.yaml", "version: 1\nignore-branches: [_WIN64]\n")
        self.assertEqual(self.named("a.c"), ["__GNUC__"])
        self.write(".gpulint.yaml", "version: 1\nignore-branches: [-D_WIN64]\n")
        self.assertIn("`-D_WIN64` is not the name of a macro", self.gpulint("a.c", status=2).stderr)

    def test_a_branch_that_another_file_compiles_is_not_named(self):
        self.write("pool.h", RUNTIME + behind("#ifdef POOL_IMPLEMENTATION", "void drop(void *p) { cudaFree(p); }"))
        self.write("user.c", '#include "pool.h"\n')
        self.write("pool.c", '#define POOL_IMPLEMENTATION\n#include "pool.h"\n')
        self.assertEqual(self.named("user.c"), ["POOL_IMPLEMENTATION"])
        self.assertEqual(self.named("user.c", "pool.c"), [])

    def test_a_header_that_is_read_twice(self):
        self.write("twice.h", RUNTIME + behind("#ifdef SECOND", "void drop(void *p) { cudaFree(p); }"))
        for between, expected in [("#define SECOND\n", []), ("", ["SECOND"])]:
            self.write("a.c", f'#include "twice.h"\n{between}#include "twice.h"\n')
            self.assertEqual(self.named("a.c"), expected)

    def test_an_option_with_an_underscore_is_assumed(self):
        self.write("a.c", behind("#ifdef _GPU", LEAKY))
        self.assertIn("assumed `-D_GPU`", self.gpulint("--strict", "a.c", status=1).stderr)


class Contents(BranchTest):
    def assert_matters(self, template, matters, harmless, name="a.c", others=()):
        for code, expected in [(matters, ["EXTRA"]), (harmless, [])]:
            with self.subTest(code):
                self.write(name, template.replace("BRANCH", "\n" + behind("#ifdef EXTRA", code)))
                self.assertEqual(self.named(name, *others), expected)

    def test_a_wrapper_of_a_wrapper_in_another_file(self):
        self.write("b.c", WRAPPER + "void *table(void) { return grab(8); }\nvoid *none(void) { return 0; }\n")
        self.assert_matters("void *table(void), *none(void);\nvoid f(void) { BRANCH }", "table();", "none();",
                            others=["b.c"])

    def test_macros_and_unused_inline_functions(self):
        self.write("gpu.h", RUNTIME + "#define DROP(p) cudaFree(p)\n#define WAIT() cudaDeviceSynchronize()\n"
                   "static inline void drop(void *p) { DROP(p); }\n")
        self.assert_matters('#include "gpu.h"\nvoid f(void *p) { BRANCH }', "drop(p);", "WAIT();")

    def test_a_class_that_owns_a_buffer(self):
        classes = "struct Own { void *p; int n; Own() : n{8} { cudaMalloc(&p, n); } };\nstruct Plain { Plain() {} };\n"
        self.assert_matters(RUNTIME + classes + "void f() { BRANCH }", "Own o;", "Plain o;", "a.cpp")
        self.assert_matters(RUNTIME + classes + "void f() { BRANCH }", "keep(new Own);", "keep(new Plain);", "a.cpp")

    def test_a_macro_that_is_a_whole_statement(self):
        macros = "#define END cudaFree(p)\n#define WAIT cudaDeviceSynchronize()\n"
        self.assert_matters(RUNTIME + macros + "void f(void *p) { BRANCH }", "END;", "WAIT;")

    def test_a_model_s_qualified_name(self):
        self.write("m.yaml", "version: 1\nfamilies:\n  slab: {release: give(%), acquired-by: 'mem::pool::take'}\n")
        self.assert_matters("void f() { BRANCH }", "mem::pool::take(&p);", "queue::take(&p);", "a.cpp",
                            ["--model", "m.yaml"])

    def test_a_call_through_a_library_s_table(self):
        text = "#include <onnxruntime_c_api.h>\nvoid f(const OrtApi *api, struct Job *job, void *v) { BRANCH }"
        self.assert_matters(text, "api->ReleaseValue(v);", "job->ReleaseValue(v);")

    def test_names_that_a_macro_makes(self):
        made = "#define T_(x) t_##x\nvoid T_(drop)(void *p) { cudaFree(p); }\nvoid T_(show)(void *p) {}\n"
        self.assert_matters(RUNTIME + made + "void f(void *p) { BRANCH }", "T_(drop)(p);", "T_(show)(p);")

    def test_a_function_that_only_a_model_or_an_annotation_knows(self):
        self.write("m.yaml", "version: 1\nfamilies:\n  slab: {release: give(%), acquired-by: take, result: pointer}\n")
        self.assert_matters("void f(void) { BRANCH }", "take(8);", "free(malloc(8));", others=["--model", "m.yaml"])
        annotated = "#define GPULINT_RETURNS_OWNED(f)\nGPULINT_RETURNS_OWNED(give) void *lease(int);\nint peek(int);\n"
        self.assert_matters(annotated + "void f(void) { BRANCH }", "lease(8);", "peek(8);")

    def test_a_jump_or_a_store_between_acquisition_and_release(self):
        function = RUNTIME + "void f(int n) { void *p; cudaMalloc(&p, n); BRANCH cudaFree(p); }"
        self.assert_matters(function, "if (n) return;", "for (;;) if (n++) break;")
        self.assert_matters(function, "p = 0;", 'printf("%p %d", p, n);')

    def test_a_prototype_is_no_call(self):
        self.assert_matters(WRAPPER + "BRANCH", "void *more(void) { return grab(1); }", "void *grab(int n);")

    def test_a_shared_handle_is_not_the_caller_s(self):
        getter = "cudaStream_t {}(void) {{ {} cudaStream_t s; cudaStreamCreate(&s); return s; }}\n"
        text = RUNTIME + getter.format("fresh", "") + getter.format("shared", "static") + "void f(void) { BRANCH }"
        self.assert_matters(text, "fresh();", "shared();")

    def test_an_included_header(self):
        self.write("outer.h", '#include "inner.h"\n')
        self.write("inner.h", LEAKY)
        self.write("plain.h", "int n;\n")
        self.assert_matters("BRANCH", '#include "outer.h"', '#include "plain.h"\n#include <cudnn.h>')

    def test_a_launch_but_no_device_code(self):
        kernel = "__global__ void k(float *v) {}\n"
        self.assert_matters(kernel + "BRANCH", "void f(float *v) { k<<<1, 1>>>(v); }",
                            "__device__ void f(void *v) { cudaFree(v); }", "a.cu")

    def test_a_cpu_fallback(self):
        self.write("b.c", "void *grab(int n) {\nvoid *p = 0;\n" + behind("#ifndef NO_GPU", "cudaMalloc(&p, n);")
                   + "return p; }\n")
        for macro, expected in [("NO_GPU", []), ("EXTRA", ["EXTRA"])]:
            self.write("a.c", behind(f"#ifdef {macro}", "void *grab(int);\nvoid f(void) { grab(8); }"))
            self.assertEqual(self.named("a.c", "b.c"), expected)


class SeveralBuilds(BranchTest):
    def builds(self, **flags_by_file):
        entries = [{"directory": str(self.root), "file": f"{name}.c", "command": f"cc {flags} -c {name}.c"}
                   for name, all_flags in flags_by_file.items() for flags in all_flags]
        self.write("compile_commands.json", json.dumps(entries))

    def test_the_gpu_build_is_analysed_wherever_it_stands(self):
        self.write("a.c", behind("#if BACKEND == 2", LEAKY))
        for order in (["-DBACKEND=1", "-DBACKEND=2"], ["-DBACKEND=2", "-DBACKEND=1"]):
            self.builds(a=order)
            self.assertIn("1 file", self.gpulint("--strict", "a.c", status=1).stderr)

    def test_all_files_get_the_same_build(self):
        self.write("net.h", "typedef struct { void *w; } Net;\nvoid drop(void *);\n")
        self.write("make.c", '#include "net.h"\n' + behind("#ifdef ACCEL", RUNTIME + (
            "void drop(void *p) { cudaFree(p); }\nvoid net_init(Net *n) { cudaMalloc(&n->w, 8); }")))
        self.write("end.c", '#include "net.h"\nvoid net_free(Net *n) {\n' + behind("#ifdef ACCEL", "drop(n->w);") + "}")
        self.builds(make=["", "-DACCEL"], end=["", "-DACCEL"])
        self.assertIn("drop(n->w)", self.ir("."))

    def test_what_only_another_build_compiles_is_named(self):
        self.write("a.c", behind("#if HALF", LEAKY + "#else\n" + LEAKY))
        self.builds(a=["-DHALF=0", "-DHALF=1"])
        self.assertEqual(self.named("a.c"), ["HALF"])
        self.builds(a=["-DHALF=0 -fPIC", "-DHALF=0 -DEXPORTS"])
        self.assertEqual(self.named("a.c"), [])

    def test_a_release_that_another_build_lacks_is_named(self):
        self.write("a.c", RUNTIME + "void f(void) { void *p; cudaMalloc(&p, 8);\n"
                   + behind("#ifndef NDEBUG", "cudaFree(p);") + "}")
        self.builds(a=["-g", "-DNDEBUG"])
        self.assertIn("another entry of the compile database", self.gpulint("--strict", "a.c", status=2).stderr)
        self.gpulint("--strict", "a.c", "--", "-DNDEBUG", status=1)
