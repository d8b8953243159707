"""What several sources have in common is parsed and analysed once, and that changes no result."""

import re

from support import ProjectTest

PADDING = f"static const int table[] = {{{'1, ' * 13000}}};"  # a small opening is not shared
COMMON = f"""#include <vector>
#include <cuda_runtime_api.h>
{PADDING}
struct Opaque;
struct Unused {{ void *p; Unused() {{ cudaMalloc(&p, 8); }} ~Unused() {{}} }};
template <class T> struct Buffer {{
    T *p;
    Buffer(int n) {{ cudaMalloc((void **)&p, n * sizeof(T)); }}
    ~Buffer() {{ cudaFree(p); }}
}};
static inline void drop(void **p) {{ cudaFree(*p); }}
template <class T> constexpr T twice(T n) {{ return 2 * n; }}
inline void fill() {{ Buffer<char> scratch(twice(3)); }}
inline long unused() {{ return twice(3L); }}
#ifdef OTHER_BUILD
inline void other(void *p) {{ cudaFree(p); }}
#endif
"""
BODIES = [
    "void a() { Buffer<float> b(2); fill(); }",
    "void b() { __attribute__((cleanup(drop))) void *p; cudaMalloc(&p, 4); }",
    "struct Opaque { void *p; };\nvoid c(Opaque *o) { cudaMalloc(&o->p, 4); }",
    "void d() { void *p; cudaMalloc(&p, 4); }",
    "void e() { void *p; cudaMalloc(&p, 4); not_declared(p); }",
]
# A source that comes after a shared opening is an included file, which is the only way to tell.
WITNESS = "void witness() { void *p; cudaMalloc(&p, 700 + __INCLUDE_LEVEL__); cudaFree(p); }"


class Openings(ProjectTest):
    def write_sources(self, start='#include "common.h"\n', suffix="cpp", bodies=BODIES):
        self.names = [f"use{i}.{suffix}" for i in range(len(bodies))]
        for name, body in zip(self.names, bodies):
            self.write(name, f"{start}{body}\n")
        self.witness = f"witness.{suffix}"
        self.write(self.witness, f"{start}{WITNESS}\n")

    def is_shared(self):
        ir = self.gpulint("--dump-ir", "--no-cache", "-j1", *self.names, self.witness).stdout
        return re.search(r"cudaMalloc\(&p, (70\d)\)", ir)[1] != "700"

    def assert_as_alone(self):
        """With many workers, no opening has enough users."""
        for options in ["--dump-ir"], ["--format", "json", "--no-fixes"]:
            status = int("json" in options)
            shared, alone = (self.gpulint(*options, "--no-cache", jobs, *self.names, status=status)
                             for jobs in ["-j1", "-j9"])
            self.assertEqual((shared.stdout, shared.stderr), (alone.stdout, alone.stderr))

    def test_with_either_kind_of_guard(self):
        self.write_sources()
        for text in f"#pragma once\n{COMMON}", f"#ifndef COMMON_H\n#define COMMON_H\n{COMMON}#endif\n":
            self.write("common.h", text)
            self.assertTrue(self.is_shared())
            self.assert_as_alone()

    def test_through_headers_that_open_with_it(self):
        self.write("common.h", f"#pragma once\n{COMMON}")
        self.write_sources("")
        for name, body in zip([*self.names, self.witness], [*BODIES, WITNESS]):
            self.write(f"{name}.h", '#include <cstdio>\n#include "common.h"\nvoid declared();\n')
            self.write(name, f'#include "{name}.h"\n{body}\n')
        self.assertTrue(self.is_shared())
        self.assert_as_alone()

    def test_device_code_that_does_not_parse(self):
        self.write("common.h", f"#pragma once\n{COMMON}__device__ int lane(int *v) {{ return __shfl_sync(0, *v); }}\n"
                   "template <class T> __global__ void scale(T *v) { v[0] = lane(v); }\n")
        self.write_sources(suffix="cu", bodies=[*BODIES, "void f(int *v) { scale<<<1, 1>>>(v); }"])
        self.assertTrue(self.is_shared())
        self.assert_as_alone()

    def test_what_could_mean_something_else_is_not_shared(self):
        once = f"#pragma once\n{COMMON}"
        include = '#include "common.h"\n'
        self.write("outer.h", f"#ifndef OUTER_H\n#define OUTER_H\n{include}#endif\n")
        self.write("sizes.h", "#define OTHER_BUILD\n")
        for case, (start, text) in {
            "a macro comes first": (f"#define OTHER_BUILD\n{include}", once),
            "a header with no guard comes first": (f'#include "sizes.h"\n{include}', once),
            "a pragma comes first": (f"#pragma pack(1)\n{include}", once),
            "code comes first": (f"struct Opaque;\n{include}", once),
            "it has no guard": (include, COMMON),
            "code follows its guard": (include, f"#ifndef C_H\n#define C_H\n{COMMON}#endif\nint after();\n"),
            "its guard has an else": (include, f"#ifndef C_H\n#define C_H\n{COMMON}#else\nint again();\n#endif\n"),
            "it has an error": (include, f"{once}inline int wrong() {{ return not_declared; }}\n"),
            "an early instance": (include, f"{once}template <class T> auto make(T n) {{ return Buffer<T>(n); }}\n"
                                  "inline void early() { make(1); }\n"),
            "the depth is tested": (include, f"{once}#if __INCLUDE_LEVEL__ > 1\nint deep();\n#endif\n"),
        }.items():
            with self.subTest(case):
                self.write("common.h", text)
                self.write_sources(start)
                self.assertFalse(self.is_shared())

    def test_a_header_that_asks_who_includes_it(self):
        self.write("common.h", f"#pragma once\n{COMMON}#ifdef USE3_H\n#define cudaMalloc(p, n) (*(p) = 0)\n#endif\n")
        self.write_sources("")
        for i, (name, body) in enumerate(zip(self.names, BODIES)):
            self.write(f"use{i}.h", f'#ifndef USE{i}_H\n#define USE{i}_H\n#include "common.h"\n#endif\n')
            self.write(name, f'#include "use{i}.h"\n{body}\n')
        self.assert_as_alone()

    def test_headers_that_include_each_other(self):
        self.write("common.h", '#pragma once\n#include "inner.h"\n#define OTHER_BUILD\n')
        self.write("inner.h", f'#pragma once\n#include "common.h"\n{COMMON}')
        self.write_sources()
        self.assertTrue(self.is_shared())
        self.assert_as_alone()

    def test_an_edit_to_the_opening_is_seen(self):
        self.write_sources(bodies=BODIES[:2] * 2)
        for release, status in ("cudaFree(*p)", 0), ("*p = 0", 1):
            self.write("common.h", "#pragma once\n" + COMMON.replace("cudaFree(*p)", release).replace(
                "~Unused() {}", "~Unused() { cudaFree(p); }"))
            self.gpulint("-j1", *self.names, status=status)


