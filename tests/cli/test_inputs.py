"""Files and folders, good and bad."""

import os
import re
import unittest

from support import CLEAN, LEAKY, ProjectTest


class BadFiles(ProjectTest):
    def assert_refused(self, name, cause):
        self.write("leaky.c", LEAKY)
        done = self.gpulint(name, "leaky.c", status=2)
        self.assertRegex(done.stderr, f"{re.escape(name)} was not analysed: .*{cause}")
        self.assertIn("never-freed", done.stdout)

    def test_missing(self):
        self.assert_refused("absent.c", "No such file")
        self.assertIn("0 of 1 file", self.gpulint("absent.c", status=2).stderr)

    @unittest.skipIf(os.geteuid() == 0, "root can read any file")
    def test_unreadable(self):
        self.write("secret.c", CLEAN)
        (self.root / "secret.c").chmod(0)
        self.assert_refused("secret.c", "Permission denied")

    def test_binary(self):
        self.write("object.c", b"\x7fELF\x02\x01\x01\x00\x00")
        self.assert_refused("object.c", "binary")

    def test_utf16(self):
        for encoding in ("utf-16", "utf-16-le", "utf-16-be", "utf-32"):
            self.write("wide.c", CLEAN.encode(encoding))
            self.assert_refused("wide.c", "UTF-16")

    def test_utf16_header(self):
        self.write("wide.h", CLEAN.encode("utf-16"))
        self.write("a.c", '#include "wide.h"\n' + LEAKY)
        self.assert_holds(self.gpulint("a.c", status=1).stderr, "wide.h", "UTF-16")

    def test_named_pipe(self):
        os.mkfifo(self.root / "pipe.c")
        self.assert_refused("pipe.c", "named pipe")

    def test_link_to_itself(self):
        (self.root / "loop.c").symlink_to("loop.c")
        self.assert_refused("loop.c", "symbolic links")

    def test_too_large(self):
        self.write("huge.c", "")
        os.truncate(self.root / "huge.c", 65 << 20)
        self.assert_refused("huge.c", "64 MiB")

    def test_unknown_suffix(self):
        self.write("train.txt", CLEAN)
        self.assert_refused("train.txt", "-x c")
        self.assertIn("tidy", self.ir("train.txt", "--", "-x", "c"))

    def test_folder_with_no_source(self):
        self.write("notes/read.me", "")
        self.assert_refused("notes", "no C, C\\+\\+ or CUDA file")

    def test_syntax_error_costs_only_its_function(self):
        self.write("broken.c", "void broken(void) { int n = ) 1; }\n" + LEAKY)
        done = self.gpulint("broken.c", status=1)
        self.assert_holds(done.stderr, "broken.c:1:", "not analysed")

    def test_text_that_is_no_code_is_not_called_clean(self):
        self.write("prose.c", "This isn't C at all.\nIt is <html>, or a letter.\n")
        self.assertIn("prose.c:1", self.gpulint("--strict", "prose.c", status=2).stderr)

    def test_errors_outside_functions_are_named(self):
        for text in ("#error no back end\n", "void f(void);\n/* open\n", "#if 1\n", "int n = ;\n"):
            with self.subTest(text):
                self.write("a.c", text)
                self.assertIn("a.c:", self.gpulint("--strict", "a.c", status=2).stderr)

    def test_include_cycle(self):
        self.write("cycle.h", '#include "cycle.h"\n')
        self.write("cycle.c", '#include "cycle.h"\n' + LEAKY)
        self.assertIn("cycle.h", self.gpulint("cycle.c", status=1).stderr)


class GoodFiles(ProjectTest):
    def functions(self, *arguments):
        return re.findall(r"\bin_(\w+)", self.ir(*arguments))

    def add(self, *names):
        for name in names:
            self.write(name, f"void in_{re.sub(r'[^a-z]', '_', name)}(void) {{}}\n")

    def test_each_file_counts_once(self):
        self.add("src/a.c")
        (self.root / "link.c").symlink_to("src/a.c")
        (self.root / "src/up").symlink_to("..")
        self.assertEqual(self.functions("src/a.c", "./src/../src/a.c", "link.c", "src", "."), ["src_a_c"])

    def test_folders_skip_what_is_ignored_or_built(self):
        self.write(".gitignore", "*_gen.c\n!keep_gen.c\n/top.c\nvendor/\n")
        self.write("src/.gitignore", "local.c\n")
        self.write("out/CMakeCache.txt", "")
        self.add("main.c", "top.c", "local.c", "src/top.c", "src/local.c", "src/a_gen.c", "src/keep_gen.c")
        self.add("vendor/v.c", "build/b.c", "out/o.c", ".hidden/h.c")
        self.assertEqual(self.functions("."), ["local_c", "main_c", "src_keep_gen_c", "src_top_c"])
        self.assertEqual(self.functions("src"), ["src_keep_gen_c", "src_top_c"])
        self.assertEqual(self.functions("top.c", "vendor", "build"), ["top_c", "vendor_v_c", "build_b_c"])

    def test_a_folder_s_headers_are_parsed_alone_only_if_nothing_includes_them(self):
        self.write("main.c", '#include "used.h"\n')
        self.write("used.h", CLEAN)
        self.write("fragment.h", "needs_a_type n;\n")
        self.write("lone.h", LEAKY)
        done = self.gpulint("--strict", ".", status=1)
        self.assertIn("lone.h", done.stdout)
        self.assertIn("2 files", done.stderr)
