"""Source lines from each kind of debug information, stale programs, and whose code made a call."""

import os
import shutil
import subprocess
import unittest

from confirming import ConfirmTest, compile_cuda, confirm

INLINED = """#include <cuda_runtime_api.h>
namespace nn {
struct Dense {
    void *weights;
    __attribute__((always_inline)) void build() { cudaMalloc(&weights, 100); }
};
}
int main() {
    nn::Dense dense;
    auto prepare = [&]() __attribute__((noinline)) {
        dense.build();
        return dense.weights != nullptr;
    };
    return !prepare();
}
"""
RELEASED = """#include <cuda_runtime_api.h>
void finish(void *);
int main(void) {
    void *p;
    cudaMalloc(&p, 100);
    finish(p);
}
"""
ENGINE = """#include <cuda_runtime_api.h>
void engine_run(void) {
    void *p, *scratch;
    cudaMalloc(&p, 100);
    cudaMalloc(&scratch, 8);
    cudaFree(scratch);
}
"""


class Trust(ConfirmTest):
    def run_program(self, *arguments, options=()):
        return confirm(*options, "--simulate", "--run", "./a.out", *arguments, folder=self.folder)

    def check_inlined_frames(self):
        (finding,) = self.run_program().report["findings"]
        self.assertEqual((finding["file"], finding["line"], finding["function"]),
                         (str(self.folder / "a.cc"), 5, "nn::Dense::build"))
        self.assertRegex(self.run_program(options=["--format", "text"]).stdout,
                         r"nn::Dense::build \(a.cc:5\) < .*\(a.cc:11\) < main \(a.cc:14\)")

    def test_inlined_frames_in_each_form_of_debug_information(self):
        (self.folder / "a.cc").write_text(INLINED)
        for flags in [["-gdwarf-4"], ["-gdwarf-5", "-O2"], ["-no-pie"], ["-gsplit-dwarf"], ["-gz"]]:
            with self.subTest(flags):
                compile_cuda(self.folder, "a.cc", "-fno-exceptions", *flags)
                self.check_inlined_frames()

    def test_no_table_of_address_ranges_and_then_a_separate_file(self):
        (self.folder / "a.cc").write_text(INLINED)
        compile_cuda(self.folder, "a.cc", "-fno-exceptions")
        subprocess.run(["objcopy", "--remove-section=.debug_aranges", "a.out"], cwd=self.folder, check=True)
        self.check_inlined_frames()
        shutil.copy(self.folder / "a.out", self.folder / "a.debug")
        subprocess.run(["objcopy", "--strip-all", "--add-gnu-debuglink=a.debug", "a.out"], cwd=self.folder, check=True)
        self.check_inlined_frames()

    def test_a_program_that_is_older_than_any_of_its_sources_refutes_nothing(self):
        (self.folder / "a.c").write_text(RELEASED)
        (self.folder / "b.c").write_text("#include <cuda_runtime_api.h>\nvoid finish(void *p) { cudaFree(p); }\n")
        compile_cuda(self.folder, "a.c", "b.c")
        (self.folder / "b.c").write_text("void finish(void *p) {}\n")
        built = (self.folder / "a.out").stat().st_mtime
        sources = ["--cuda-path", "none", "a.c", "b.c"]
        for age, is_stale, verdict in [(-5, False, "not-reproduced"), (5, True, "not-exercised")]:
            os.utime(self.folder / "b.c", (built + age, built + age))
            outcome = self.expect(self.run_program(options=sources), 0)
            self.assertEqual((outcome.report["stale"], outcome.at(5)["verdict"]), (is_stale, verdict))
            self.assertEqual(f"older than its source {self.folder}/b.c" in outcome.stderr, is_stale)
        self.expect(self.run_program(options=["--strict", *sources]), 2, "rebuild it")

    def test_what_any_foreign_library_acquires_once_is_not_the_callers_leak(self):
        (self.folder / "engine.c").write_text(ENGINE)
        (self.folder / "a.c").write_text("void engine_run(void);\nint main(int argc, char **argv) {\n"
                                         "for (int i = 0; i < (argc > 1 ? 20 : 1); i++) engine_run();\n}\n")
        for debug, once in [("-g0", 0), ("-g", 1)]:
            compile_cuda(self.folder, debug, "-shared", "-fPIC", "engine.c", "-o", "libengine.so")
            compile_cuda(self.folder, "a.c", self.folder / "libengine.so")
            self.expect(self.run_program(), once)
            self.expect(self.run_program("again"), 1)


if __name__ == "__main__":
    unittest.main()
