#!/usr/bin/env python3
"""Compares gpulint with the truth on random programs that have a tensor framework of their own.

They have reference counts, contracts, views, graphs, containers, pools and globals, in one file or in several. As in
run_property.py, the truth comes from running each program on all its inputs, with each call failing in turn.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from project import FEATURES, NEED_COUNTS, Project
from run_property import HERE, HOST, PRELUDE, RENAMES, RULES, positive, run
from source import Line
from training import generate_project

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
from analysis import CORES, Finding, NotFollowed, RunFailed, analyse  # noqa: E402

BATCH_SIZE = 50
PROBES = "void note_lent(const void *buffer, size_t bytes);\nvoid note_returned(const void *buffer);\n"


@dataclass
class Trial:
    project: Project
    faults: set[tuple[str, int]] = field(default_factory=set)  # what the runs showed, and of which buffer
    findings: list[Finding] = field(default_factory=list)
    not_followed: list[NotFollowed] = field(default_factory=list)

    def is_true(self, finding: Finding) -> bool:
        line = self.project.files()[PurePosixPath(finding.file).name][finding.line - 1]
        if self.faults and self._blames_mistake(finding, line):
            return True
        return any(self._concerns(line, fault, buffer) for fault, buffer in self.faults if finding.rule in RULES[fault])

    def _blames_mistake(self, finding: Finding, line: Line) -> bool:
        """The planted line frees a tensor's struct, which no run watches, or is the release before a stale use."""
        if finding.rule == "mismatched-free":
            return self.project.is_planted(line)
        return finding.rule in RULES["stale"] and f"({self.planted_place()})" in finding.message

    def planted_place(self) -> str:
        return next((f"{name}:{number}" for name, code in self.project.files().items()
                     for number, line in enumerate(code, 1) if self.project.is_planted(line)), "")

    def _concerns(self, line: Line, fault: str, buffer: int) -> bool:
        """A line with no buffer of its own, as in the framework, serves them all."""
        faulty = frozenset([buffer])
        # A struct has no number, and a pool's block has its latest taker's, so the mistake tells which tensor it is.
        if buffer == HOST or (fault == "stale" and "pools" in self.project.features):
            faulty = next(other.buffers for other in self.project.lines if self.project.is_planted(other))
        # A lost reference always leaks its own memory, but a release may reach a stale tensor through a graph.
        related = self.project.related(line.buffers, only_same_memory=fault == "leak")
        return not line.buffers or not faulty or bool(faulty & related)

    def verdict(self) -> str:
        if not all(self.is_true(finding) for finding in self.findings):
            return "false_alarm"
        if not self.faults:
            return "not_followed" if self.not_followed else "clean"
        if self.findings:
            return "found" if len(self.findings) == 1 else "found_twice"
        return "missed_listed" if self.not_followed else "missed_silent"

    def is_found(self) -> bool:
        return any(self.is_true(finding) for finding in self.findings)

    def write(self, folder: Path) -> list[Path]:
        """Returns the sources."""
        folder.mkdir(exist_ok=True)
        files = self.project.files()
        for name, code in files.items():
            (folder / name).write_text(self.project.spelled(code))
        return [folder / name for name in files if name.endswith(".c")]

    def account(self) -> str:
        project = self.project
        place = f" at {self.planted_place()}" if self.planted_place() else ""
        rows = [f"program {project.index}, with: {', '.join(sorted(project.features))}",
                f"planted: {project.mistake or 'nothing'}{place}"]
        rows += [f"the runs show: {fault} of {f'buffer {buffer} ({16 * buffer} bytes)' if buffer else 'host memory'}"
                 for fault, buffer in sorted(self.faults)]
        rows += [f"gpulint says{'' if self.is_true(each) else ', wrongly'}: {PurePosixPath(each.file).name}:"
                 f"{each.line}: {each.message} [{each.rule}]" for each in self.findings]
        rows += [f"not followed: {PurePosixPath(each.file).name}:{each.line}: `{each.buffer}`: {each.reason}"
                 for each in self.not_followed]
        return "".join(f"{row}\n" for row in rows)


def find_truth(trials: list[Trial], folder: Path, compiler: str) -> None:
    programs = "".join(trial.project.text() for trial in trials)
    entries = "".join(f"p{trial.project.index}_start, " for trial in trials)
    (folder / "list.c").write_text(f"{PRELUDE}{PROBES}{programs}int (*const programs[])(int, int, int) = "
                                   f"{{{entries}0}};\n")
    errors = ["-Werror=implicit-function-declaration", "-Werror=incompatible-pointer-types"]
    run([compiler, *errors, "-fno-builtin", *RENAMES, "list.c", "../allocator.o", "-o", "truth"], folder)
    for row in run(["./truth"], folder).splitlines():
        index, fault, buffer = row.split()
        trials[int(index)].faults.add((fault, int(buffer)))
    for trial in trials:
        if trial.faults and not trial.project.mistake:
            raise RuntimeError(f"the generator is wrong: nothing was planted here\n{trial.account()}")


