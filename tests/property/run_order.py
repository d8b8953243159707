#!/usr/bin/env python3
"""Checks that the names and the order of files and functions change no finding and no buffer that is not followed."""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from random import Random

from scenes import SCENES

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
from analysis import CORES, REPOSITORY, SOURCE_SUFFIXES, analyse  # noqa: E402
from fixture import read_programs  # noqa: E402

FILES = 4
HELPERS = [
    "void *device_bytes(void) { void *p; if (cudaMalloc(&p, 8)) abort(); return p; }",
    "void *host_bytes(size_t n) { void *p = calloc(1, n); if (!p) abort(); return p; }",
]
PRELUDE = ["#include <cuda_runtime_api.h>", "void abort(void), free(void *), *calloc(size_t, size_t);"]
PLACE = re.compile(r"([\w./-]+\.(?:c|cu|cpp)):(\d+)")

Line = tuple[str, str]  # where it is in the original, and its text
Answer = Counter[str]


@dataclass(frozen=True)
class Project:
    name: str
    files: dict[str, list[Line]]  # in the order of the command line
    options: list[str]
    has_movable_lines: bool = False  # each line of a source, after its include, is a function


def numbered(files: dict[str, list[str]]) -> dict[str, list[Line]]:
    return {name: [(f"{name}:{n}", text) for n, text in enumerate(lines, 1)] for name, lines in files.items()}


def generated(seed: int, number: int) -> Project:
    """One of each scene, with the functions dealt out among the files."""
    random = Random(f"{seed} {number}")
    header, functions = list(PRELUDE), list(HELPERS)
    for index, make in enumerate(SCENES):
        scene = make(random)
        header.append(scene.declarations.replace("@", f"_{index}"))
        functions += [function.replace("@", f"_{index}") for function in scene.functions]
    header += [function.split(" {")[0] + ";" for function in functions]
    random.shuffle(functions)
    sources = {f"part{i}.c": ['#include "all.h"', *functions[i::FILES]] for i in range(FILES)}
    return Project(f"program-{number}", numbered({"all.h": header, **sources}), [], has_movable_lines=True)


def from_fixtures() -> list[Project]:
    """The buggy program of each fixture that has several sources."""
    folders = sorted(path for path in (REPOSITORY / "tests" / "fixtures").glob("*/*") if path.is_dir())
    programs = {folder.name: read_programs(folder)[0] for folder in folders}
    return [Project(name, numbered(program.files), program.options) for name, program in programs.items()
            if sum(file.endswith(SOURCE_SUFFIXES) for file in program.files) > 1]


def rearranged(project: Project, random: Random, is_reversed: bool) -> Project:
    """Sources get new names, which sort in the new order, and stay in their folders."""
    def reorder(count: int) -> list[int]:
        return list(reversed(range(count))) if is_reversed else random.sample(range(count), count)

    sources = sorted(name for name in project.files if name.endswith(SOURCE_SUFFIXES))
    files = {name: lines for name, lines in project.files.items() if name not in sources}
    for position, index in enumerate(reorder(len(sources))):
        lines = project.files[sources[index]]
        if project.has_movable_lines:
            lines = [lines[0], *(lines[1 + i] for i in reorder(len(lines) - 1))]
        files[str(PurePosixPath(sources[index]).with_stem(f"moved{position:02}"))] = lines
    return Project(project.name, files, project.options)


def write(project: Project, folder: Path) -> None:
    (folder / ".git").mkdir(parents=True, exist_ok=True)
    for name, lines in project.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("".join(text + "\n" for _, text in lines), encoding="utf-8")


def answer(gpulint: Path, project: Project, folder: Path) -> Answer:
    """The findings and the listed buffers, with every place as in the original."""
    def original(place: re.Match[str]) -> str:
        lines = project.files.get(place[1])
        return lines[int(place[2]) - 1][0] if lines else place[0]

    write(project, folder)
    sources = [name for name in project.files if name.endswith(SOURCE_SUFFIXES)]
    result = analyse(gpulint, folder, ["--cuda-path", "none", *sources, *project.options])
    said = [f"{f.file}:{f.line}: {f.level} {f.rule}: {f.message}" for f in result.findings]
    said += [f"{e.file}:{e.line}: `{e.buffer}` is not followed: {e.reason}" for e in result.not_followed]
    said += [f"gap {gap.kind}" for gap in result.gaps]
    return Counter(PLACE.sub(original, text) for text in said)


def check(gpulint: Path, project: Project, seed: int, orders: int, scratch: Path) -> list[str]:
    wanted = answer(gpulint, project, scratch / project.name / "original")
    if project.has_movable_lines and (not wanted or any(text.startswith("gap ") for text in wanted)):
        return ["it must parse and have a finding, or the comparison shows nothing"]
    random = Random(f"{seed} {project.name}")
    for order in range(orders):
        other = rearranged(project, random, is_reversed=order == 0)
        got = answer(gpulint, other, scratch / project.name / f"order-{order}")
        if got != wanted:
            return [f"only in the original: {text}" for text in wanted - got] + [
                f"only in order {order}: {text}" for text in got - wanted]
    return []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpulint", type=Path)
    parser.add_argument("--count", type=int, default=12, help="programs to generate")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the programs")
    options = parser.parse_args()
    projects = [generated(options.seed, number) for number in range(options.count)] + from_fixtures()

    with tempfile.TemporaryDirectory(prefix="gpulint-order-") as scratch, ThreadPoolExecutor(CORES) as pool:
        folder = options.keep or Path(scratch)
        results = list(pool.map(
            lambda p: check(options.gpulint, p, options.seed, 3 if p.has_movable_lines else 1, folder), projects))
    for project, faults in zip(projects, results):
        if faults:
            print(f"FAIL {project.name}", *faults, sep="\n    ")
    failed = sum(map(bool, results))
    print(f"{len(projects) - failed} programs gave the same answer in every order, {failed} did not")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
