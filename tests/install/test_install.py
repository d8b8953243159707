"""What `cmake --install` and the Debian package lay down works away from the checkout, and from other projects."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD, CMAKE, CPACK = (os.environ[name] for name in ("GPULINT_BUILD", "CMAKE", "CPACK"))
REPOSITORY = Path(__file__).resolve().parents[2]
HAS_TOOLKIT = "CUDAToolkit_ROOT" in os.environ

# The release is in another file, and all of it is behind a macro that only the build defines.
SOURCES = {
    "api.h": "int cudaMalloc(void **, unsigned long);\nint cudaFree(void *);\nvoid drop(void *);\n",
    "main.c": """#include <api.h>
#include <gpulint/annotations.h>
#include <gpulint_marks.h>
int main(void) {
    for (int step = 0; step < 4; step++) {
        void *batch;
        if (cudaMalloc(&batch, BYTES)) return 1;
        drop(batch);
    }
    return 0;
}
""",
    "lib/drop.c": "#include <api.h>\nvoid drop(void *p) { (void)p; }\n",
}
PROJECT = """cmake_minimum_required(VERSION 3.20)
project(trainer C)
find_package(gpulint 0.1 REQUIRED)
add_compile_definitions(BYTES=4096)
include_directories(.)
add_subdirectory(lib)
"""


def run(*command, status=0, folder=None):
    """Returns all that the command printed. A status of None stands for any failure."""
    done = subprocess.run([str(word) for word in command], cwd=folder or SCRATCH, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=900, check=False)
    if done.returncode == 0 if status is None else done.returncode != status:
        raise AssertionError(f"{command} ended with status {done.returncode}:\n{done.stdout}")
    return done.stdout


def is_elf(path):
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def setUpModule():
    global SCRATCH, PREFIX, GPULINT
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    SCRATCH = Path(scratch.name).resolve()
    os.environ.update(NO_COLOR="1", XDG_CACHE_HOME=str(SCRATCH / "cache"))
    run(CMAKE, "--install", BUILD, "--prefix", SCRATCH / "first")
    PREFIX = (SCRATCH / "first").rename(SCRATCH / "moved here")
    GPULINT = PREFIX / "bin/gpulint"


class Installed(unittest.TestCase):
    def configure(self, rest, *options):
        self.source = SCRATCH / f"my {self._testMethodName}"
        self.build = self.source.with_name(self.source.name + " build")
        files = {**SOURCES, "CMakeLists.txt": PROJECT + rest, "lib/CMakeLists.txt": "add_library(drop drop.c)\n"}
        for name, text in files.items():
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            (self.source / name).write_text(text)
        run(CMAKE, "-S", self.source, "-B", self.build, f"-DCMAKE_PREFIX_PATH={PREFIX}", *options)

    def test_the_man_page_has_every_option_and_rule(self):
        page = (PREFIX / "share/man/man1/gpulint.1").read_text().replace("\\-", "-")
        entries = "\n".join(re.findall(r"^\.TP\n(.*)", page, re.MULTILINE))
        helps = run(GPULINT, "--help") + run(GPULINT, "confirm", "--help") + run(GPULINT, "explain")
        names = re.findall(r"^  ([a-z-]+)", helps, re.MULTILINE)
        self.assertLessEqual({"--fix", "--simulate", "never-freed"}, set(names))
        self.assertEqual([name for name in names if name not in entries], [])
        headings = re.findall(r"^\.SS ([a-z]+)$", page, re.MULTILINE)
        self.assertEqual(sorted(headings), ["advice", "escape", "leak", "move", "release", "stream"])

    def test_the_lint_target_reads_every_target_with_its_flags(self):
        self.configure("add_executable(train main.c)\ntarget_link_libraries(train drop gpulint::headers)\n"
                       "gpulint_add_lint_target(lint OPTIONS --strict --format concise)\n")
        self.assertRegex(run(CMAKE, "--build", self.build, "--target", "lint", status=None),
                         r"main\.c:7:\d+: warning: .*4 KiB.*\[leak-in-loop\]")
        (self.source / "lib/drop.c").write_text(SOURCES["lib/drop.c"].replace("(void)p", "cudaFree(p)"))
        self.assertIn("Analysed 2 files", run(CMAKE, "--build", self.build, "--target", "lint"))

    def test_it_takes_the_place_of_clang_tidy(self):
        self.configure("", f"-DCMAKE_C_CLANG_TIDY={GPULINT};--format=concise;--extra-arg=-DSIZE=BYTES")
        leak = "#include <api.h>\nvoid step(void) { void *p; cudaMalloc(&p, SIZE); }\n"
        (self.source / "lib/drop.c").write_text(leak)
        self.assertRegex(run(CMAKE, "--build", self.build, status=None), r"drop\.c:2:\d+: warning: .*4 KiB")
        (self.source / "lib/drop.c").write_text(SOURCES["lib/drop.c"])
        run(CMAKE, "--build", self.build)

    @unittest.skipUnless(HAS_TOOLKIT, "there is no CUDA toolkit")
    def test_confirm_finds_its_libraries_and_the_wrappers_link(self):
        self.configure("find_package(CUDAToolkit REQUIRED)\n"
                       "add_executable(train main.c)\nadd_executable(wrapped main.c)\n"
                       "target_link_libraries(train drop gpulint::headers CUDA::cudart)\n"
                       "target_link_libraries(wrapped drop gpulint::wrap CUDA::cudart)\n", "-DCMAKE_BUILD_TYPE=Debug")
        run(CMAKE, "--build", self.build)
        self.assertIn("__wrap_cudaMalloc", run("nm", self.build / "wrapped"))
        report = run(GPULINT, "confirm", "--simulate", "--format", "concise", ".", "--", "-DBYTES=4096",
                     f"-I{PREFIX}/include", "--run", self.build / "train", folder=self.source, status=1)
        self.assertRegex(report, r"main\.c:7:.*confirmed")


class SearchPaths(unittest.TestCase):
    def test_no_binary_looks_for_libraries_in_a_relative_folder(self):
        built = [Path(BUILD, "gpulint"), *Path(BUILD, "runtime").iterdir()]
        binaries = [path for path in [*built, *PREFIX.rglob("*")] if path.is_file() and is_elf(path)]
        self.assertLessEqual({built[0], GPULINT, PREFIX / "lib/gpulint/libgpulint-tracker.so"}, set(binaries))
        for binary in binaries:
            for listed in re.findall(r"\((?:RPATH|RUNPATH)\).*\[(.*)\]", run("readelf", "-d", binary)):
                self.assertEqual([entry for entry in listed.split(":") if not entry.startswith("/")], [], binary)

    def test_a_library_in_the_working_folder_is_not_loaded(self):
        folder = SCRATCH / "with a library"
        folder.mkdir()
        (folder / "libglib-2.0.so.0").write_text("This is no library.\n" * 100)
        for program in (Path(BUILD, "gpulint"), GPULINT):
            run(program, "--version", folder=folder)
            run("env", "LD_LIBRARY_PATH=.", program, "--version", folder=folder, status=None)


@unittest.skipUnless(HAS_TOOLKIT, "there is no CUDA toolkit")
class FirstRun(unittest.TestCase):
    def test_confirm_works_as_the_first_command_in_a_fresh_checkout(self):
        checkout = SCRATCH / "checkout"
        for name in ("analyzer", "cmake", "docs", "include", "packaging", "rules", "runtime", "samples", "scripts",
                     "tests"):
            shutil.copytree(REPOSITORY / name, checkout / name)
        for name in ("CMakeLists.txt", "LICENSE", "README.md"):
            shutil.copy(REPOSITORY / name, checkout)
        toolkit = os.environ["CUDAToolkit_ROOT"]
        (checkout / "leak.c").write_text("#include <cuda_runtime_api.h>\n"
                                         "int main(void) {\nvoid *p;\ncudaMalloc(&p, 8);\nreturn 0;\n}\n")
        run(os.environ["CC"], "-g", "leak.c", f"-I{toolkit}/include", f"-L{toolkit}/lib64",
            f"-Wl,-rpath,{toolkit}/lib64", "-lcudart", folder=checkout)
        # An unoptimised build is the quickest.
        report = run("env", "CMAKE_BUILD_TYPE=None", "scripts/run", "confirm", "--simulate", "--format", "concise",
                     "leak.c", "--run", "./a.out", folder=checkout, status=1)
        self.assertRegex(report, r"leak\.c:4:.*confirmed")


@unittest.skipUnless(shutil.which("dpkg-shlibdeps") and shutil.which("file"), "dpkg-dev or file is not installed")
class Package(unittest.TestCase):
    def test_it_holds_what_is_installed_and_names_what_it_needs(self):
        run(CPACK, "--config", Path(BUILD, "CPackConfig.cmake"), "-B", SCRATCH / "deb")
        [package] = (SCRATCH / "deb").glob("gpulint_*.deb")
        needs = run("dpkg-deb", "--field", package, "Depends")
        for name in ("libdw", "libelf", "libglib", "libcjson", "libyaml"):
            self.assertIn(name, needs)
        self.assertNotIn("cuda", needs)
        run("dpkg-deb", "--extract", package, "root")
        usr = SCRATCH / "root/usr"
        self.assertEqual(*({path.relative_to(top) for path in top.rglob("*")} for top in (usr, PREFIX)))
        (SCRATCH / "a.c").write_text("#include <cuda_runtime_api.h>\nvoid f(void) { void *p; cudaMalloc(&p, 8); }\n")
        self.assertIn("never-freed", run(usr / "bin/gpulint", "--cuda-path", "none", "--strict", "a.c", status=1))


if __name__ == "__main__":
    unittest.main()
