"""Runs `gpulint confirm` for a test, on the programs that CMake built beside it."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
GPULINT = Path(os.environ.get("GPULINT", REPOSITORY / "build" / "gpulint")).resolve()
TOOLKIT = Path(os.environ.get("GPULINT_TEST_TOOLKIT", "/usr/local/cuda"))
BUILT = GPULINT.parent / "tests" / "confirm"
TRACKER = GPULINT.parent / "runtime" / "libgpulint-tracker.so"
SIMULATOR = GPULINT.parent / "runtime" / "libgpulint-simulator.so"
SCENARIOS = BUILT / "scenarios"
MIB = 1 << 20
HANG_SECONDS = 300  # only a guard: no test depends on the machine's speed
SKIPPED = 77
HAS_DRIVER = Path("/dev/nvidiactl").exists()

Argument = str | Path


def line_of(name: str, program: str = "scenarios.c") -> int:
    lines = (HERE / "programs" / program).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// line: {name}"))


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str

    @property
    def report(self) -> dict[str, Any]:
        report: dict[str, Any] = json.loads(self.stdout)
        return report

    def seen(self) -> dict[int, tuple[str, int, int]]:
        """The rule, count and bytes of what fails the run, by line."""
        return {finding["line"]: (finding["rule"], finding["runtime"]["count"], finding["runtime"]["bytes"])
                for finding in self.report["findings"] if finding["runtime"]["failsTheRun"]}

    def at(self, line: int) -> dict[str, Any]:
        (finding,) = [finding for finding in self.report["findings"] if finding["line"] == line]
        runtime: dict[str, Any] = finding["runtime"]
        return runtime


def execute(*command: Argument, folder: Path | None = None, seconds: Any = HANG_SECONDS,
            **environment: Argument) -> Outcome:
    variables = {**os.environ, **{name: str(value) for name, value in environment.items()}}
    done = subprocess.run([str(word) for word in command], cwd=folder, env=variables, capture_output=True,
                          timeout=seconds, check=False)
    return Outcome(done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace"))


def confirm(*arguments: Argument, folder: Path | None = None, **environment: Argument) -> Outcome:
    """The format is JSON unless the arguments name one."""
    chosen = [] if "--format" in arguments else ["--format", "json"]
    return execute(GPULINT, "confirm", "--no-cache", *chosen, *arguments, folder=folder, **environment)


def simulate(scenario: str, *options: Argument, **environment: Argument) -> Outcome:
    return confirm(*options, "--simulate", "--run", SCENARIOS, scenario, folder=None, **environment)


def record(scenario: str, traces: Path, program: Path = SCENARIOS, **environment: Argument) -> Outcome:
    """Records a simulated run as a node with no gpulint would, from environment variables alone."""
    return execute(program, scenario, folder=None, GPULINT_TRACE_DIR=traces, LD_PRELOAD=f"{TRACKER}:{SIMULATOR}",
                   **environment)


def compile_cuda(folder: Path, *arguments: Argument) -> None:
    """Builds folder/a.out with the shared runtime."""
    flags = [f"-I{TOOLKIT}/include", f"-L{TOOLKIT}/lib64", f"-L{TOOLKIT}/lib64/stubs", f"-Wl,-rpath,{TOOLKIT}/lib64"]
    subprocess.run(["cc", "-g", *flags, *arguments, "-lcudart"], cwd=folder, check=True)


def place(line: int, path: Path) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": {"uri": path.as_uri()}, "region": {"startLine": line}}}


def claim(rule: str, name: str, program: str = "scenarios.c", **more: Any) -> dict[str, Any]:
    """A SARIF result on a named line."""
    location = place(line_of(name, program), HERE / "programs" / program)
    return {"ruleId": rule, "level": "warning", "message": {"text": f"`{name}` is wrong."}, "locations": [location],
            **more}


class ConfirmTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def findings(self, *results: dict[str, Any]) -> list[Argument]:
        path = self.folder / "findings.sarif"
        path.write_text(json.dumps({"version": "2.1.0", "runs": [{"results": results}]}))
        return ["--findings", path]

    def expect(self, outcome: Outcome, status: int, *phrases: str) -> Outcome:
        """Checks the exit status, and that standard error has each phrase."""
        self.assertEqual(outcome.status, status, outcome.stderr)
        for phrase in phrases:
            self.assertIn(phrase, outcome.stderr)
        return outcome


def skip_all(reason: str) -> None:
    print(f"skipped: {reason}")
    sys.exit(SKIPPED)
