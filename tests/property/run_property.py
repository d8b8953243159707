#!/usr/bin/env python3
"""Compares gpulint with the truth on random programs.

The truth comes from running each program on all its inputs, with each call failing in turn (allocator.c). gpulint
must report nothing that no run shows, and must find most of the bugs that the runs do show.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from generate import generate
from source import Program

HERE = Path(__file__).resolve().parent
PRELUDE = (HERE / "prelude.h").read_text()
BATCH_SIZE, HOST = 100, 0
RENAMES = [f"-D{name}=counted_{name}" for name in ("calloc", "realloc", "free", "exit")]
FINDING = re.compile(r"batch\.c:(\d+):\d+: (?:warning|error): (.*) \[([a-z-]+)\]")

# The rules that can describe each fault of a run. A stale pointer is one that is used or released after its release.
RULES = {
    "leak": {"never-freed", "leak-on-path", "leak-in-loop", "overwritten", "field-not-freed", "ineffective-release",
             "move-discarded", "move-source-leaked", "escape-accumulates", "escape-retained", "global-not-freed"},
    "stale": {"double-free", "use-after-free", "use-after-move", "move-discarded", "escape-dangling"},
    "mismatch": {"mismatched-free"},
}


@dataclass(frozen=True)
class Finding:
    line: int  # within its program, from 0
    message: str
    rule: str


@dataclass
class Trial:
    program: Program
    faults: set[tuple[str, int]] = field(default_factory=set)  # what the runs showed, and of which buffer
    findings: list[Finding] = field(default_factory=list)

    def is_true(self, finding: Finding) -> bool:
        buffers = self.program.lines[finding.line].buffers
        # A struct on the heap that is destroyed twice is at fault itself, even where its fields were cleared.
        return any(finding.rule in RULES[fault] and (buffer in buffers or buffer == HOST)
                   for fault, buffer in self.faults)

    def is_buggy(self) -> bool:
        return any(buffer != HOST for _, buffer in self.faults)

    def has_false_alarm(self) -> bool:
        return not all(self.is_true(finding) for finding in self.findings)

    def is_missed(self) -> bool:
        return self.is_buggy() and not any(self.is_true(finding) for finding in self.findings)

    def as_file(self) -> str:
        """The program alone, with the verdicts after it so that its lines keep their numbers."""
        first = PRELUDE.count("\n") + 1
        notes = [f"planted: {self.program.mistake or 'nothing'}"]
        notes += [f"the runs show: {fault} of buf{buffer}" for fault, buffer in sorted(self.faults)]
        notes += [f"gpulint says{'' if self.is_true(item) else ', wrongly'}: line {first + item.line}: "
                  f"{item.message} [{item.rule}]" for item in self.findings]
        return PRELUDE + self.program.text() + "".join(f"// {note}\n" for note in notes)


def run(command: list[str], folder: Path, statuses: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in statuses:
        raise RuntimeError(f"{' '.join(command)} ended with status {done.returncode}:\n{done.stderr[-3000:]}")
    return done.stdout


def write_batch(trials: list[Trial], folder: Path) -> None:
    (folder / "batch.c").write_text(PRELUDE + "".join(trial.program.text() for trial in trials))


def find_truth(trials: list[Trial], folder: Path, compiler: str) -> None:
    write_batch(trials, folder)
    entries = "".join(f"{trial.program.entry}, " for trial in trials)
    (folder / "list.c").write_text(f'#include "batch.c"\nint (*const programs[])(int, int, int) = {{{entries}0}};\n')
    run([compiler, "-w", "-fno-builtin", *RENAMES, "list.c", "../allocator.o", "-o", "truth"], folder)
    for row in run(["./truth"], folder).splitlines():
        index, fault, buffer = row.split()
        trials[int(index)].faults.add((fault, int(buffer)))
    for trial in trials:
        if trial.faults and not trial.program.mistake:
            raise RuntimeError(f"the generator is wrong: nothing was planted here\n{trial.as_file()}")


def analyse(trials: list[Trial], folder: Path, gpulint: Path) -> None:
    write_batch(trials, folder)
    places = [(trial, line) for trial in trials for line in range(len(trial.program.lines))]
    command = [str(gpulint), "--format", "concise", "--no-cache", "--cuda-path", "none", "-j", "1", "batch.c"]
    for row in run(command, folder, statuses=(0, 1)).splitlines():
        match = FINDING.fullmatch(row)
        if not match:
            raise RuntimeError(f"cannot read this finding: {row}")
        trial, line = places[int(match[1]) - 1 - PRELUDE.count("\n")]
        trial.findings.append(Finding(line, match[2], match[3]))


def try_batch(indices: range, scratch: Path, options: argparse.Namespace) -> list[Trial]:
    trials = [Trial(generate(options.seed, index)) for index in indices]
    folder = scratch / str(indices.start)
    (folder / ".git").mkdir(parents=True)  # makes it the project's root, wherever temporary folders are
    find_truth(trials, folder, options.cc)
    unshown = [trial for trial in trials if trial.program.mistake and not trial.faults]
    for trial in unshown:
        trial.program.drop_mistake_in_helper()
    find_truth(unshown, folder, options.cc)
    analyse(trials, folder, options.gpulint.resolve())
    return trials


def try_all(options: argparse.Namespace) -> list[Trial]:
    end = options.first + options.count
    batches = [range(start, min(start + BATCH_SIZE, end)) for start in range(options.first, end, BATCH_SIZE)]
    with tempfile.TemporaryDirectory(prefix="gpulint-property-") as name, ThreadPoolExecutor(options.jobs) as pool:
        scratch = Path(name)
        run([options.cc, "-O2", "-c", str(HERE / "allocator.c")], scratch)
        return [trial for trials in pool.map(lambda batch: try_batch(batch, scratch, options), batches)
                for trial in trials]


def keep(trials: list[Trial], folder: Path, verdict: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for trial in trials:
        (folder / f"{verdict}_{trial.program.index}.c").write_text(trial.as_file())


def report(trials: list[Trial], options: argparse.Namespace) -> bool:
    buggy = [trial for trial in trials if trial.is_buggy()]
    missed = [trial for trial in trials if trial.is_missed()]
    alarms = [trial for trial in trials if trial.has_false_alarm()]
    share = 1 - len(missed) / len(buggy) if buggy else 1
    print(f"seed {options.seed}: {len(trials)} programs, {len(trials) - len(buggy)} clean and {len(buggy)} buggy")
    print(f"false alarms: in {sum(not trial.is_buggy() for trial in alarms)} clean programs, "
          f"and in {sum(trial.is_buggy() for trial in alarms)} buggy ones")
    print(f"found: {len(buggy) - len(missed)} of {len(buggy)} ({share:.1%})")
    planted = Counter(trial.program.mistake for trial in buggy)
    for mistake, count in Counter(trial.program.mistake for trial in missed).most_common():
        print(f"    missed {count} of {planted[mistake]} {mistake}")
    if options.keep:
        keep(missed, options.keep, "missed")
        keep(alarms, options.keep, "false_alarm")
    elif alarms:
        print("the shortest with a false alarm:", min((trial.as_file() for trial in alarms), key=len), sep="\n")
    return not alarms and share >= options.share


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpulint", type=Path)
    parser.add_argument("--count", type=positive, default=2000, help="how many programs (default: 2000)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first program")
    parser.add_argument("--share", type=float, default=0.95, help="of the bugs that must be found (default: 0.95)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write each program that gpulint gets wrong there")
    parser.add_argument("--cc", default=os.environ.get("CC", "cc"), help="the C compiler")
    parser.add_argument("--jobs", type=positive, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    try:
        return 0 if report(try_all(options), options) else 1
    except (RuntimeError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
