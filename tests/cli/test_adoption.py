"""Settings, suppression comments and the choice of files."""

import json

from support import CLEAN, LEAKY, ProjectTest


class Settings(ProjectTest):
    def test_flags_and_their_paths_hold_from_any_folder(self):
        self.write(".gpulint.yaml", "version: 1\nflags: -DWANTED -Ideep/one\nstrict: true\ncuda-path: none\n")
        self.write("deep/one/size.h", "#define SIZE 3\n")
        self.write("src/near/size.h", "#define SIZE 5\n")
        self.write("src/a.c", "#include <size.h>\n#ifdef WANTED\n" + LEAKY.replace("8", "SIZE") + "#endif\n")
        self.assertIn("3 bytes", self.gpulint("a.c", folder="src", status=1).stdout)
        self.gpulint("a.c", "--", "-UWANTED", folder="src")

    def test_excludes_levels_and_ignores(self):
        for name in ("a.c", "tests/b.c", "vendor/c.c"):
            self.write(name, LEAKY)
        self.write("ci/lint.yaml", "version: 1\nignore: [leak]\n")
        self.write(
            ".gpulint.yaml",
            "version: 1\nexclude: [vendor/]\nlevels: {never-freed: error}\nper-path-ignores: {tests/: leak}\n",
        )
        [line] = self.gpulint("--format", "concise", ".", status=1).stdout.splitlines()
        self.assertRegex(line, r"^a\.c:2:\d+: error: ")
        self.assert_holds(self.gpulint("vendor/c.c").stderr, "were not analysed", "vendor/c.c")
        self.gpulint("--isolated", "vendor/c.c", status=1)
        self.gpulint("--config", "ci/lint.yaml", "a.c")
        self.gpulint("--config", "ci/lint.yaml", "--select", "leak", "a.c", status=1)

    def test_bad_files_are_named_with_their_line(self):
        self.write("a.c", CLEAN)
        self.assertIn("absent.yaml", self.gpulint("--config", "absent.yaml", "a.c", status=2).stderr)
        self.assertIn("--write-baseline absent", self.gpulint("--baseline", "absent", "a.c", status=2).stderr)
        self.write("known.yaml", "version: 1\nfindings:\n  - {file: a.c}\n")
        self.assertIn("known.yaml:3: ", self.gpulint("--baseline", "known.yaml", "a.c", status=2).stderr)
        self.write(".gpulint.yaml", "version: 1\nlevels: {leak: fatal}\n")
        self.assertIn("The choices are note, warning, error", self.gpulint("a.c", status=2).stderr)
        self.write(".gpulint.yaml", "version: 1\n\nflag: -DX\n")
        self.assertIn(".gpulint.yaml:3: unknown key `flag`; did you mean `flags`?",
                      self.gpulint("a.c", status=2).stderr)

    def test_no_input_is_overwritten(self):
        inputs = {
            "a.c": CLEAN,
            ".gpulint.yaml": "version: 1\nbaseline: known.yaml\nmodels: [own.yaml]\nflags: '@options'\n",
            "options": "-DGPU",
            "config.h.in": "#define A 1\n",
            "known.yaml": "version: 1\n",
            "own.yaml": "version: 1\n",
            "compile_commands.json": "[]",
        }
        for name, text in inputs.items():
            self.write(name, text)
        for name, text in inputs.items():
            for option in ("-o",) if name == "known.yaml" else ("-o", "--write-baseline"):
                self.assertIn("would overwrite", self.gpulint(option, "./" + name, "a.c", status=2).stderr)
            self.assertEqual((self.root / name).read_text(), text)


class Comments(ProjectTest):
    def test_used_unused_and_unknown(self):
        self.write("a.c", LEAKY.rstrip() + " // gpulint-ignore(never-freed): on purpose\n")
        self.write("b.c", CLEAN + "// gpulint-ignore(leak)\nint x; /* gpulint-ignore(never-fred) */\n")
        self.assert_holds(self.gpulint(".").stderr, "1 suppressed", "b.c:3:4: unused", "did you mean `never-freed`?")
        self.assertNotIn("unused", self.gpulint("--select", "release", "a.c").stderr)


class Files(ProjectTest):
    def files(self, *arguments, folder=""):
        output = self.gpulint("--format", "json", "--no-fixes", *arguments, folder=folder, status=1).stdout
        return [finding["file"] for finding in json.loads(output)["findings"]]

    def test_exclude_takes_patterns_and_paths(self):
        for name in ("a.c", "a_gen.c", "lib/vendor/b.c"):
            self.write(name, LEAKY)
        self.assertEqual(self.files("--exclude", "vendor", "--exclude", "*_gen.c", "."), ["a.c"])
        self.assertEqual(self.files("--exclude", "./lib/vendor/", "a.c", "lib/vendor/b.c"), ["a.c"])
        self.assertEqual(self.files("--exclude", "../a_gen.c", "--exclude", "b.c", "..", folder="lib"), ["a.c"])
        self.assertEqual(self.files("--exclude", str(self.root / "lib"), "."), ["a.c", "a_gen.c"])

    def test_a_database_alone_names_the_files(self):
        for name in ("src/a.c", "src/b.inc", "src/unbuilt.c"):
            self.write(name, f"#ifdef WANTED\n{LEAKY}#endif\n")
        self.write("src/c.f90", "end\n")
        commands = {"a.c": "cc -DWANTED", "b.inc": "cc -DWANTED -x c", "c.f90": "gfortran"}
        for place in (self.root, "/elsewhere"):
            entries = [{"directory": f"{place}/build", "file": f"../src/{name}", "command": f"{start} -c ../src/{name}"}
                       for name, start in commands.items()]
            self.write("build/compile_commands.json", json.dumps(entries))
            self.assertEqual(self.files("-p", "build"), ["src/a.c", "src/b.inc"])
        self.write("build/compile_commands.json", "[]")
        self.assertIn("lists no C, C++ or CUDA file", self.gpulint("-p", "build", status=2).stderr)
