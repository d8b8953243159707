"""Options, exit statuses, and what goes to which stream."""

import json
import subprocess

from support import CLEAN, GPULINT, LEAKY, ProjectTest


class Options(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("clean.c", CLEAN)
        self.write("leaky.c", LEAKY)

    def test_findings_set_the_status(self):
        clean = self.gpulint("clean.c", "--no-cache")
        self.assertEqual(clean.stdout, "")
        self.assert_holds(clean.stderr, "1 file", "no findings")
        leaky = self.gpulint("--format", "concise", "leaky.c", status=1)
        self.assertRegex(leaky.stdout, r"^leaky\.c:2:\d+: warning: .*`p`.* \[never-freed\]\n$")
        self.assertEqual(self.gpulint("--format=concise", "--exit-zero", "leaky.c").stdout, leaky.stdout)

    def test_exit_zero_does_not_excuse_a_failed_file(self):
        self.gpulint("--exit-zero", "leaky.c", "absent.c", status=2)

    def test_select_and_ignore(self):
        self.assertEqual(self.gpulint("--ignore", "leak", "leaky.c").stdout, "")
        self.assertEqual(self.gpulint("--select", "move,release", "leaky.c").stdout, "")
        self.gpulint("--select", "never-freed", "leaky.c", status=1)

    def test_host_model(self):
        self.write("host.c", "#include <stdlib.h>\nvoid f(void) { char *p = malloc(8); if (p) p[0] = 0; }\n")
        self.gpulint("host.c")
        self.gpulint("--model", "host", "host.c", status=1)

    def test_notes_are_shown_on_request(self):
        self.write(
            "kept.c",
            "#include <cuda_runtime_api.h>\nstatic void *kept;\nint main(void) { cudaMalloc(&kept, 8); return 0; }\n",
        )
        self.assertEqual(self.gpulint("kept.c").stdout, "")
        self.assertIn("`kept`", self.gpulint("--notes", "kept.c").stdout)

    def test_strict_fails_on_any_gap(self):
        self.write("gap.c", '#include "absent.h"\n' + CLEAN)
        self.assertIn("`absent.h`", self.gpulint("gap.c").stderr)
        self.gpulint("--strict", "gap.c", status=2)

    def test_output_file(self):
        done = self.gpulint("--format", "sarif", "-o", "out.sarif", "leaky.c", status=1)
        self.assertEqual(done.stdout, "")
        results = json.loads((self.root / "out.sarif").read_text())["runs"][0]["results"]
        self.assertEqual([result["ruleId"] for result in results], ["never-freed"])
        self.gpulint("--dump-ir", "-o", "out.ir", "leaky.c")
        self.assertIn("cudaMalloc(", (self.root / "out.ir").read_text())

    def test_output_never_replaces_a_source(self):
        for source in ("leaky.c", "clean.c"):
            self.assertIn("overwrite", self.gpulint("-o", source, "leaky.c", status=2).stderr)
        self.assertEqual((self.root / "leaky.c").read_text(), LEAKY)
        self.assertEqual((self.root / "clean.c").read_text(), CLEAN)

    def test_a_full_disk_is_an_error(self):
        for arguments in (["leaky.c"], ["--help"]):
            with self.subTest(arguments), open("/dev/full", "w") as full:
                done = subprocess.run([GPULINT, *arguments], cwd=self.root, stdout=full, stderr=subprocess.PIPE)
                self.assertEqual(done.returncode, 2)
                self.assertIn(b"No space left", done.stderr)

    def test_help_version_explain_and_summaries(self):
        self.assertIn("--cuda-path", self.gpulint("--help").stdout)
        self.assertRegex(self.gpulint("--version", "--cuda-path", "none").stdout, r"(?s)^gpulint \d.*bundled")
        self.assertIn("leak-in-loop", self.gpulint("explain").stdout)
        self.assertIn("cudaFree", self.gpulint("explain", "never-freed").stdout)
        self.assertIn("leaky", self.gpulint("--dump-summaries", "leaky.c").stdout)

    def test_a_named_function_has_its_contract_in_words(self):
        self.write("counted.c", """#include <cuda_runtime_api.h>
#include <stdlib.h>
typedef struct { void *data; int users; } Tensor;
void drop(Tensor *t) { if (--t->users == 0) { cudaFree(t->data); free(t); } }
Tensor *share(Tensor *t) { t->users++; return t; }
""")
        self.assertIn("`t` is consumed", self.gpulint("--dump-summaries", "drop", "counted.c").stdout)
        shared = self.gpulint("--dump-summaries", "share", "counted.c").stdout
        self.assertIn("`result` is owned: a new reference to `t`", shared)
        self.assertNotIn("consumed", shared)

    def test_bad_usage_names_the_cause(self):
        for arguments, cause in [
            ([], "name the files"),
            (["--frobnicate", "clean.c"], "--frobnicate"),
            (["-DGPU", "clean.c"], "after `--`"),
            (["-I", "include", "clean.c"], "after `--`"),
            (["-"], "standard input"),
            (["clean.c", "--format"], "--format"),
            (["--format", "xml", "clean.c"], "xml"),
            (["-j0", "clean.c"], "-j takes"),
            (["-j", "many", "clean.c"], "many"),
            (["--select", "never-fred", "clean.c"], "never-fred"),
            (["--model", "absent.yaml", "clean.c"], "absent.yaml"),
            (["--cuda-path", "nowhere", "clean.c"], "nowhere"),
            (["-p", "nowhere", "clean.c"], "nowhere"),
            (["-o", "nowhere/out.txt", "leaky.c"], "nowhere/out.txt"),
            (["clean.c", "--", "-I"], "needs a value"),
            (["clean.c", "--", "-x", "fortran"], "fortran"),
            (["clean.c", "--", "@absent.rsp"], "absent.rsp"),
            (["explain", "never-fred"], "never-fred"),
        ]:
            with self.subTest(arguments):
                done = self.gpulint(*arguments, status=2)
                self.assert_holds(done.stderr, "gpulint: error: ", cause)
                self.assertEqual(done.stdout, "")
