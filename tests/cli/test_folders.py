"""Which files a folder's search takes, and which settings go with them."""

import subprocess

from support import CLEAN, LEAKY, ProjectTest

MODEL = "version: 1\nfamilies:\n  slab: {release: give(%), acquired-by: take, result: pointer, memory: true}\n"
SETTINGS = "version: 1\nmodels: [slab.yaml]\n"
LEAKS_A_SLAB = "void *take(int);\nvoid f(void) { void *slab = take(8); }\n"


class Search(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("main.c", CLEAN)

    def git(self, *arguments, folder=""):
        environment = {name: value for name, value in self.environment.items() if not name.startswith("GIT_")}
        subprocess.run(["git", *arguments], cwd=self.root / folder, env=environment, check=True, capture_output=True)

    def assert_found(self, name, *arguments):
        self.assertIn(name, self.gpulint("--strict", *(arguments or ["."]), status=1).stdout)

    def test_suffixes_in_any_case(self):
        for name in ("A.CU", "B.CPP", "c.Cxx", "D.H", "E.CUH"):
            self.write(f"{name}-folder/{name}", LEAKY)
            self.assert_found(name, f"{name}-folder")

    def test_what_git_tracks_is_taken_whatever_its_name(self):
        self.git("init")
        self.write(".gitignore", "/lib/\n*.gen.cu\n")
        self.git("add", ".")
        for name in ("lib/deep/a.c", "b.gen.cu", ".tools/c.c", "out/d.c"):
            with self.subTest(name):
                self.write("out/CMakeCache.txt", "")
                self.write(name, LEAKY)
                self.gpulint("--strict", ".")
                self.git("add", "-f", name)
                self.assert_found(name)
                self.git("rm", "-f", name)

    def test_a_folder_that_is_only_named_like_build_output(self):
        self.git("init")
        self.git("add", ".")
        self.write("graph/_build/plain.c", "int n;\n")
        self.gpulint("--strict", ".")
        self.write("graph/_build/a.c", LEAKY)
        self.assertIn("graph/_build/a.c: its folder is named like", self.gpulint("--strict", ".", status=2).stderr)
        self.git("add", ".")
        self.assert_found("graph/_build/a.c")

    def test_a_repository_inside_another(self):
        self.git("init")
        self.write("inner/.gitignore", "*.c\n")
        self.write("inner/a.c", LEAKY)
        self.git("init", folder="inner")
        self.git("add", "-f", ".", folder="inner")
        self.assert_found("inner/a.c")

    def test_without_git_an_ignored_file_is_named(self):
        self.write(".gitignore", "made_*\n")
        self.write("made_a.c", LEAKY)
        self.git("init")
        self.git("add", "-f", ".")
        self.environment["PATH"] = str(self.temporary)
        self.assertIn("made_a.c: `.gitignore` matches it", self.gpulint("--strict", ".", status=2).stderr)
        self.write(".gpulint.yaml", "version: 1\nexclude: [made_*]\n")
        self.gpulint("--strict", ".")

    def test_a_linked_folder_is_followed_once(self):
        self.write("../shared/ops/a.c", LEAKY)
        (self.root / "ops").symlink_to("../shared/ops")
        (self.root / "again").symlink_to("ops")
        (self.root / "ops/back").symlink_to(self.root)
        self.assertIn("2 files", self.gpulint("--strict", ".", status=1).stderr)
        self.write(".gpulint.yaml", "version: 1\nexclude: [ops/, again/]\n")
        self.gpulint("--strict", ".")

    def test_a_link_upwards_is_not_followed(self):
        self.write("../beside.c", LEAKY)
        (self.root / "up").symlink_to("..")
        self.gpulint("--strict", ".")
        self.assert_found("beside.c", "up")

    def test_a_header_that_nothing_includes_and_that_calls_a_wrapper(self):
        self.write("grab.c", CLEAN + "void *grab(void) { void *p; cudaMalloc(&p, 8); return p; }")
        self.write("api.h", "void *grab(void);\n")
        self.gpulint("--strict", ".")
        self.write("api.h", "void *grab(void);\ninline void warm(void) { grab(); }\n")
        self.assertIn("api.h: no source includes it", self.gpulint("--strict", ".", status=2).stderr)

    def test_a_header_in_utf16(self):
        self.write("version.h", "#define MAJOR 3\r\n".encode("utf-16-be"))
        self.assertNotIn("version.h", self.gpulint("--strict", ".").stderr)
        self.gpulint("version.h", status=2)
        self.write("version.h", LEAKY.encode("utf-16"))
        self.assertIn("version.h: it is UTF-16", self.gpulint(".").stderr)
        self.write("main.c", '#include "version.h"\n')
        self.assertIn("version.h was not analysed", self.gpulint(".", status=2).stderr)


class Settings(ProjectTest):
    def add_project(self, folder, name=".gpulint.yaml"):
        self.write(f"{folder}/{name}", SETTINGS)
        self.write(f"{folder}/slab.yaml", MODEL)
        self.write(f"{folder}/src/a.c", LEAKS_A_SLAB)

    def test_they_are_found_from_the_files(self):
        self.add_project("trainer")
        self.write(".gpulint.yaml", "version: 1\n")
        for named in ("trainer", "trainer/src", "trainer/src/a.c"):
            self.gpulint("--strict", named, status=1)
            self.gpulint("--strict", "--isolated", named)
        self.gpulint("--strict", "project/trainer", folder="..", status=1)

    def test_their_baseline_holds_from_any_folder(self):
        self.add_project("trainer")
        self.gpulint("--write-baseline", "trainer/known.yaml", "trainer")
        self.assertIn('"src/a.c"', (self.root / "trainer/known.yaml").read_text())

    def test_the_short_suffix(self):
        self.add_project(".", ".gpulint.yml")
        self.gpulint("--strict", "a.c", folder="src", status=1)
        self.write(".gpulint.yaml", "version: 1\n")
        self.assertIn(".gpulint.yml: .gpulint.yaml is read", self.gpulint("--strict", ".", status=2).stderr)

    def test_the_working_folder_s_apply_to_files_with_none(self):
        self.add_project(".")
        self.write("../elsewhere/a.c", LEAKS_A_SLAB)
        self.gpulint("--strict", "../elsewhere", status=1)
