"""Files that crash or stall the parser, and runs that are interrupted."""

import os
import pty
import signal
import subprocess
import time
from pathlib import Path

from support import CLEAN, EXPLODING, GPULINT, LEAKY, ProjectTest


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def running_in_group(group):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, its_group = stat.read_text().rpartition(")")[2].split()[:3]
        except (OSError, ValueError):
            continue
        if int(its_group) == group and state != "Z":
            found.append(stat)
    return found


class Workers(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("leaky.c", LEAKY)

    def stall(self, name):
        """Writes a file that waits for ever, and uses no processor time."""
        os.mkfifo(self.root / f"{name}.pipe")
        self.write(name, f'#include "{name}.pipe"\n' + CLEAN)

    def assert_costs_one_file(self, cause, *options):
        done = self.gpulint("-j1", *options, "bad.c", "leaky.c", status=2)
        self.assertRegex(done.stderr, f"bad.c was not analysed: .*{cause}")
        self.assertIn("never-freed", done.stdout)

    def test_crash(self):
        self.write("bad.c", "#pragma clang __debug crash\n")
        self.assert_costs_one_file("crashed")

    def test_a_crash_that_comes_of_the_shared_header_costs_nothing(self):
        """Only that header can give the last file `BUFSIZ`."""
        for name in "abc":
            self.write(f"shared/{name}.c", f"#include <stdio.h>\nvoid {name}(void) {{}}\n")
        leak = "int cudaMalloc(void **, long);\nvoid d(void) { void *p; cudaMalloc(&p, 8); }\n"
        self.write("shared/d.c", f"#ifdef BUFSIZ\n#pragma clang __debug crash\n#endif\n{leak}")
        self.assertIn("never-freed", self.gpulint("shared", status=1).stdout)
        self.write("shared/d.c", f"#pragma clang __debug crash\n{leak}")
        self.assertIn("crashed", self.gpulint("shared", status=2).stderr)

    def test_time_limit(self):
        self.stall("bad.c")
        self.write("leaky.c", "int cudaMalloc(void **, long);\nvoid leaky(void) { void *p; cudaMalloc(&p, 8); }\n")
        self.assert_costs_one_file("more than 2 s", "--time-limit", "2")

    def test_memory_limit(self):
        self.write("bad.c", EXPLODING)
        self.assert_costs_one_file("more than 300 MiB", "--memory-limit", "300")

    def test_order_is_the_inputs_whatever_the_workers(self):
        names = [f"f{n}.c" for n in (3, 0, 4, 1, 2)]
        for n, name in enumerate(names):
            self.write(name, "".join(f"int {name[:2]}_{i}(void) {{ return 0; }}\n" for i in range(1 if n else 500)))
        ir = self.ir("-j1", *names)
        self.assertEqual(sorted(names, key=lambda name: ir.index(f"{name[:2]}_0")), names)
        self.assertEqual(self.ir("-j", "4", *names), ir)

    def start_stalled(self, **streams):
        process = subprocess.Popen(
            [GPULINT, "-j2", "."], cwd=self.root, env=self.environment, start_new_session=True, **streams
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def test_no_worker_or_file_outlives_a_signal(self):
        for name in ("a.c", "b.c", "c.c"):
            self.stall(name)
        for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            with self.subTest(ending):
                process = self.start_stalled(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
                wait_until(lambda: any(self.temporary.glob("*/*.pch")) and len(running_in_group(process.pid)) == 3)
                process.send_signal(ending)
                self.assertEqual(process.wait(60), -ending)
                wait_until(lambda: not running_in_group(process.pid))
                if ending != signal.SIGKILL:
                    self.assertEqual(list(self.temporary.iterdir()), [])

    def test_a_long_run_shows_progress_on_a_terminal(self):
        self.stall("a.c")
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        os.set_blocking(reader, False)
        self.start_stalled(stderr=terminal)
        self.addCleanup(os.close, terminal)
        shown = bytearray()

        def has_progress():
            try:
                shown.extend(os.read(reader, 4096))
            except BlockingIOError:
                pass
            return b"[" + b"=" * 12 + b" " * 12 + b"] parsing: 1 of 2 files" in shown

        wait_until(has_progress)
