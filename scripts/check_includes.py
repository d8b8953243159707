#!/usr/bin/env python3
"""Checks that the analyzer's includes run one way, and that only the frontend sees libclang."""

from __future__ import annotations

import argparse
import graphlib
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Iterator

# The parts of each folder, lowest first. A part may include those before it, and the folder's own files any of them.
LAYERS = {
    ".": ["base", "cache", "ir", "model", "report", "frontend", "project", "policy", "engine", "rules", "fix",
          "confirm", "server", "cli"],
    "engine": ["link", "logic", "state", "summary", "execute", "ownership", "checks", "store", "advice"],
    "frontend/lower": ["tree", "emit", "recovery", "cxx", "syntax"],
    "confirm": ["traces", "launch", "judge", "output"],
}
BUNDLED_HEADERS = "frontend/headers"  # declarations for the analysed programs, not the analyzer's code
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')

Name = PurePosixPath  # a file as an include spells it: `engine/link/program.h`, `rules/rule.h`


@dataclass(frozen=True)
class Include:
    source: Name
    target: Name
    place: str


def find_sources(root: Path) -> dict[Name, Path]:
    found = {}
    for folder, base in ((root / "analyzer", root / "analyzer"), (root / "rules", root)):
        found.update({Name(path.relative_to(base)): path for path in sorted(folder.rglob("*.[ch]"))})
    return {name: path for name, path in found.items() if not name.is_relative_to(BUNDLED_HEADERS)}


def read_includes(root: Path, sources: dict[Name, Path]) -> Iterator[Include]:
    by_path = {os.path.normpath(path): name for name, path in sources.items()}
    for name, path in sources.items():
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if match := INCLUDE.match(line):
                spellings = (os.path.normpath(folder / match[1]) for folder in (path.parent, root / "analyzer", root))
                target = next((by_path[spelling] for spelling in spellings if spelling in by_path), Name(match[1]))
                yield Include(name, target, f"{path.relative_to(root)}:{number}")


def part_of(name: Name, folder: str) -> str | None:
    """The subfolder of `folder` that holds the file; empty for the folder's own files, None for those outside."""
    if not name.is_relative_to(folder):
        return None
    parts = name.relative_to(folder).parts
    return parts[0] if len(parts) > 1 else ""


def unranked_folders(sources: dict[Name, Path]) -> list[str]:
    parts = {(folder, part) for folder in LAYERS for name in sources if (part := part_of(name, folder))}
    return [f"{Name(folder, part)} has no place in the order: add it to LAYERS in {Path(__file__).name}"
            for folder, part in sorted(parts) if part not in LAYERS[folder]]


def upward_includes(includes: list[Include]) -> Iterator[str]:
    for folder, parts in LAYERS.items():
        rank: dict[str | None, int] = {part: index for index, part in enumerate([*parts, ""])}
        for include in includes:
            source, target = part_of(include.source, folder), part_of(include.target, folder)
            if source in rank and target in rank and rank[source] < rank[target]:
                yield f"{include.place}: includes {include.target}, which is above {Name(folder, source or '')}"


def libclang_includes(includes: list[Include]) -> list[str]:
    return [f"{include.place}: includes {include.target}, which only the frontend may"
            for include in includes
            if include.target.is_relative_to("clang-c") and not include.source.is_relative_to("frontend")]


def engine_circle(includes: list[Include]) -> list[str]:
    """A module is a source with its header."""
    modules: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for include in includes:
        source, target = include.source.with_suffix(""), include.target.with_suffix("")
        if source != target and source.is_relative_to("engine") and target.is_relative_to("engine"):
            modules.add(str(target), str(source))
    try:
        modules.prepare()
    except graphlib.CycleError as error:
        return ["modules include each other in a circle: " + " -> ".join(error.args[1])]
    return []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, nargs="?", default=Path(__file__).resolve().parents[1], help="a checkout")
    root = parser.parse_args().root.resolve()
    sources = find_sources(root)
    if not sources:
        parser.error(f"{root} has no sources under analyzer/ or rules/")
    includes = list(read_includes(root, sources))
    own = [include for include in includes if include.target in sources]
    faults = [*unranked_folders(sources), *upward_includes(own), *libclang_includes(includes), *engine_circle(own)]
    for fault in faults:
        print(f"error: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
