"""The whole pipeline on a real runtime: OpenCL on PoCL, whose device memory is the host's."""

import unittest
from pathlib import Path

from confirming import BUILT, MIB, REPOSITORY, ConfirmTest, confirm, line_of, skip_all

SAMPLES = REPOSITORY / "samples" / "opencl"
POCL = Path("/etc/OpenCL/vendors/pocl.icd")
# The first run fills the cache, and compiles kernels in its first step.
SETTINGS = {"OCL_ICD_VENDORS": POCL.name, "POCL_CACHE_DIR": BUILT / "pocl-cache"}


class OpenCL(ConfirmTest):
    def confirm_sample(self, name):
        return confirm(SAMPLES / f"{name}.c", "--run", BUILT / name, **SETTINGS)

    def test_the_leaking_sample_is_confirmed_by_the_hosts_memory(self):
        outcome = self.expect(self.confirm_sample("gradient_per_step"), 1, "weight 3.000")
        ((line, leak),) = outcome.seen().items()
        self.assertEqual(leak, ("leak-in-loop", 50, 200 * MIB))
        figures = outcome.at(line)
        self.assertEqual((figures["deltaSource"], figures["simulated"]), ("host-resident", False))
        self.assertGreaterEqual(figures["ledgerDeltaBytes"], 170 * MIB)
        self.assertAlmostEqual(figures["deviceDeltaBytes"] / figures["ledgerDeltaBytes"], 1, delta=0.1)

    def test_a_function_in_a_header_is_placed_in_the_header(self):
        text = confirm("--format", "text", "--run", BUILT / "gradient_per_step", **SETTINGS).stdout
        self.assertRegex(text, r"device_floats \(regression.h:\d+\) < main \(gradient_per_step.c:9\)")

    def test_the_fixed_sample_is_clean(self):
        outcome = self.expect(self.confirm_sample("gradient_per_step_fixed"), 0, "weight 3.000")
        self.assertEqual((outcome.report["findings"], outcome.report["events"]), ([], 2 * 51 + 1))

    def test_references_are_counted_and_untouched_memory_is_explained(self):
        outcome = confirm("--run", BUILT / "opencl_counts", **SETTINGS)
        lines = {name: line_of(name, "opencl_counts.c") for name in ["retained", "parent", "view"]}
        self.assertEqual({line: leak[2] for line, leak in outcome.seen().items()},
                         {lines["retained"]: 64 * MIB, lines["parent"]: 4096, lines["view"]: 0})
        self.assertIn("never touched", outcome.at(lines["retained"])["deltaExplanation"])

    def test_fail_call(self):
        outcome = confirm("--fail-call", "2", "--run", BUILT / "gradient_per_step_fixed", **SETTINGS)
        self.expect(outcome, 0, "OpenCL error -4", "made this fail: clCreateBuffer")


if __name__ == "__main__":
    if not POCL.exists():
        skip_all("PoCL is not installed (pocl-opencl-icd)")
    unittest.main()