class Copies(ProjectTest):
    HEADER = "#include <cuda_runtime_api.h>\nstatic inline void drop(void *p) { %s; }\n"

    def write_user(self, name, start=""):
        self.write(f"{name}.c", f'{start}#include "drop.h"\n'
                   f"void {name}(void) {{ void *p; cudaMalloc(&p, 8); drop(p); }}\n")

    def functions_run(self, *names):
        errors = self.gpulint("--timings", "--no-cache", *names).stderr
        return int(re.search(r"functions run: (\d+)", errors)[1])

    def assert_only_b_leaks(self):
        for names in ["a.c", "b.c", "c.c"], ["c.c", "b.c", "a.c"]:
            lines = self.gpulint("--format", "concise", *names, status=1).stdout.splitlines()
            self.assertEqual([line.split(":")[0] for line in lines], ["b.c"])

    def test_a_header_s_function_is_analysed_once(self):
        self.write("drop.h", self.HEADER % "cudaFree(p)")
        for name in "abc":
            self.write_user(name)
        self.assertEqual((self.functions_run("a.c"), self.functions_run(".")), (2, 4))

    def test_a_template_s_instance_is_analysed_once(self):
        self.write("drop.h", "#include <cuda_runtime_api.h>\ntemplate <class T> void drop(T *p) { cudaFree(p); }\n")
        for name, kind in zip("abc", ["int", "int", "float"]):
            self.write(f"{name}.cpp", f'#include "drop.h"\nvoid {name}({kind} *p) {{ drop(p); }}\n')
        self.assertEqual(self.functions_run("."), 3 + 2)

    def test_a_macro_gives_it_another_body(self):
        self.write("drop.h", self.HEADER % "RELEASE(p)")
        for name, release in zip("abc", ["cudaFree(p)", "(void)p", "cudaFree(p)"]):
            self.write_user(name, f"#define RELEASE(p) {release}\n")
        self.assert_only_b_leaks()

    def test_it_comes_down_to_each_file_s_own_function(self):
        self.write("drop.h", "static inline void pass_on(void *p) { release(p); }\n" + self.HEADER % "pass_on(p)")
        for name, body in zip("abc", ["cudaFree(p)", "(void)p", "cudaFree(p)"]):
            self.write_user(name, f"#include <cuda_runtime_api.h>\nstatic void release(void *p) {{ {body}; }}\n")
        self.assert_only_b_leaks()

    def test_it_reads_each_file_s_own_variable(self):
        self.write("drop.h", self.HEADER % "if (owns) cudaFree(p)")
        for name, owns in zip("abc", [1, 0, 1]):
            self.write_user(name, f"static int owns = {owns};\n")
        self.assert_only_b_leaks()
