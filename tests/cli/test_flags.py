"""Flags from the command line and from a compile database, and those assumed when there are none."""

import json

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

    def test_code_that_no_option_brings_in_is_not_mentioned(self):
        for opening in ("#if 0", "#ifdef _WIN32", "#if 1\n#else", "#if CUDART_VERSION < 9000"):
            with self.subTest(opening):
                self.write("a.c", f"#include <cuda_runtime_api.h>\n{opening}\n{LEAKY}#endif\n")
                self.assertNotIn("notice", self.gpulint("--strict", "a.c").stderr)

    def test_which_macros_are_assumed(self):
        cuda, hip = "#include <cuda_runtime.h>\n", "#include <hip/hip_runtime.h>\n"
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
            (f"{cuda}#ifdef A\n#include <cudnn.h>\n#include <absent.h>\n#endif\n", ""),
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
