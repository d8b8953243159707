"""Injection into a program with a static runtime, and NVML's readings, all against mocks."""

import unittest

from confirming import BUILT, MIB, ConfirmTest, claim, confirm, line_of

GRADIENTS = line_of("gradients", "trainer.c")


class Injection(ConfirmTest):
    def run_trainer(self, *options, **environment):
        mocks = {"GPULINT_CUPTI": BUILT / "libcupti_mock.so", "GPULINT_NVML": BUILT / "libmock_nvml.so"}
        findings = self.findings(claim("leak-in-loop", "gradients", "trainer.c"),
                                 claim("never-freed", "weights", "trainer.c"))
        return confirm(*findings, *options, "--run", BUILT / "trainer_mocked", **{**mocks, **environment})

    def test_nested_calls_count_once_and_a_missing_entry_loses_nothing(self):
        outcome = self.expect(self.run_trainer(), 1, "through CUPTI")
        self.assertEqual(outcome.seen(), {GRADIENTS: ("leak-in-loop", 6, 48 * MIB)})
        self.assertEqual(outcome.at(line_of("weights", "trainer.c"))["verdict"], "not-reproduced")
        self.assertEqual(outcome.report["processes"][0]["steps"], 6)
        self.assertNotIn("deviceDeltaBytes", outcome.at(GRADIENTS))  # NVML found no driver

    def test_nvml_gives_the_delta_also_when_the_traces_are_read_later(self):
        traces = self.folder / "traces"
        live = self.run_trainer("--trace", traces, MOCK_GPU_FILE=self.folder / "gpu")
        for leak in [live.at(GRADIENTS), confirm("--trace", traces).at(GRADIENTS)]:
            self.assertEqual(leak["deltaSource"], "nvml-process")
            self.assertEqual(leak["ledgerDeltaBytes"], 48 * MIB)
            # A reading may fall between a call's work and its record, and so be one buffer off.
            self.assertAlmostEqual(leak["deviceDeltaBytes"], 48 * MIB, delta=8 * MIB)
            self.assertEqual(leak["iterationsUntilFull"], (1024 - 300 - 48) // 8)

    def test_with_hidden_pids_the_whole_device_is_read_and_the_rest_explained(self):
        leak = self.run_trainer(MOCK_GPU_FILE=self.folder / "gpu", MOCK_NVML_HIDES_PIDS="1").at(GRADIENTS)
        self.assertEqual(leak["deltaSource"], "nvml-devices")
        self.assertIn("another process", leak["deltaExplanation"])

    def test_cupti_that_is_taken_missing_or_refuses(self):
        self.expect(self.run_trainer(MOCK_CUPTI_STATUS="39"), 2, "taken by a profiler", "exited with status 0")
        self.expect(self.run_trainer(MOCK_CUPTI_STATUS="15"), 2, "error 15")
        self.expect(self.run_trainer(GPULINT_CUPTI=self.folder / "none.so"), 2, "CUPTI could not be loaded")

    def test_a_context_ends_only_its_own_buffers(self):
        mock = {"GPULINT_CUPTI": BUILT / "libcupti_mock.so"}
        self.expect(confirm("--run", BUILT / "cupti_contexts", **mock), 0, "through CUPTI")
        leaky = self.expect(confirm("--run", BUILT / "cupti_contexts", "leak", **mock), 1)
        self.assertEqual(list(leaky.seen().values()), [("runtime-leak", 1, 512)])

    def raise_calls(self, scenario, number, program="cupti_calls"):
        return confirm("--run", BUILT / program, scenario, str(number), GPULINT_CUPTI=BUILT / "libcupti_mock.so")

    def test_a_capture_takes_in_only_the_streams_that_joined_it(self):
        self.assertEqual(list(self.raise_calls("capture", 0).seen().values()), [("runtime-leak", 2, 1200)])

    def test_a_retained_handle_is_released_twice(self):
        for releases, rules in [(1, ["runtime-leak"]), (2, []), (3, ["double-free"])]:
            self.assertEqual([seen[0] for seen in self.raise_calls("retain", releases).seen().values()], rules)

    def test_what_a_globals_destructor_may_have_released_is_no_proven_leak(self):
        self.expect(self.raise_calls("hold", 1), 1)
        self.expect(self.raise_calls("hold", 1, "cupti_calls_with_destructors"), 0, "1 note")
        self.expect(self.raise_calls("hold", 30, "cupti_calls_with_destructors"), 1)

    def test_launches_tell_a_tape_from_a_models_layers(self):
        self.assertEqual(list(self.raise_calls("tape", 0).seen().values()), [("runtime-growth", 30, 30 * 512)])
        self.expect(self.raise_calls("tape", 300), 0)

    def test_a_static_runtime_is_entered_beside_the_shared_one(self):
        outcome = confirm("--run", BUILT / "trainer_mocked_beside_shared", GPULINT_CUPTI=BUILT / "libcupti_mock.so")
        self.assertEqual(outcome.seen(), {GRADIENTS: ("runtime-leak", 6, 48 * MIB)})

    def test_the_first_buffer_is_measured_from_the_reading_before_it(self):
        outcome = self.run_trainer(MOCK_GPU_FILE=self.folder / "gpu", TRAINER_KEEPS_WEIGHTS="1")
        self.assertEqual(outcome.at(line_of("weights", "trainer.c"))["ledgerDeltaBytes"], 4096)

    def test_what_cupti_cannot_do_is_said(self):
        self.expect(self.run_trainer("--fail-call", "2"), 1, "--fail-call cannot work through CUPTI")
        self.expect(self.run_trainer("--attach", "wrappers"), 2, "nothing was tracked")


if __name__ == "__main__":
    unittest.main()
