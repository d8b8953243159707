"""Flags from the command line and from a compile database, and those assumed when there are none."""

import json
import platform
import unittest

from support import LEAKY, ProjectTest

CHOICE = "void picked(int);\nvoid f(void) { picked(CHOICE); }\n"


class GivenFlags(ProjectTest):
    def database(self, name, *entries):
        self.write(name, json.dumps([{"directory": str(self.root), **entry} for entry in entries], indent=1))

    def test_each_file_has_its_own_flags(self):
        entries = []
        for n in range(6):
            self.write(f"f{n}.c", "#include <stdio.h>\n" + CHOICE.replace("f(", f"f{n}("))
            entries.append({"file": f"f{n}.c", "command": f"cc -O2 -DCHOICE={70 + n // 3} -c f{n}.c"})
        self.database("build/compile_commands.json", *entries)
        ir = self.ir(".")
        self.assertEqual((ir.count("picked(70)"), ir.count("picked(71)")), (3, 3))
        self.assertIn("picked(9)", self.ir("f0.c", "--", "-DCHOICE=9"))

    def test_nvcc_command(self):
        self.write("a.cu", '#include <one.h>\n#include <two.h>\n#if A && B\n' + CHOICE + "#endif\n")
        self.write("first/one.h", "")
        self.write("second/two.h", "")
        self.write("includes.rsp", '-I"first"\r\n')
        command = (
            "/opt/bin/nvcc -forward-unknown-to-host-compiler -DA,B --options-file includes.rsp -isystem=second "
            "-gencode arch=compute_80,code=sm_80 -Xcompiler=-fPIC,-DCHOICE=42 -std=c++17 -G -ccbin g++ "
            "-MD -MF a.d -x cu -c a.cu -o a.o"
        )
        self.database("out/compile_commands.json", {"file": "a.cu", "command": command})
        self.assertIn("picked(42)", self.ir("-p", "out", "a.cu"))
        self.assertFalse((self.root / "a.d").exists())

    def test_malformed_database(self):
        self.write("a.c", LEAKY)
        self.write("compile_commands.json", '[\n{"directory": ".", "file": "a.c",\n"command": cc}]')
        self.assertIn("compile_commands.json:3: this is not valid JSON", self.gpulint("a.c", status=2).stderr)

    def test_a_missing_option_file_costs_only_its_source(self):
        self.write("a.c", "")
        self.write("b.c", LEAKY)
        self.database("compile_commands.json", {"file": "a.c", "arguments": ["cc", "@gone.rsp", "a.c"]})
        done = self.gpulint("a.c", "b.c", status=2)
        self.assertIn("gone.rsp", done.stderr)
        self.assertIn("never-freed", done.stdout)

    def assert_brings_in(self, condition, flags, compiler="cc"):
        self.write("a.c", f"#if {condition}\n{LEAKY}#endif\n")
        for given, status in [("", 2), (flags, 1)]:
            with self.subTest(given):
                self.database("compile_commands.json", {"file": "a.c", "command": f"{compiler} {given} -c a.c"})
                self.gpulint("--strict", "a.c", status=status)

    def test_flags_that_imply_macros(self):
        self.assert_brings_in("_OPENMP >= 201307", "-fopenmp")
        self.assert_brings_in("defined _OPENMP", "-Xcompiler -fopenmp,-Wall", "nvcc")
        self.assert_brings_in("defined __OPTIMIZE__ && defined __FAST_MATH__", "-O3 -ffast-math")
        self.assert_brings_in("defined __CUDACC_RDC__", "-rdc=true", "nvcc")

    @unittest.skipUnless(platform.machine() == "x86_64", "these are the flags of x86")
    def test_flags_for_the_processor(self):
        self.assert_brings_in("defined __AVX512F__", "-march=skylake-avx512")
        self.assert_brings_in("defined __FMA__", "-march=armv8.2-a -mavx-of-the-future -mfma -m32")

    def test_an_implied_macro_leaves_assumptions_on(self):
        self.write("a.c", f"#if defined ACCEL && defined _OPENMP\n{LEAKY}#endif\n")
        self.assertIn("assumed `-DACCEL`", self.gpulint("--strict", "a.c", "--", "-fopenmp", status=1).stderr)

    def test_a_parallel_loop_is_still_followed(self):
        body = "#pragma omp parallel for\nfor (int i = 0; i < 9; i++) { void *p; cudaMalloc(&p, 8); }"
        self.write("a.c", f"#include <cuda_runtime_api.h>\nvoid f(void) {{\n{body} }}\n")
        self.gpulint("--strict", "a.c", "--", "-fopenmp", status=1)

    def test_forwarded_and_long_flags(self):
        self.write("conf/on.h", "#define ON 1\n")
        for flags in ("-Wp,-MD,a.d,-D,ON", "-Xpreprocessor -D -Xpreprocessor ON", "--include conf/on.h",
                      "--imacros=conf/on.h", "--include-directory=conf -include on.h",
                      "-Xclang -include-pch -Xclang on.pch -Xclang -include -Xclang conf/on.h",
                      "-Xcompiler=-isystem,conf,-include,on.h", "-Xcompiler -include -Xcompiler conf/on.h",
                      "@CMakeFiles/net.dir/a.c.o.modmap -DON"):
            self.assert_brings_in("ON", flags)

    def test_apostrophes_and_quotes(self):
        self.write("d'arcy/on.h", "#define ON 1\n")
        for flags in ("-I/home/d'arcy/a -DON -I/home/d'arcy/b", "-include d'arcy/on.h", "-D'ON=(0 + 1)'",
                      "-DON='(0 + 1)'", "-include 'd'\\''arcy/on.h'", "-Xcompiler=-include,d\\'arcy/on.h"):
            self.assert_brings_in("ON", flags)

    def test_a_database_from_a_container(self):
        self.write("src/a.c", f"#include <on.h>\n#if ON && LEVEL == 3\n{LEAKY}#endif\n")
        self.write("one/on.h", "#define ON 0\n")
        self.write("two/on.h", "#define ON 1\n")
        self.write("build/more.rsp", "-I/ci/job/two")
        entry = {"directory": "/ci/job/build", "file": "/ci/job/src/a.c", "command": "cc -DLEVEL=3 @more.rsp"}
        self.database("build/compile_commands.json", entry)
        self.assertIn(f"took /ci/job to mean {self.root}", self.gpulint("--strict", "src", status=1).stderr)
        self.gpulint("--strict", "project/src", folder="..", status=1)

    def test_a_database_of_another_project_is_named(self):
        self.write("a.c", "")
        self.write("b.c", "")
        self.database("compile_commands.json", {"file": "/ci/job/other.c", "command": "cc"})
        self.assertIn("such as /ci/job/other.c", self.gpulint("--strict", "a.c", status=2).stderr)
        self.database("compile_commands.json", {"file": "b.c", "command": "cc"})
        self.gpulint("--strict", "a.c")


