"""Runs and traces that go wrong: each gets its message, and what was recorded is still reported."""

import os
import shutil
import signal
import subprocess
import unittest

from confirming import (GPULINT, HANG_SECONDS, HERE, MIB, SCENARIOS, ConfirmTest, Outcome, claim, confirm, line_of,
                        record, simulate)

ACTIVATIONS = line_of("activations")
LEAK = {ACTIVATIONS: ("runtime-leak", 10, 40 * MIB)}
HEADER_BYTES, RECORD_BYTES = 128, 32


class Programs(ConfirmTest):
    def test_a_killed_program_keeps_its_evidence_and_only_growth_counts(self):
        outcome = self.expect(simulate("crash", *self.findings(claim("never-freed", "weights"))), 1, "signal 9")
        self.assertEqual(outcome.seen(), LEAK)
        self.assertEqual(outcome.at(line_of("weights"))["verdict"], "not-exercised")

    def test_a_buffer_held_at_a_failing_exit_is_no_leak(self):
        self.assertEqual(self.expect(simulate("held_at_failure"), 0, "exited with status 7").report["exitStatus"], 7)

    def test_running_out_of_memory(self):
        leak = self.expect(simulate("out_of_memory"), 1, "ran out of memory at cudaMalloc").at(ACTIVATIONS)
        self.assertEqual((leak["count"], leak["iterationsUntilFull"]), (7, 0))

    def test_an_interrupted_run_gets_its_report(self):
        command = [GPULINT, "confirm", "--format", "json", "--simulate", "--run", SCENARIOS, "hang"]
        for send in [os.killpg, os.kill]:  # as a terminal does, and as a job's supervisor does
            with self.subTest(send), subprocess.Popen(
                    command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True,
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
                self.assertEqual(process.stderr.readline(), "ready\n")
                send(process.pid, signal.SIGINT)
                output, errors = process.communicate(timeout=HANG_SECONDS)
                outcome = self.expect(Outcome(process.returncode, output, errors), 1, "interrupted")
                self.assertEqual(outcome.seen(), LEAK)

    def test_a_program_with_no_gpu_work(self):
        outcome = self.expect(simulate("idle", *self.findings(claim("never-freed", "held"))), 0, "says nothing about")
        self.assertEqual(outcome.at(line_of("held"))["verdict"], "not-exercised")
        # Unless it is known to have been watched to a good end, silence may be the tracker's.
        self.expect(simulate("no such scenario"), 2, "nothing was tracked")
        self.expect(confirm("--simulate", "--run", "sh", "-c", '"$0" idle', SCENARIOS), 2, "nothing was tracked")

    def test_a_full_disk_stops_the_trace_and_not_the_program(self):
        outcome = self.expect(simulate("full_disk"), 1, "finished", "could not be written", "exited with status 0")
        self.assertTrue(1000 < outcome.at(ACTIVATIONS)["count"] < 5000)
        unwritable = record("unsupported", self.folder / "no" / "such")
        self.assertEqual(self.expect(unwritable, 0, "cannot write a trace").stdout, "status 801\n")

    def test_a_report_that_cannot_be_saved_is_not_lost(self):
        outcome = self.expect(simulate("loop", "-o", self.folder / "no" / "report"), 2, "cannot write")
        self.assertEqual(outcome.seen(), LEAK)


class SourceLines(ConfirmTest):
    def setUp(self):
        super().setUp()
        self.program = self.folder / "scenarios"
        shutil.copy(SCENARIOS, self.program)

    def test_without_debug_information_a_function_is_matched(self):
        subprocess.run(["strip", "--strip-debug", self.program], check=True)
        finding = claim("leak-in-loop", "activations")
        finding["locations"][0]["logicalLocations"] = [{"name": "leak_steps"}]
        outcome = confirm(*self.findings(finding), "--simulate", "--run", self.program, "loop")
        leak = self.expect(outcome, 1, "no debug information", "-g").at(ACTIVATIONS)
        self.assertEqual((leak["bytes"], leak["matchedByFunction"]), (40 * MIB, True))

    def test_a_stripped_program_still_shows_its_leak(self):
        subprocess.run(["strip", self.program], check=True)
        for name in ["text", "sarif", "html"]:
            outcome = confirm("--format", name, "--simulate", "--run", self.program, "loop")
            self.assertIn("40 MiB", self.expect(outcome, 1, "no debug information").stdout)

    def test_a_program_that_is_gone_or_rebuilt_is_looked_for_beside_the_traces(self):
        traces = self.folder / "traces"
        record("loop", traces, self.program)
        self.program.unlink()
        self.expect(confirm("--trace", traces), 1, "is not on this machine")
        shutil.copy(SCENARIOS.parent / "trainer_shared", self.program)
        self.expect(confirm("--trace", traces), 1, "was rebuilt since the run")
        shutil.copy(SCENARIOS, traces)
        self.assertEqual(confirm("--trace", traces).seen(), LEAK)

    def test_sources_in_another_folder_match_only_if_they_are_the_same(self):
        finding = claim("leak-in-loop", "activations")
        artifact = finding["locations"][0]["physicalLocation"]["artifactLocation"]
        copy = self.folder / "scenarios.c"
        shutil.copy(artifact["uri"].removeprefix("file://"), copy)
        artifact["uri"] = copy.as_uri()
        self.assertEqual(simulate("loop", *self.findings(finding)).seen()[ACTIVATIONS][0], "leak-in-loop")
        copy.write_text("// another file of that name\n")
        self.assertEqual(simulate("loop", *self.findings(finding)).seen(), LEAK)


class Traces(ConfirmTest):
    def recorded(self, scenario):
        record(scenario, self.folder)
        (path,) = self.folder.glob("*.gltrace")
        data = path.read_bytes()
        return path, data[:int.from_bytes(data[16:24], "little")]

    def test_a_truncated_trace_gives_what_it_has(self):
        path, data = self.recorded("loop")
        path.write_bytes(data[:-20 * RECORD_BYTES - 5])
        self.assertEqual(self.expect(confirm("--trace", self.folder), 1, "truncated").at(ACTIVATIONS)["count"], 8)

    def test_a_truncated_trace_is_never_clean(self):
        path, data = self.recorded("clean")
        for length in [len(data) - 1, len(data) - 3 * RECORD_BYTES, HEADER_BYTES, 20]:
            path.write_bytes(data[:length])
            self.expect(confirm("--trace", self.folder), 2, "truncated")

    def test_files_that_are_no_traces_of_ours_are_named_beside_the_good_one(self):
        _, data = self.recorded("loop")
        (self.folder / "foreign.gltrace").write_text("some other tool's file\n" * 20)
        (self.folder / "empty.gltrace").touch()
        (self.folder / "future.gltrace").write_bytes(data[:8] + bytes([99]) + data[9:])
        (self.folder / "folder.gltrace").mkdir()
        outcome = self.expect(confirm("--trace", self.folder), 1, "foreign.gltrace: it is not a gpulint trace",
                              "empty.gltrace: it is empty", "future.gltrace: it has another version", "regular file")
        self.assertEqual(outcome.seen(), LEAK)

    def test_traces_of_version_1_are_read_whole(self):
        outcome = self.expect(confirm("--trace", HERE / "version1"), 1, "exited with status 0; 26 events")
        self.assertEqual([problem for problem in outcome.report["problems"] if problem["level"] == "error"], [])
        self.assertEqual(list(outcome.seen().values()), [("runtime-leak", 4, 4 * MIB)])

    def test_a_record_that_makes_no_sense_ends_the_trace(self):
        path, data = self.recorded("clean")
        release = len(data) - 2 * RECORD_BYTES
        for field, value in [(0, 200), (1, 200), (4, 200)]:  # its type, its kind, its site
            path.write_bytes(data[:release + field] + bytes([value]) + data[release + field + 1:])
            self.expect(confirm("--trace", self.folder), 2, "damaged")


if __name__ == "__main__":
    unittest.main()
