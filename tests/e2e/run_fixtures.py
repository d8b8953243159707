#!/usr/bin/env python3
"""Checks that each fixture gives exactly the findings that its markers expect, and its fixed twin none."""

from __future__ import annotations

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from analysis import CORES, SOURCE_SUFFIXES, RunFailed, analyse
from fixture import BadFixture, Program, faults, read_programs


def check_program(gpulint: Path, cuda_path: str, program: Program) -> list[str]:
    with tempfile.TemporaryDirectory(prefix="gpulint-fixture-") as scratch:
        folder = Path(scratch)
        (folder / ".git").mkdir()  # makes it the project's root, wherever temporary folders are
        program.write(folder)
        try:
            return faults(program, analyse(gpulint, folder, ["--cuda-path", cuda_path, *program.arguments()]))
        except RunFailed as error:
            return [str(error)]


def check_fixture(gpulint: Path, cuda_path: str, fixture: Path) -> list[str]:
    try:
        programs = read_programs(fixture)
    except BadFixture as error:
        return [str(error)]
    return [
        f"{'fixed twin' if program.is_fixed else 'as written'}: {fault}"
        for program in programs
        for fault in check_program(gpulint, cuda_path, program)
    ]


def fixtures_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(entry for entry in path.iterdir() if entry.is_dir() or entry.suffix in SOURCE_SUFFIXES)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpulint", type=Path)
    parser.add_argument("paths", type=Path, nargs="+", help="folders of fixtures, or one-file fixtures")
    parser.add_argument("--cuda-path", default="none", help="a toolkit to use in place of the bundled declarations")
    parser.add_argument("-k", dest="part", default="", help="only the fixtures whose name has this in it")
    options = parser.parse_args()
    for path in [options.gpulint, *options.paths]:
        if not path.exists():
            parser.error(f"{path} does not exist")
    fixtures = [fixture for path in options.paths for fixture in fixtures_in(path) if options.part in fixture.name]

    failed = 0
    with ThreadPoolExecutor(CORES) as pool:
        results = pool.map(lambda fixture: check_fixture(options.gpulint, options.cuda_path, fixture), fixtures)
        for fixture, found in zip(fixtures, results):
            if found:
                failed += 1
                print(f"FAIL {fixture}", *found, sep="\n    ", flush=True)
    print(f"{len(fixtures) - failed} passed, {failed} failed")
    return 1 if failed or not fixtures else 0


if __name__ == "__main__":
    sys.exit(main())
