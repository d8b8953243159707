"""Verdicts, figures and their explanations, on the simulator. Every figure follows from programs/scenarios.c."""

import unittest

from confirming import HERE, MIB, ConfirmTest, claim, compile_cuda, confirm, line_of, place, record, simulate

ACTIVATIONS = line_of("activations")


class Verdicts(ConfirmTest):
    def test_each_finding_gets_the_verdict_that_the_run_supports(self):
        findings = self.findings(claim("leak-in-loop", "activations"), claim("never-freed", "scratch"),
                                 claim("never-freed", "held"), claim("double-free", "free_scratch"),
                                 claim("use-after-free", "copy"), claim("double-free", "second_free"))
        outcome = self.expect(simulate("loop", *findings), 1, "1 confirmed, 3 not reproduced, 2 not exercised")
        self.assertEqual(outcome.seen(), {ACTIVATIONS: ("leak-in-loop", 10, 40 * MIB)})
        for name, verdict in [("scratch", "not-reproduced"), ("free_scratch", "not-reproduced"),
                              ("copy", "not-reproduced"), ("held", "not-exercised"), ("second_free", "not-exercised")]:
            self.assertEqual(outcome.at(line_of(name))["verdict"], verdict, name)

    def test_growth_and_the_iterations_left(self):
        leak = simulate("loop", GPULINT_SIMULATED_MIB="100").at(ACTIVATIONS)
        self.assertEqual((leak["bytesPerIteration"], leak["iterationsUntilFull"]), (4 * MIB, 15))
        self.assertEqual((leak["deviceDeltaBytes"], leak["ledgerDeltaBytes"]), (40 * MIB, 40 * MIB))
        self.assertEqual((leak["simulated"], leak["deltaSource"]), (True, "simulator"))
        self.assertNotIn("deltaExplanation", leak)

    def test_an_iteration_holds_all_that_a_constructors_own_loop_makes(self):
        outcome = simulate("folds", *self.findings(claim("leak-in-loop", "model")), GPULINT_SIMULATED_MIB="100")
        leak = outcome.at(line_of("model"))
        self.assertEqual((leak["bytesPerIteration"], leak["iterationsUntilFull"]), (16 * MIB, 1))

    def test_a_finding_away_from_the_acquisition_is_matched_through_its_trace(self):
        source = HERE / "programs" / "scenarios.c"

        def through(outer):
            steps = [{"location": place(line_of(name), source), "nestingLevel": depth, "kinds": ["acquire"]}
                     for depth, name in enumerate([outer, "wrapper"])]
            return self.findings(claim("overwritten", "copy", codeFlows=[{"threadFlows": [{"locations": steps}]}]))

        self.assertEqual(simulate("loop", *through("activations")).seen(),
                         {line_of("copy"): ("overwritten", 10, 40 * MIB)})
        # Sharing the wrapper is not enough.
        self.assertEqual(simulate("loop", *through("scratch")).seen(), {ACTIVATIONS: ("runtime-leak", 10, 40 * MIB)})

    def test_a_refill_claims_an_earlier_loss_only_if_there_is_no_other(self):
        findings = self.findings(claim("overwritten", "refill"))
        self.assertEqual(simulate("resize", *findings).seen(), {line_of("refill"): ("overwritten", 1, 100)})
        unclear = simulate("resize_after_another_loss", *findings)
        self.assertEqual(unclear.at(line_of("refill"))["verdict"], "not-exercised")
        self.assertEqual(unclear.seen()[line_of("first_fill")], ("runtime-leak", 1, 100))

    def test_an_untaken_path_refutes_nothing_and_fail_call_reaches_it(self):
        findings = self.findings(claim("leak-on-path", "inputs"))
        untaken = self.expect(simulate("early_return", *findings), 0).at(line_of("inputs"))
        self.assertEqual(untaken["verdict"], "not-exercised")
        self.assertRegex(untaken["reason"], "path was not taken.*--fail-call 2")
        taken = self.expect(simulate("early_return", *findings, "--fail-call", "2"), 1, "last error 2", "made this")
        self.assertEqual(taken.seen(), {line_of("inputs"): ("leak-on-path", 1, 1000)})
        self.expect(simulate("early_return", *findings, "--fail-call", "1"), 0)
        self.expect(simulate("early_return", *findings, "--fail-call", "3"), 0, "made only 2 allocations")

    def test_a_confirmed_note_and_an_ignored_rule_leave_the_status_alone(self):
        noted = self.expect(simulate("loop", *self.findings(claim("never-freed", "activations", level="note"))), 0)
        self.assertEqual(noted.at(ACTIVATIONS)["verdict"], "confirmed")
        self.expect(simulate("loop", "--ignore", "runtime-leak"), 0)
        self.expect(simulate("loop", "--exit-zero"), 0)

    def test_a_suppressed_leak_stays_quiet(self):
        source = self.folder / "leak.c"
        for files, comment, status in [([source], "", 1), ([source], "// gpulint-ignore(never-freed): kept", 0),
                                       ([source], "// gpulint-ignore(double-free): no", 1),
                                       ([], "// gpulint-ignore(runtime-leak): kept", 0)]:
            source.write_text(f"#include <cuda_runtime_api.h>\nint main(void) {{\nvoid *p;\n"
                              f"cudaMalloc(&p, 8); {comment}\nreturn 0;\n}}\n")
            compile_cuda(self.folder, source)
            self.expect(confirm(*files, "--simulate", "--run", "./a.out", folder=self.folder), status)

    def test_misuse_is_seen_and_is_not_a_leak_as_well(self):
        self.assertEqual(self.expect(simulate("misuse"), 1).seen(), {
            line_of("stale_copy"): ("use-after-free", 1, 100),
            line_of("second_free"): ("double-free", 1, 100),
            line_of("wrong_call"): ("mismatched-free", 1, 200),
            line_of("interior"): ("mismatched-free", 1, 4000),
            line_of("host_pointer"): ("mismatched-free", 1, 0),
            line_of("second_destroy"): ("double-free", 1, 0),
        })

    def test_handles_and_the_driver(self):
        handles = self.expect(simulate("handles"), 1, "did not run cublasSscal")
        self.assertEqual(set(handles.seen()), {line_of("stream"), line_of("blas")})
        self.assertEqual(simulate("driver").seen(), {line_of("driver_buffer"): ("runtime-leak", 1, 500),
                                                     line_of("still_mapped"): ("runtime-leak", 1, 4 * MIB)})

    def test_clean_programs(self):
        for scenario in ["clean", "freed_after_main", "reset", "pool_without_threshold"]:
            with self.subTest(scenario):
                self.assertNotIn("cached", self.expect(simulate(scenario), 0).report)

    def test_a_reset_excuses_no_growth_and_no_other_device(self):
        leak = self.expect(simulate("leak_then_reset", GPULINT_SIMULATED_MIB="100"), 1).at(ACTIVATIONS)
        self.assertEqual((leak["bytes"], leak["deviceDeltaBytes"]), (40 * MIB, 40 * MIB))
        two = simulate("second_device", GPULINT_SIMULATED_DEVICES="2")
        self.assertEqual(list(two.seen().values()), [("runtime-leak", 1, 6 * MIB)])

    def test_differences_from_the_ledger_are_explained(self):
        for scenario, delta, words in [("tiny", 0, "below the page size"), ("rounded", 40 * MIB, "whole pages"),
                                       ("managed", 0, "managed memory"), ("pinned", None, "pinned memory")]:
            with self.subTest(scenario):
                (finding,) = simulate(scenario).report["findings"]
                self.assertEqual(finding["runtime"].get("deviceDeltaBytes"), delta)
                self.assertIn(words, finding["runtime"]["deltaExplanation"])

    def test_phases_steps_pools_and_dumps(self):
        outcome = simulate("phases")
        self.assertEqual(outcome.seen(), {ACTIVATIONS: ("runtime-leak", 30, 60 * MIB)})
        self.assertEqual(outcome.at(ACTIVATIONS)["bytesPerIteration"], 6 * MIB)
        start, train, validate = outcome.report["phases"]
        self.assertEqual(start["netChangeBytes"], 8 * MIB)
        self.assertEqual([train[key] for key in ("name", "entered", "steps", "neverReleasedBytes", "deviceDeltaBytes")],
                         ["train", 2, 10, 60 * MIB, 60 * MIB])
        self.assertEqual([validate[key] for key in ("acquiredBytes", "neverReleasedBytes", "cachedBytes", "peakBytes")],
                         [128 * MIB, 0, 16 * MIB, 84 * MIB])
        self.assertRegex(outcome.report["cached"], rf"16 MiB is cached.*validate.*Threshold.*:{line_of('threshold')}\)")
        first, second = outcome.report["dumps"]
        self.assertEqual([(site["count"], site["bytes"]) for site in first["sites"]], [(15, 30 * MIB), (1, 8 * MIB)])
        self.assertEqual((second["label"], second["bytes"]), ("second", 68 * MIB))

    def test_threads_and_forks_lose_no_event(self):
        findings = self.findings(claim("never-freed", "per_thread"), claim("never-freed", "per_child"))
        outcome = simulate("threads_and_forks", *findings)
        self.assertEqual(outcome.seen(), {line_of("per_thread"): ("never-freed", 4, 4000),
                                          line_of("per_child"): ("never-freed", 3, 3 * 777)})
        self.assertEqual((outcome.report["events"], len(outcome.report["processes"])), (2 + 4 * 10001 + 3, 4))

    def test_stacks_that_differ_only_far_out_are_told_apart(self):
        self.assertEqual(simulate("similar_stacks").seen(), {line_of("first_caller"): ("runtime-leak", 300, 3000),
                                                             line_of("last_caller"): ("runtime-leak", 300, 6000)})

    def test_the_ranks_of_a_job_are_merged(self):
        for rank, scenario in enumerate(["loop", "clean", "loop"]):
            record(scenario, self.folder / "new", OMPI_COMM_WORLD_RANK=str(rank))
        outcome = self.expect(confirm("--trace", self.folder / "new"), 1, "simulated")
        self.assertEqual([process["rank"] for process in outcome.report["processes"]], [0, 1, 2])
        leak = outcome.at(ACTIVATIONS)
        self.assertEqual((leak["bytes"], leak["deviceDeltaBytes"], leak["bytesPerIteration"]),
                         (80 * MIB, 80 * MIB, 4 * MIB))

    def test_a_call_that_the_simulator_lacks_is_named(self):
        self.expect(simulate("unsupported"), 0, "status 801", "the simulator lacks cudaGraphCreate")


if __name__ == "__main__":
    unittest.main()
