#!/usr/bin/env python3
"""Checks that after each of a series of random edits, a run with the cache and one with `-j 1` say exactly what a
cold run says: findings, traces, advice, buffers that were not followed, and summaries."""

from __future__ import annotations

import argparse
import difflib
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random

from edits import CODE_SUFFIXES, Files, history
from run_order import generated

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
from analysis import CORES, HANG_SECONDS, REPOSITORY  # noqa: E402
from fixture import read_programs  # noqa: E402

TIMINGS = re.compile(r"timings: .*recalled: (\d+)\)\n")
REPORT, SUMMARIES = ["--format", "json", "--no-fixes", "--notes"], ["--dump-summaries"]


@dataclass(frozen=True)
class Project:
    name: str
    versions: list[Files]
    arguments: list[str]
    edits: int


@dataclass
class Result:
    faults: list[str]
    recalled: int = 0
    changes: int = 0  # the edits that changed what a cold run says


def joined(files: dict[str, list[str]]) -> Files:
    return {name: "".join(line + "\n" for line in lines) for name, lines in files.items()}


def from_fixtures(random: Random, count: int, edits: int) -> list[Project]:
    """The bug and its fix are the first edit."""
    paths = sorted((REPOSITORY / "tests" / "fixtures").glob("*/*"))
    twins = {path: read_programs(path) for path in random.sample(paths, min(count, len(paths)))}
    return [Project(f"{path.parent.name}-{path.name}", [joined(twin.files) for twin in programs],
                    programs[0].arguments(), edits) for path, programs in twins.items()]


def from_scenes(seed: int, number: int, edits: int) -> Project:
    files = {name: [text for _, text in lines] for name, lines in generated(seed, number).files.items()}
    return Project(f"scenes-{number}", [joined(files)], ["."], edits)


def from_trainer(folder: Path, edits: int) -> Project:
    files = {path.name: path.read_text() for path in folder.iterdir() if path.suffix in CODE_SUFFIXES}
    return Project(folder.name, [files], ["."], edits)


def said(gpulint: Path, folder: Path, arguments: list[str]) -> tuple[list[str], int]:
    """All the output, and the number of functions whose results came from the cache."""
    options = ["--timings", "--cuda-path", "none", *arguments]
    done = subprocess.run([str(gpulint.resolve()), *options], cwd=folder, capture_output=True, text=True,
                          errors="replace", timeout=HANG_SECONDS, check=False)
    timings = TIMINGS.search(done.stderr)
    if not timings:
        raise RuntimeError(f"exit status {done.returncode} in {folder.name}: {done.stderr[-2000:]}")
    return f"{done.returncode}\n{done.stdout}{TIMINGS.sub('', done.stderr)}".splitlines(), int(timings[1])


def write(files: Files, folder: Path) -> None:
    (folder / ".git").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def compare(gpulint: Path, folder: Path, arguments: list[str], ways: list[list[str]], result: Result) -> list[str]:
    """Returns what the cold run says."""
    cold, _ = said(gpulint, folder, ["-j", "4", "--no-cache", *arguments])
    for options in ways:
        seen, recalled = said(gpulint, folder, [*options, *arguments])
        result.recalled += recalled
        result.faults += list(difflib.unified_diff(cold, seen, "cold", " ".join(options), lineterm="", n=2))[:40]
    return cold


def check(gpulint: Path, project: Project, seed: int, scratch: Path) -> Result:
    result, folder, before = Result([]), scratch / project.name, None
    cached, alone = ["-j", "3", "--cache-dir", str(scratch / f"{project.name}.cache")], ["-j", "1", "--no-cache"]
    for step, files in enumerate(history(Random(f"{seed} {project.name}"), project.versions, project.edits)):
        write(files, folder)
        cold = compare(gpulint, folder, REPORT + project.arguments, [cached] if step % 4 else [cached, alone], result)
        if step % 4 == 1:
            compare(gpulint, folder, SUMMARIES + project.arguments, [cached], result)
        if result.faults:
            return Result([f"at step {step}:", *result.faults])
        result.changes += before not in (None, cold)
        before = cold
    return result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpulint", type=Path)
    parser.add_argument("--fixtures", type=int, default=40, help="how many of them to edit")
    parser.add_argument("--edits", type=int, default=12, help="of each larger program; a fixture gets a quarter")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the programs")
    options = parser.parse_args()
    trainers = sorted(path.parent for path in REPOSITORY.glob("samples/trainers/*/bugs.toml"))
    projects = [*(from_trainer(folder, options.edits // 2) for folder in trainers),
                *(from_scenes(options.seed, number, options.edits) for number in range(3)),
                *from_fixtures(Random(options.seed), options.fixtures, options.edits // 4)]

    with tempfile.TemporaryDirectory(prefix="gpulint-edits-") as scratch, ThreadPoolExecutor(CORES) as pool:
        folder = (options.keep or Path(scratch)).resolve()
        results = list(pool.map(lambda project: check(options.gpulint, project, options.seed, folder), projects))
    for project, result in zip(projects, results):
        if result.faults:
            print(f"FAIL {project.name}", *result.faults, sep="\n    ")
    failed = sum(bool(result.faults) for result in results)
    recalled, changes = sum(result.recalled for result in results), sum(result.changes for result in results)
    print(f"{len(projects) - failed} programs always gave what a cold run gives, {failed} did not; "
          f"{changes} edits changed the output, and {recalled} results came from the cache")
    return 1 if failed or not recalled or not changes else 0


if __name__ == "__main__":
    sys.exit(main())
