#!/usr/bin/env python3
"""Checks the stream rules on random programs: every finding is a race on some input, and most races are found."""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
from pathlib import Path

from streams import PRELUDE, Race, generate, races_of, write

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
from analysis import analyse  # noqa: E402

LEAST_FOUND = 0.85


def judge(gpulint: Path, folder: Path, seed: int, number: int) -> tuple[set[Race], set[Race]]:
    """Returns the program's races, and the findings. Any other rule's finding is false, and so is any gap."""
    program = generate(seed, number)
    source = folder / f"streams-{number}.c"
    source.write_text(PRELUDE + write(program))
    result = analyse(gpulint, folder, ["--cuda-path", "none", source.name])
    found = {(finding.rule, re.findall("`(.*?)`", finding.message)[0]) for finding in result.findings}
    return races_of(program), found | {("gap", gap.message) for gap in result.gaps if gap.kind != "not-followed"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpulint", type=Path)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the programs")
    options = parser.parse_args()
    racy = caught = false_alarms = 0
    with tempfile.TemporaryDirectory(prefix="gpulint-streams-") as scratch:
        folder = options.keep or Path(scratch)
        (folder / ".git").mkdir(parents=True, exist_ok=True)
        for number in range(options.first, options.first + options.count):
            races, found = judge(options.gpulint, folder, options.seed, number)
            racy += bool(races)
            caught += bool(races & found)
            false_alarms += len(found - races)
            for rule, buffer in sorted(found - races):
                print(f"program {number}: false {rule} about {buffer}")
            if races and not found and options.keep:
                print(f"program {number}: missed {sorted(races)}")
    print(f"{options.count} programs, {racy} with a race, {caught} of those found, {false_alarms} false alarms")
    return int(false_alarms > 0 or caught < LEAST_FOUND * racy)


if __name__ == "__main__":
    sys.exit(main())
