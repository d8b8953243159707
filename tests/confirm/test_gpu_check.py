"""scripts/gpu-check, rehearsed on the simulator."""

import os
import tarfile
import unittest

from confirming import GPULINT, REPOSITORY, TOOLKIT, ConfirmTest, confirm, execute

SCRIPT = REPOSITORY / "scripts" / "gpu-check"


class Rehearsal(ConfirmTest):
    def path_to_a_wrapper(self):
        """A PATH whose nvcc is a script outside the toolkit, as some installations have."""
        wrapper = self.folder / "bin" / "nvcc"
        wrapper.parent.mkdir()
        wrapper.write_text(f'#!/bin/sh\nexec "{TOOLKIT}/bin/nvcc" "$@"\n')
        wrapper.chmod(0o755)
        return f"{wrapper.parent}:{os.environ['PATH']}"

    def test_it_goes_through_every_section_and_its_archive_can_be_judged_elsewhere(self):
        outcome = execute(SCRIPT, "--simulate", self.folder / "check", GPULINT=GPULINT, PATH=self.path_to_a_wrapper(),
                          GPULINT_CHECK_SECONDS="3600", seconds=3600)
        report = outcome.stdout
        self.assertEqual(outcome.status, 0, report + outcome.stderr)
        self.assertRegex(report, r"(?ms)\ASIMULATED.*" + "".join(rf"^{number}\. .*" for number in range(1, 13)))
        self.assertIn("ok: the launcher confirms a leak", report)
        with tarfile.open(self.folder / "check.tar.gz") as archive:
            archive.extractall(self.folder / "elsewhere")
        copy = self.folder / "elsewhere" / "check"
        self.assertIn(" 0 failed", (copy / "report.txt").read_text())
        self.expect(confirm("--trace", copy / "traces" / "model_per_fold"), 1)
        self.expect(execute(SCRIPT, "--simulate", self.folder / "check"), 2, "exists")

    def test_out_of_time_it_fails_and_still_leaves_its_archive(self):
        self.expect(execute(SCRIPT, "--simulate", self.folder / "check", CUDA_HOME=TOOLKIT, GPULINT_CHECK_SECONDS="0"),
                    2, "out of time")
        self.assertTrue((self.folder / "check.tar.gz").exists())


if __name__ == "__main__":
    unittest.main()
