"""One run over several subprojects, each with its own settings."""

import json
import re

from support import LEAKY, ProjectTest

START = "#include <cuda_runtime_api.h>\n#include <stdlib.h>\n"
MODEL = "version: 1\nfamilies:\n  slab: {release: %s(%%), acquired-by: take, result: pointer, memory: true}\n"
USES_A_SLAB = "void *take(int);\nvoid give(void *);\nvoid f(void) { void *slab = take(8); %s }\n"
LIBRARY = START + "void *grab(void) { void *p; if (cudaMalloc(&p, 8)) abort(); return p; }\n"
PROGRAM = '#include "grab.h"\nvoid finish(void *p);\nint main(void) { void *p = grab(); finish(p); }\n'


class Monorepo(ProjectTest):
    def settings(self, folder, text=""):
        self.write(f"{folder}/.gpulint.yaml", "version: 1\n" + text)

    def found(self, *arguments, status=1):
        output = self.gpulint("--format", "concise", *(arguments or ["."]), status=status).stdout
        return re.findall(r"^(\S+?):\d+:\d+: (\w+): .*\[(.*)\]$", output, re.MULTILINE)

    def test_each_file_takes_the_nearest_settings(self):
        self.settings(".", "flags: -DSIZE=1\n")
        self.settings("one", "flags: -DSIZE=2\nlevels: {leak: error}\n")
        self.settings("one/tests", "ignore: [leak]\nflags: -DSIZE=3\n")
        for folder in ("tools", "one/src", "one/tests"):
            self.write(f"{folder}/a.c", LEAKY.replace("8", "SIZE"))
        report = json.loads(self.gpulint("--strict", "--format", "json", ".", status=1).stdout)
        self.assertEqual([(finding["file"], finding["level"], finding["bytes"]) for finding in report["findings"]],
                         [("one/src/a.c", "error", 2), ("tools/a.c", "warning", 1)])
        self.assertEqual((report["files"], report["buffersFollowed"]), (3, 3))
        self.assertEqual(len(self.found("--config", ".gpulint.yaml", ".")), 3)

    def test_models_and_databases_stay_apart(self):
        for folder, release in (("one", "give"), ("two", "drop")):
            self.settings(folder, "models: [slab.yaml]\n")
            self.write(f"{folder}/slab.yaml", MODEL % release)
            self.write(f"{folder}/a.c", USES_A_SLAB.replace("give", release) % f"if (RELEASES) {release}(slab);")
            command = f"cc -DRELEASES={int(folder == 'one')} -c a.c"
            self.write(f"{folder}/compile_commands.json",
                       json.dumps([{"directory": ".", "file": "a.c", "command": command}]))
        self.assertEqual(self.found("--strict", "."), [("two/a.c", "warning", "never-freed")])

    def add_programs(self, has_settings):
        self.write("lib/grab.h", "void *grab(void);\n")
        self.write("lib/grab.c", LIBRARY)
        for folder, body in (("one", "cudaFree(p);"), ("two", "")):
            self.write(f"{folder}/src/main.c", PROGRAM)
            self.write(f"{folder}/util/finish.c", START + f"void finish(void *p) {{ {body} }}\n")
            if has_settings:
                self.settings(folder)

    def test_programs_share_a_library_and_not_each_other_s_names(self):
        for has_settings in (False, True):
            self.add_programs(has_settings)
            self.assertEqual(self.found("--strict", "."), [("two/src/main.c", "warning", "never-freed")])
        self.assertEqual(self.found("--context", ".", "lib/grab.h"), [("two/src/main.c", "warning", "never-freed")])
        self.assertEqual(self.found("--context", ".", "one/src/main.c", status=0), [])

    def test_another_program_does_not_stand_in_for_a_missing_function(self):
        self.add_programs(True)
        (self.root / "one/util/finish.c").unlink()
        self.assertEqual(self.found(), [("two/src/main.c", "warning", "never-freed")])

    def test_a_library_is_judged_with_its_users(self):
        self.settings("lib")
        self.settings("app")
        self.write("lib/layer.h", START + "typedef struct { void *a, *b; } Layer;\nLayer *layer_new(void);\n")
        self.write("lib/make.c", '#include "layer.h"\nLayer *layer_new(void) { Layer *l = calloc(1, sizeof *l);\n'
                   "if (cudaMalloc(&l->a, 8) || cudaMalloc(&l->b, 8)) abort(); return l; }\n")
        self.write("app/free.c", '#include "layer.h"\nvoid layer_free(Layer *l) { cudaFree(l->a); free(l); }\n'
                   "int main(void) { layer_free(layer_new()); }\n")
        self.assertEqual(self.found("--strict", "."), [("lib/make.c", "warning", "field-not-freed")])

    def test_a_library_s_models_go_with_its_code(self):
        self.settings("lib", "models: [slab.yaml]\n")
        self.settings("app")
        self.write("lib/slab.yaml", MODEL % "give")
        self.write("lib/grab.c", "void *take(int);\nvoid *grab(void) { return take(8); }\n")
        self.write("app/main.c", "void *grab(void);\nint main(void) { void *p = grab(); }\n")
        self.assertEqual(self.found(), [("app/main.c", "warning", "never-freed")])

    def test_an_excluded_folder_s_settings_are_not_read(self):
        self.settings(".", "exclude: [vendor/]\n")
        self.write("vendor/.gpulint.yaml", "not: settings\n")
        self.write("vendor/a.c", LEAKY)
        self.write("a.c", "int n;\n")
        self.gpulint("--strict", ".")
        self.settings(".")
        self.assertIn("vendor/.gpulint.yaml:1:", self.gpulint(".", status=2).stderr)

    def test_strictness_is_each_subproject_s_own(self):
        self.settings("one", "strict: true\n")
        self.settings("two")
        self.write("one/a.c", "int n;\n")
        self.write("two/a.c", '#include "absent.h"\n')
        self.gpulint(".")
        self.write("one/a.c", '#include "absent.h"\n')
        self.gpulint(".", status=2)

    def test_each_is_fixed(self):
        for folder in ("one", "two"):
            self.settings(folder)
            self.write(f"{folder}/a.c", START + "void f(void) {\n    void *p;\n    cudaMalloc(&p, 8);\n}\n")
        self.assert_holds(self.gpulint("--diff", ".", status=1).stdout, "+++ b/one/a.c", "+++ b/two/a.c")
        self.assertIn("Fixed 2 findings in 2 files", self.gpulint("--fix", ".").stderr)

    def test_a_baseline_above_still_applies(self):
        self.settings(".", "baseline: known.yaml\n")
        self.write("one/a.c", LEAKY)
        self.gpulint("--update-baseline", ".")
        self.settings("one")
        for named in (".", "one"):
            self.gpulint("--fail-on-stale", named)

    def test_two_subprojects_may_share_a_baseline(self):
        for folder in ("one", "two"):
            self.settings(folder, "baseline: ../known.yaml\n")
            self.write(f"{folder}/{folder}.c", LEAKY)
            self.gpulint("--write-baseline", "../known.yaml", ".", folder=folder)
        self.gpulint("--prune-baseline", "one")
        self.assertIn("2 in the baseline", self.gpulint("--fail-on-stale", ".").stderr)

    def test_a_named_baseline_takes_only_its_own_findings(self):
        for folder in ("one", "two"):
            self.settings(folder, "baseline: known.yaml\n")
            self.write(f"{folder}/a.c", LEAKY)
        self.assert_holds(self.gpulint("--write-baseline", "one/known.yaml", ".").stderr,
                          "Recorded 1 finding", "not recorded", "two/a.c:2")
        self.assertIn("Recorded 2 findings", self.gpulint("--write-baseline", "all.yaml", ".").stderr)
        self.gpulint("--baseline", "all.yaml", ".")
        self.gpulint("--baseline", "all.yaml", "two")
