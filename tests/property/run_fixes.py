#!/usr/bin/env python3
"""Applies `--fix` to random buggy programs, and runs them before and after.

No fix may add a fault that the runs can show, and enough of the programs must be cured.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path

from generate import generate
from run_property import HERE, HOST, RENAMES, Trial, find_truth, positive, run, write_batch

BATCH_SIZE = 100
# A pointer that was never set is then one that nothing allocated, which stops the run.
POISON = "-ftrivial-auto-var-init=pattern"

Fault = tuple[int, str, int]  # the program's place in its batch, the kind, and the buffer


def poison_flags(compiler: str, folder: Path) -> list[str]:
    try:
        run([compiler, POISON, "-fsyntax-only", "-x", "c", os.devnull], folder)
    except RuntimeError:
        return []
    return [POISON]


def faults_in(folder: Path, compiler: list[str]) -> set[Fault]:
    run([*compiler, "-w", "-fno-builtin", *RENAMES, "list.c", "../allocator.o", "-o", "truth"], folder)
    rows = (row.split() for row in run(["./truth"], folder).splitlines())
    return {(int(index), kind, int(buffer)) for index, kind, buffer in rows}


def buggy_programs(indices: range, folder: Path, options: argparse.Namespace) -> list[Trial]:
    trials = [Trial(generate(options.seed, index)) for index in indices]
    find_truth(trials, folder, options.cc)
    buggy = [trial for trial in trials if trial.is_buggy()]
    find_truth(buggy, folder, options.cc)  # writes the list of just these
    write_batch(buggy, folder)
    return buggy


def try_batch(indices: range, scratch: Path, options: argparse.Namespace) -> tuple[int, int, list[str]]:
    """Returns how many programs were buggy, how many of them were cured, and the harm done."""
    folder = scratch / str(indices.start)
    (folder / ".git").mkdir(parents=True)
    trials = buggy_programs(indices, folder, options)
    compiler = [options.cc, *poison_flags(options.cc, folder)]
    before = faults_in(folder, compiler)
    command = [str(options.gpulint.resolve()), "--fix", "--no-cache", "--cuda-path", "none", "-j", "1", "batch.c"]
    run(command, folder, statuses=(0, 1))
    after = faults_in(folder, compiler)
    harm = [f"program {trials[index].program.index} ({trials[index].program.mistake}): new {kind} of buf{buffer}"
            for index, kind, buffer in sorted(after - before)]
    return len(trials), len(trials) - len({index for index, _, buffer in after if buffer != HOST}), harm


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpulint", type=Path)
    parser.add_argument("--count", type=positive, default=2000, help="how many programs (default: 2000)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first program")
    parser.add_argument("--share", type=float, default=0.1, help="of the buggy ones to cure (default: 0.1)")
    parser.add_argument("--cc", default=os.environ.get("CC", "cc"), help="the C compiler")
    options = parser.parse_args()
    end = options.first + options.count
    with tempfile.TemporaryDirectory(prefix="gpulint-fixes-") as scratch:
        run([options.cc, "-O2", "-c", str(HERE / "allocator.c")], Path(scratch))
        batches = [try_batch(range(start, min(start + BATCH_SIZE, end)), Path(scratch), options)
                   for start in range(options.first, end, BATCH_SIZE)]
    buggy, cured = sum(batch[0] for batch in batches), sum(batch[1] for batch in batches)
    harm = [line for batch in batches for line in batch[2]]
    print(f"seed {options.seed}: {buggy} buggy programs, {cured} cured, {len(harm)} new faults", *harm, sep="\n")
    return 0 if not harm and cured >= options.share * buggy else 1


if __name__ == "__main__":
    sys.exit(main())