class AssumedFlags(ProjectTest):
    def assumed(self, *arguments, folder=""):
        errors = self.gpulint("--dump-ir", *arguments, folder=folder).stderr
        return errors.split("`")[1] if errors.startswith("notice: assumed") else ""

    def test_gpu_code_behind_macros_is_analysed(self):
        self.write("include/net.h", "#ifdef ACCEL\n#include <cuda.h>\n#if FAST\n#include <cudnn.h>\n#endif\n#endif\n")
        self.write("src/net.c", '#include "net.h"\n#ifdef ACCEL\n' + LEAKY + "#endif\n")
        done = self.gpulint("--strict", "src/net.c", status=1)
        self.assertEqual(done.stderr.count("notice"), 1)
        self.assertIn("`-DACCEL -DFAST -Iinclude`", done.stderr)

    def test_a_given_macro_turns_assumptions_off_and_the_rest_is_named(self):
        self.write("a.c", "#ifdef ACCEL\n" + LEAKY + "#endif\n")
        done = self.gpulint("a.c", "--", "-DOTHER")
        self.assert_holds(done.stderr, "depends on `ACCEL`", "-DACCEL", "a.c:1:")
        self.assertNotIn("assumed", done.stderr)
        self.gpulint("--strict", "a.c", "--", "-UACCEL")

    def test_which_macros_are_assumed(self):
        cuda, hip = "#include <cuda_runtime.h>\n", "#include <hip/hip_runtime.h>\n"
        calls = "void drop(void **p) {\n" + "".join(f"cudaFree(p[{i}]);\n" for i in range(12)) + "}\n"
        for text, expected in [
            (f"#if defined(A) && defined(B)\n{cuda}#endif\n", "-DA -DB"),
            (f"#if defined(B) || defined(A)\n{cuda}#endif\n", "-DA"),
            (f"#ifndef A\n#else\n{cuda}#endif\n", "-DA"),
            (f"#ifdef USE_CUDA\n#define INNER\n#endif\n#ifdef INNER\n{cuda}#endif\n", "-DINNER"),
            (f"#ifdef ON_AMD\n{hip}#elif defined ON_NVIDIA\n{cuda}#endif\n", "-DON_NVIDIA"),
            (f"#ifdef ON_AMD\n{hip}#endif\n", "-DON_AMD"),
            (f"#ifdef __INTELLISENSE__\n#define A\n#endif\n#ifdef A\n{cuda}#endif\n", "-DA"),
            (f"#ifdef A\n{cuda}#else\n{cuda}#endif\n", ""),
            (f"#ifdef A\n{cuda}#error unfinished\n#endif\n", ""),
            (f"{cuda}{calls}#ifdef A\n#include <cudnn.h>\n#include <absent.h>\n#endif\n", ""),
            (f"{cuda}#ifdef A\n#include <absent.h>\n{calls}#endif\n", "-DA"),
            (f"#define A 0\n#if A\n{cuda}#endif\n", ""),
            (f"#ifdef A\n// {cuda}#endif\n", ""),
        ]:
            with self.subTest(text):
                self.write("a.c", text)
                self.assertEqual(self.assumed("--cuda-path", "none", "a.c"), expected)

    def test_an_error_that_asks_for_a_gpu_option_gets_it(self):
        self.write("a.c", "#if defined(ON_HOST)\n#elif defined(ON_DEVICE)\n#else\n#error choose\n#endif\n")
        self.assertEqual(self.assumed("--strict", "a.c", "--", "-DOTHER"), "-DON_DEVICE")

    def test_each_program_gets_the_header_nearest_to_it(self):
        for n, program in enumerate(("one", "two")):
            self.write(f"{program}/headers/lib/common.h", f"#define CHOICE {70 + n}\n")
            self.write(f"{program}/code/main.c", "#include <lib/common.h>\n" + CHOICE)
        self.assertRegex(self.ir("one", "two"), r"(?s)picked\(70\).*picked\(71\)")

    def test_a_project_s_header_does_not_replace_a_system_one(self):
        self.write("compat/pthread.h", "#error not for this system\n")
        self.write("compat/windows.h", "#error not for this system\n")
        self.write("a.c", "#include <pthread.h>\n#ifdef _WIN32\n#include <windows.h>\n#endif\n")
        self.assertEqual(self.assumed("--strict", "a.c"), "")

    def test_headers_are_found_from_inside_a_folder(self):
        self.write("include/net.h", "#define CHOICE 5\n")
        self.write("src/a.c", '#include "net.h"\n' + CHOICE)
        self.assertEqual(self.assumed("--strict", "a.c", folder="src"), f"-I{self.root}/include")

    def test_a_generated_header_comes_from_its_template(self):
        self.write("cmake/config.h.in", '#cmakedefine HAVE_GPU\n#define NAME "@NAME@"\n#define CHOICE 64\n')
        self.write("a.c", '#include "config.h"\n#ifdef HAVE_GPU\n#include <cuda_runtime.h>\n' + CHOICE + "#endif\n")
        self.assertIn("picked(64)", self.ir("a.c"))
