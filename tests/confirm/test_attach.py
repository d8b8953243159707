"""The wrappers, preloaded and linked, on the simulator and on NVIDIA's real libraries with no driver."""

import shutil
import unittest

from confirming import (BUILT, GPULINT, HAS_DRIVER, HERE, MIB, REPOSITORY, SCENARIOS, SIMULATOR, TRACKER, ConfirmTest,
                        confirm, execute, line_of, record)

LEAK = {line_of("gradients", "trainer.c"): ("runtime-leak", 6, 48 * MIB)}


class Wrappers(ConfirmTest):
    def test_the_program_sees_the_same_results_and_errors(self):
        alone = execute(SCENARIOS, "observe", LD_PRELOAD=SIMULATOR)
        self.assertEqual(alone.stdout, "0 2 0 0 0 0 0 last 2 then 0, 42\n")
        self.assertEqual(record("observe", self.folder).stdout, alone.stdout)

    def test_marks_and_the_library_do_nothing_when_not_asked(self):
        for preload in [SIMULATOR, f"{TRACKER}:{SIMULATOR}"]:
            self.assertEqual(execute(SCENARIOS, "phases", folder=self.folder, LD_PRELOAD=preload).status, 0)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_marks_leave_nothing_unanalysed(self):
        source = HERE / "programs" / "trainer.c"
        self.expect(execute(GPULINT, "--no-cache", "--strict", source, "--", f"-I{REPOSITORY}/runtime/include"), 1)

    def test_the_archive_and_the_preload_together_count_once(self):
        for program, way in [("trainer_shared", "preload"), ("trainer_wrapped_shared", "wrap")]:
            outcome = confirm("--simulate", "--run", BUILT / program)
            self.assertEqual(outcome.seen(), LEAK)
            self.assertEqual([(process["attachedBy"], process["steps"]) for process in outcome.report["processes"]],
                             [(way, 6)])

    def test_a_program_behind_a_script_that_changes_folder(self):
        outcome = confirm("--simulate", "--trace", "traces", "--run", "sh", "-c", 'cd / && "$0"; true',
                          BUILT / "trainer_shared", folder=self.folder)
        self.assertEqual(outcome.seen(), LEAK)

    def test_the_libraries_work_from_a_path_with_a_space(self):
        moved = self.folder / "my tools"
        moved.mkdir()
        for library in [TRACKER, SIMULATOR]:
            shutil.copy(library, moved)
        outcome = confirm("--simulate", "--run", BUILT / "trainer_shared", GPULINT_RUNTIME_DIR=moved)
        self.assertEqual(outcome.seen(), LEAK)

    def test_a_capture_is_of_one_stream_and_no_reading_spoils_it(self):
        for call in ["runtime", "driver", "to_graph"]:
            traces = self.folder / call
            self.expect(execute(BUILT / "capture", call, GPULINT_TRACE_DIR=traces,
                                LD_PRELOAD=f"{TRACKER}:{BUILT}/libmock_capture.so:{SIMULATOR}"), 0)
            self.assertEqual(confirm("--trace", traces).seen(),
                             {line_of("lost", "capture.c"): ("runtime-leak", 1, 200)})

    def test_the_static_runtime_cannot_be_simulated(self):
        self.expect(confirm("--simulate", "--run", BUILT / "trainer_static"), 2, "-cudart shared")

    def test_a_trace_can_be_printed_without_the_analyzer(self):
        record("clean", self.folder)
        (trace,) = self.folder.iterdir()
        printed = self.expect(execute(TRACKER.with_name("gpulint-trace"), trace), 0).stdout
        self.assertRegex(printed, rf"(?s)simulated.* cudaMalloc 1\+0x.*\nacquire [^\n]* bytes={MIB}\n.*\nrelease ")
        self.expect(execute(TRACKER.with_name("gpulint-trace"), SCENARIOS), 2, "no trace")

    def test_the_libraries_need_only_libc(self):
        for library in [TRACKER, SIMULATOR]:
            needed = [line for line in execute("readelf", "-d", library).stdout.splitlines() if "(NEEDED)" in line]
            self.assertTrue(needed)
            for line in needed:
                self.assertRegex(line, r"\[(libc\.|libdl\.|libpthread\.|ld-linux)")

    def test_handles_of_the_real_libraries(self):
        outcome = self.expect(confirm("--run", BUILT / "descriptors"), 1, "exited with status 0")
        self.assertEqual(outcome.seen(), {line_of("layout", "descriptors.c"): ("runtime-leak", 1, 0)})
        self.assertFalse(outcome.report["simulated"])


@unittest.skipIf(HAS_DRIVER, "this machine has a driver")
class RealRuntimeWithoutDriver(ConfirmTest):
    def test_each_way_in_says_that_there_is_no_driver(self):
        refusal = execute(BUILT / "trainer_shared").stdout
        self.assertIn("cudaMalloc: ", refusal)
        for command, events in [([BUILT / "trainer_shared"], 1), ([BUILT / "trainer_wrapped_static"], 1),
                                ([BUILT / "plugin_host", BUILT / "libtrainer_plugin.so"], 1),
                                ([BUILT / "trainer_static"], 0)]:
            with self.subTest(command):
                outcome = self.expect(confirm("--run", *command), 2, refusal, "no usable NVIDIA driver", "--simulate",
                                      "exited with status 1")
                self.assertEqual(outcome.report["events"], events)


if __name__ == "__main__":
    unittest.main()
