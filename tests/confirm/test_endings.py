"""A run is clean only if all of its processes were seen to their end. See programs/endings.c."""

import os
import re
import signal
import unittest
from concurrent.futures import ThreadPoolExecutor

from confirming import BUILT, GPULINT, SIMULATOR, TRACKER, ConfirmTest, confirm, execute, line_of

ENDINGS = BUILT / "endings"
LEAK = {line_of("work", "endings.c"): ("runtime-leak", 1, 3000)}


def run(*words, program=ENDINGS):
    return confirm("--simulate", "--run", program, *words)


class Endings(ConfirmTest):
    def test_each_way_to_exit_ends_a_worker(self):
        for program in [ENDINGS, BUILT / "endings_wrapped"]:
            for how in ["exit", "_exit", "_Exit", "quick_exit", "signal_handler"]:
                with self.subTest(program=program.name, how=how):
                    self.assertEqual(self.expect(run("worker", how, "leak", program=program), 1).seen(), LEAK)
                    self.expect(run("worker", how, "release", program=program), 0)

    def test_a_workers_failing_exit_proves_no_leak(self):
        self.expect(run("worker", "failure", "leak"), 0, "exited with status 3")

    def test_a_killed_process_is_no_clean_run(self):
        for who, phrase in [("main", "killed by signal 9"), ("worker", "was killed"), ("orphan", "killed by signal 9")]:
            for how in ["killed", "killed_after_helper", "killed_while_exiting"]:
                for what in ["leak", "release"]:
                    with self.subTest(who=who, how=how, what=what):
                        self.assertEqual(self.expect(run(who, how, what), 2, "error: process", phrase).seen(), {})

    def test_a_script_hides_neither_a_crash_nor_its_own_death(self):
        self.expect(run("-c", '"$0" main exit release; true', ENDINGS, program="sh"), 0)
        self.expect(run("-c", '"$0" main killed release; true', ENDINGS, program="sh"), 2, "was killed")
        self.expect(run("-c", '"$0" main exit release; kill -KILL $$', ENDINGS, program="sh"), 2,
                    "error: the program was killed by signal 9")

    def test_a_leak_outranks_a_crash_and_exit_zero_forgives_only_the_leak(self):
        command = ["--simulate", "--run", "sh", "-c", '"$0" main exit leak; "$0" main killed release', ENDINGS]
        self.expect(confirm(*command), 1, "was killed")
        self.expect(confirm("--exit-zero", *command), 2, "was killed")

    def test_an_orphan_is_waited_for(self):
        self.assertEqual(self.expect(run("orphan", "exit", "leak"), 1).seen(), LEAK)
        self.expect(run("orphan", "exit", "release"), 0)

    def test_an_orphan_that_goes_on_is_named_whether_or_not_it_has_used_the_device(self):
        def leave_running(what):
            outcome = confirm("--trace", self.folder / what, "--simulate", "--run", ENDINGS, "orphan", "never", what)
            pid = int(re.search(r"lingering (\d+)", outcome.stderr)[1])
            os.kill(pid, signal.SIGKILL)
            for report in [outcome, confirm("--trace", self.folder / what)]:
                self.expect(report, 2, f"left process {pid} running")

        with ThreadPoolExecutor() as pool:
            list(pool.map(leave_running, ["release", "nothing"]))

    def test_a_child_that_gpulint_inherits_is_not_the_programs(self):
        script = 'exec 3> >(cat); exec "$0" confirm --simulate --run "$1" main exit release'
        self.expect(execute("bash", "-c", script, GPULINT, ENDINGS), 0)

    def test_the_same_holds_for_traces_recorded_without_the_launcher(self):
        for how, what, status in [("_exit", "release", 0), ("_exit", "leak", 1), ("killed", "release", 2)]:
            traces = self.folder / f"{how}-{what}"
            execute(ENDINGS, "main", how, what, GPULINT_TRACE_DIR=traces, LD_PRELOAD=f"{TRACKER}:{SIMULATOR}")
            self.expect(confirm("--trace", traces), status)


if __name__ == "__main__":
    unittest.main()
