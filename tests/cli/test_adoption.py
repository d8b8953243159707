"""Settings, suppression comments, baselines and the CI formats."""

import json

from support import CLEAN, LEAKY, ProjectTest

OTHER_LEAK = "void other(void) { void *q; cudaMalloc(&q, 8); }\n"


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


class Baselines(ProjectTest):
    def test_only_new_findings_are_reported(self):
        self.write("src/a.c", LEAKY)
        self.write(".gpulint.yaml", "version: 1\nbaseline: known.yaml\n")
        self.assertIn("Recorded 1 finding", self.gpulint("--write-baseline", "known.yaml", ".").stderr)
        self.assertIn("no new findings; 1 in the baseline", self.gpulint("a.c", folder="src").stderr)
        self.gpulint("--no-baseline", ".", status=1)

        self.write("src/a.c", "\n\n" + LEAKY.replace("; ", ";\n\t").replace(", ", ",\n") + OTHER_LEAK)
        [line] = self.gpulint("--format", "concise", ".", status=1).stdout.splitlines()
        self.assertIn("`q`", line)

    def test_an_entry_is_stale_only_if_its_file_was_analysed_or_is_gone(self):
        self.write("a.c", LEAKY)
        self.write("b.c", CLEAN)
        self.gpulint("--write-baseline", "known.yaml", ".")
        self.assertNotIn("stale", self.gpulint("--baseline", "known.yaml", "b.c").stderr)
        self.write("a.c", CLEAN)
        self.assert_holds(self.gpulint("--baseline", "known.yaml", ".").stderr, "is stale", "known.yaml:4: never-freed")
        (self.root / "a.c").unlink()
        self.assertIn("is stale", self.gpulint("--baseline", "known.yaml", "b.c").stderr)

    def test_a_failed_run_keeps_the_old_baseline(self):
        self.write("known.yaml", "old")
        self.assertIn("not written", self.gpulint("--write-baseline", "known.yaml", "absent.c", status=2).stderr)
        self.assertEqual((self.root / "known.yaml").read_text(), "old")


class Formats(ProjectTest):
    def test_paths_start_at_the_root(self):
        self.write("src/é a.c", LEAKY)

        def output(name):
            return self.gpulint("--format", name, ".", folder="src", status=1).stdout

        self.assertEqual(json.loads(output("json"))["findings"][0]["file"], "src/é a.c")
        self.assertEqual(json.loads(output("gitlab"))[0]["location"]["path"], "src/é a.c")
        self.assertRegex(output("github"), r"^::warning title=gpulint \(never-freed\),file=src/é a\.c,line=2,")
