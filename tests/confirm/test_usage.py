"""Mistakes on the command line, and the bad input that takes no toolkit to make."""

import unittest

from confirming import ConfirmTest, confirm, execute, GPULINT


class Usage(ConfirmTest):
    def test_help_and_the_rules_page(self):
        self.assertIn("--fail-call", self.expect(confirm("--help"), 0).stdout)
        self.assertIn("confirm", self.expect(execute(GPULINT, "explain", "runtime-leak"), 0).stdout)

    def test_each_mistake_is_named(self):
        (self.folder / "data.txt").write_text("{}")
        for arguments, phrase in [
            ([], "name a program with --run"),
            (["--run"], "--run needs a program"),
            (["--run", "./missing"], "./missing: there is no such program"),
            (["--run", "./data.txt"], "not an executable file"),
            (["--fail-call", "0", "--run", "true"], "--fail-call takes a whole number"),
            (["--attach", "magic", "--run", "true"], "auto, wrappers or cupti"),
            (["--format", "pdf", "--run", "true"], "html"),
            (["--simulate", "--trace", "."], "need --run"),
            (["--max-peak", "8 bananas", "--run", "true"], "a size such as"),
            (["--max-peak", "-1", "--run", "true"], "a size such as"),
            (["--device-memory", "8GiB", "--run", "true"], "needs --simulate"),
            (["--simulate", "--device-memory", "24", "--run", "true"], "with its unit"),
            (["--fit", "1..8", "--run", "true", "{}"], "--fit needs --simulate"),
            (["--simulate", "--fit", "8..1", "--run", "true", "{}"], "the lower first"),
            (["--simulate", "--fit", "1..8", "--run", "true"], "--fit needs {}"),
            (["--steps", "1..8", "--run", "true"], "goes with --format snapshot"),
            (["a.c", "--", "-DGPU", "--simulate", "--run", "true"], "--simulate is not a compiler flag"),
            (["--trace", "missing"], "missing"),
            (["--trace", "data.txt/below", "--run", "true"], "cannot make the folder"),
            (["--findings", "missing.sarif", "--run", "true"], "cannot read the findings in missing.sarif"),
            (["--findings", "data.txt", "--run", "true"], "not a SARIF 2.1.0 log"),
            (["--findings", "data.txt", "a.c", "--run", "true"], "not both"),
        ]:
            with self.subTest(arguments):
                self.expect(confirm(*arguments, folder=self.folder), 2, phrase)

    def test_missing_runtime_libraries(self):
        self.expect(confirm("--run", "true", GPULINT_RUNTIME_DIR=self.folder), 2, "cannot find libgpulint-tracker.so")

    def test_no_events_is_never_no_leak(self):
        outcome = self.expect(confirm("--run", "sh", "-c", "exit 5"), 2, "nothing was tracked", "exited with status 5")
        self.assertEqual((outcome.report["tracked"], outcome.report["exitStatus"]), (False, 5))
        self.expect(confirm("--trace", self.folder), 2, "no readable trace")

    def test_traces_are_kept_only_on_request_and_never_mixed(self):
        confirm("--run", "true", TMPDIR=self.folder)
        self.assertEqual(list(self.folder.iterdir()), [])
        confirm("--trace", self.folder, "--run", "true")
        self.expect(confirm("--trace", self.folder, "--run", "true"), 2, "already holds traces")


if __name__ == "__main__":
    unittest.main()