def analyse_batch(trials: list[Trial], folder: Path, gpulint: Path) -> None:
    (folder / "prelude.h").write_text(PRELUDE)
    by_folder = {str(trial.project.index): trial for trial in trials}
    sources = [path.relative_to(folder) for name, trial in by_folder.items() for path in trial.write(folder / name)]
    analysis = analyse(gpulint, folder, ["--cuda-path", "none", *map(str, sources)])
    if gaps := [gap.message for gap in analysis.gaps if gap.kind != "budget-exhausted"]:
        raise RuntimeError(f"gpulint left code out: {gaps[0]}")
    for finding in analysis.findings:
        if finding.level != "note":
            by_folder[PurePosixPath(finding.file).parent.name].findings.append(finding)
    for entry in analysis.not_followed:
        by_folder[PurePosixPath(entry.file).parent.name].not_followed.append(entry)


def try_batch(indices: range, scratch: Path, options: argparse.Namespace) -> list[Trial]:
    trials = [Trial(generate_project(options.seed, index, options.features)) for index in indices]
    folder = scratch / str(indices.start)
    (folder / ".git").mkdir(parents=True)  # makes it the project's root, wherever temporary folders are
    find_truth(trials, folder, options.cc)
    # A mistake that no run shows may still be wrong for another caller, so its program would not be clean.
    unshown = [trial for trial in trials if trial.project.mistake and not trial.faults]
    for trial in unshown:
        trial.project.drop_mistake()
    find_truth(unshown, folder, options.cc)
    analyse_batch(trials, folder, options.gpulint)
    return trials


def try_all(options: argparse.Namespace) -> list[Trial]:
    end = options.first + options.count
    batches = [range(start, min(start + BATCH_SIZE, end)) for start in range(options.first, end, BATCH_SIZE)]
    with tempfile.TemporaryDirectory(prefix="gpulint-ownership-") as name, ThreadPoolExecutor(options.jobs) as pool:
        scratch = Path(name)
        run([options.cc, "-O2", "-c", str(HERE / "allocator.c")], scratch)
        return [trial for trials in pool.map(lambda batch: try_batch(batch, scratch, options), batches)
                for trial in trials]


def keep(trials: list[Trial], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "prelude.h").write_text(PRELUDE)
    for trial in trials:
        if trial.verdict() not in ("clean", "found"):
            own = folder / f"{trial.verdict()}_{trial.project.index}"
            trial.write(own)
            (own / "verdict.txt").write_text(trial.account())


def print_features(trials: list[Trial]) -> None:
    print(f"{'with':<12}{'programs':>9}{'false alarms':>14}{'buggy':>7}{'found':>7}")
    for feature in FEATURES:
        if chosen := [trial for trial in trials if trial.project.has(feature)]:
            alarms = sum(trial.verdict() == "false_alarm" for trial in chosen)
            buggy, found = sum(bool(trial.faults) for trial in chosen), sum(trial.is_found() for trial in chosen)
            print(f"{feature:<12}{len(chosen):>9}{alarms:>14}{buggy:>7}{found:>7}")


def report(trials: list[Trial], options: argparse.Namespace) -> bool:
    verdicts = Counter(trial.verdict() for trial in trials)
    buggy = [trial for trial in trials if trial.faults]
    missed = [trial for trial in buggy if not trial.is_found()]
    alarms = [trial for trial in trials if trial.verdict() == "false_alarm"]
    share = 1 - len(missed) / len(buggy) if buggy else 1
    print(f"seed {options.seed}: {len(trials)} programs, {len(trials) - len(buggy)} clean and {len(buggy)} buggy")
    print(f"false alarms: in {sum(not trial.faults for trial in alarms)} clean programs, "
          f"and in {sum(bool(trial.faults) for trial in alarms)} buggy ones")
    print(f"found: {len(buggy) - len(missed)} of {len(buggy)} ({share:.1%}), "
          f"{verdicts['found_twice']} with more than one finding; {verdicts['missed_silent']} missed in silence")
    print(f"not followed: buffers of {verdicts['not_followed']} clean programs")
    planted = Counter(trial.project.mistake for trial in buggy)
    for mistake, count in Counter(trial.project.mistake for trial in missed).most_common():
        print(f"    missed {count} of {planted[mistake]} {mistake}")
    print_features(trials)
    if options.keep:
        keep(trials, options.keep)
    elif alarms:
        shortest = min(alarms, key=lambda trial: len(trial.project.lines))
        print("the shortest with a false alarm (--keep writes its files):", shortest.account(), sep="\n")
    return not alarms and share >= options.share


def feature_set(text: str) -> set[str]:
    features = set(filter(None, text.split(",")))
    if unknown := features - set(FEATURES):
        raise argparse.ArgumentTypeError(f"no feature is called {min(unknown)}")
    if features & NEED_COUNTS and "counts" not in features:
        raise argparse.ArgumentTypeError(f"{min(features & NEED_COUNTS)} need counts")
    return features


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpulint", type=Path)
    parser.add_argument("--count", type=positive, default=2000, help="how many programs (default: 2000)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first program")
    parser.add_argument("--features", type=feature_set, metavar="A,B",
                        help=f"give every program just these, of {', '.join(FEATURES)} (default: each draws its own)")
    parser.add_argument("--share", type=float, default=0.9, help="of the bugs that must be found (default: 0.9)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write each program that gpulint gets wrong there")
    parser.add_argument("--cc", default=os.environ.get("CC", "cc"), help="the C compiler")
    parser.add_argument("--jobs", type=positive, default=CORES)
    options = parser.parse_args()
    try:
        return 0 if report(try_all(options), options) else 1
    except (RuntimeError, RunFailed, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
