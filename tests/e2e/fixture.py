"""Reads a fixture's markers, and compares what they expect with an analysis. tests/README.md has the format."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from analysis import SOURCE_SUFFIXES, Analysis, Finding, NotFollowed

BUGGY_ONLY, FIXED_ONLY = "//-", "//+"
MARKER = re.compile(r"\s*// ((?:expect|known|not-followed)[\w-]*|says|options|notes): *")
RULES = re.compile(r"[a-z|-]+")
KNOWN_MISS = re.compile(r"([a-z|-]+), (?:unlisted|listed as `(.+)`)")
FOR_ONE_TWIN = re.compile(r"(not-followed|known-false-alarm)-(buggy|fixed)")


class BadFixture(Exception):
    """The markers make no sense."""


@dataclass
class Expectation:
    file: str
    line: int
    rules: list[str]  # any one of them
    level: str | None  # None for a warning, an error or advice
    phrases: list[str] = field(default_factory=list)

    def is_met_by(self, finding: Finding) -> bool:
        right_level = finding.level == self.level if self.level else finding.level != "note" or finding.is_advice
        return right_level and finding.rule in self.rules and (finding.file, finding.line) == (self.file, self.line)

    def unsaid(self, finding: Finding) -> list[str]:
        return [phrase for phrase in self.phrases if phrase not in finding.text]


@dataclass
class KnownMiss:
    """A real bug that gets no finding."""

    bug: Expectation
    listed_as: str | None  # the buffer's name among those not followed


@dataclass
class Listing:
    """A line where buffers are listed as not followed."""

    file: str
    line: int
    words: str  # part of the reason

    def is_met_by(self, entry: NotFollowed) -> bool:
        return (entry.file, entry.line) == (self.file, self.line) and self.words in entry.reason


@dataclass
class Program:
    """The buggy program of a fixture, or its fixed twin."""

    is_fixed: bool
    files: dict[str, list[str]] = field(default_factory=dict)
    fixture_lines: dict[str, list[int]] = field(default_factory=dict)  # where each of those lines came from
    options: list[str] = field(default_factory=list)
    expectations: list[Expectation] = field(default_factory=list)
    known_misses: list[KnownMiss] = field(default_factory=list)
    false_alarms: list[Expectation] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    expected_gaps: set[str] = field(default_factory=set)
    checks_notes: bool = False

    def write(self, folder: Path) -> None:
        for name, lines in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")

    def arguments(self) -> list[str]:
        flags = self.options.index("--") if "--" in self.options else len(self.options)
        sources = [name for name in self.files if name.endswith(SOURCE_SUFFIXES)]
        return self.options[:flags] + sources + self.options[flags:]

    def place(self, file: str, line: int) -> str:
        """A line of this program, numbered as in the fixture."""
        numbers = self.fixture_lines.get(file, [])
        return f"{file}:{numbers[line - 1] if line <= len(numbers) else line}"


LEVEL_OF_MARKER = {"expect": None, "expect-note": "note", "expect-warning": "warning", "expect-error": "error"}


def _apply_bug_marker(program: Program, name: str, marker: str, value: str) -> None:
    line = len(program.files[name])
    if marker in LEVEL_OF_MARKER and RULES.fullmatch(value):
        program.expectations.append(Expectation(name, line, value.split("|"), LEVEL_OF_MARKER[marker]))
    elif marker == "known-miss" and (miss := KNOWN_MISS.fullmatch(value)):
        program.known_misses.append(KnownMiss(Expectation(name, line, miss[1].split("|"), None), miss[2]))
    elif marker == "says" and value and program.expectations:
        program.expectations[-1].phrases.append(value)
    else:
        raise BadFixture(f"{name}: cannot use the marker `// {marker}: {value}`")


def _apply_marker(program: Program, name: str, marker: str, value: str, is_shared_line: bool) -> None:
    program.checks_notes |= marker in ("expect-note", "notes")
    line = len(program.files[name])
    if scoped := FOR_ONE_TWIN.fullmatch(marker):
        if program.is_fixed == (scoped[2] == "fixed"):
            _apply_marker(program, name, scoped[1], value, is_shared_line)
    elif marker == "options":
        program.options += value.split()
    elif marker == "expect-gap":
        program.expected_gaps.add(value)
    elif marker == "not-followed" and value:
        program.listings.append(Listing(name, line, value))
    elif marker == "known-false-alarm" and RULES.fullmatch(value):
        program.false_alarms.append(Expectation(name, line, value.split("|"), None))
    elif (marker, value) != ("notes", "none") and not (program.is_fixed and is_shared_line):
        _apply_bug_marker(program, name, marker, value)


def _read_file(program: Program, name: str, text: str) -> None:
    program.files[name], program.fixture_lines[name] = [], []
    for number, line in enumerate(text.splitlines(), 1):
        buggy_only, fixed_only = line.rstrip().endswith(BUGGY_ONLY), line.startswith(FIXED_ONLY)
        if buggy_only if program.is_fixed else fixed_only:
            program.checks_notes |= "// expect-note:" in line
            continue
        code, *markers = MARKER.split(line.rstrip().removesuffix(BUGGY_ONLY).removeprefix(FIXED_ONLY))
        program.files[name].append(code.rstrip())
        program.fixture_lines[name].append(number)
        for marker, value in zip(markers[::2], markers[1::2]):
            _apply_marker(program, name, marker, value.strip(), is_shared_line=not fixed_only)


def read_programs(fixture: Path) -> list[Program]:
    """The buggy program, and its fixed twin if that differs."""
    base = fixture if fixture.is_dir() else fixture.parent
    paths = sorted(path for path in fixture.rglob("*") if path.is_file()) if fixture.is_dir() else [fixture]
    buggy, fixed = Program(is_fixed=False), Program(is_fixed=True)
    for path in paths:
        for program in (buggy, fixed):
            _read_file(program, path.relative_to(base).as_posix(), path.read_text(encoding="utf-8"))
    if not buggy.expectations and not buggy.known_misses:
        raise BadFixture("it expects only silence, which an analysis that does nothing gives: add a twin with the bug")
    if buggy.files != fixed.files or buggy.options != fixed.options:
        return [buggy, fixed]
    if buggy.known_misses or any(expectation.level != "note" for expectation in buggy.expectations):
        raise BadFixture("it expects a finding, but has no fixed twin")
    return [buggy]


def _finding_faults(program: Program, analysis: Analysis) -> list[str]:
    found = []
    unexplained = list(analysis.findings)
    for expectation in program.expectations + program.false_alarms:
        place = program.place(expectation.file, expectation.line)
        candidates = [finding for finding in unexplained if expectation.is_met_by(finding)]
        if not candidates:
            outcome = "no longer gives the false alarm" if expectation in program.false_alarms else "missed"
            found.append(f"{place}: {outcome} {'|'.join(expectation.rules)}")
            continue
        finding = min(candidates, key=lambda candidate: len(expectation.unsaid(candidate)))
        unexplained.remove(finding)
        found += [f"{place}: does not say {phrase!r}: {finding.text!r}" for phrase in expectation.unsaid(finding)]
    for finding in unexplained:
        if finding.level != "note" or finding.is_advice or program.checks_notes:
            place = program.place(finding.file, finding.line)
            found.append(f"{place}: unexpected {finding.level} {finding.rule}: {finding.message}")
    return found


def _known_miss_faults(program: Program, analysis: Analysis) -> list[str]:
    found = []
    for miss in program.known_misses:
        place = program.place(miss.bug.file, miss.bug.line)
        if any(miss.bug.is_met_by(finding) for finding in analysis.findings):
            found.append(f"{place}: the known miss is found: mark it with `expect`")
        elif miss.listed_as and all(entry.buffer != miss.listed_as for entry in analysis.not_followed):
            found.append(f"{place}: the known miss is not listed as `{miss.listed_as}`")
    return found


def _listing_faults(program: Program, analysis: Analysis) -> list[str]:
    unmet = [
        f"{program.place(listing.file, listing.line)}: nothing is listed as not followed for {listing.words!r}"
        for listing in program.listings
        if not any(listing.is_met_by(entry) for entry in analysis.not_followed)
    ]
    return unmet + [
        f"{program.place(entry.file, entry.line)}: `{entry.buffer}` is not followed: {entry.reason}"
        for entry in analysis.not_followed
        if not any(listing.is_met_by(entry) for listing in program.listings)
    ]


def _gap_faults(program: Program, analysis: Analysis) -> list[str]:
    kinds = {gap.kind for gap in analysis.gaps}
    missed = [f"missed the gap {kind}" for kind in sorted(program.expected_gaps - kinds)]
    unexpected = [gap for gap in analysis.gaps if gap.kind not in program.expected_gaps]
    return missed + [f"unexpected gap {gap.kind}: {gap.message}" for gap in unexpected]


def faults(program: Program, analysis: Analysis) -> list[str]:
    """Every way in which an analysis differs from what the program's markers expect."""
    checks = (_finding_faults, _known_miss_faults, _listing_faults, _gap_faults)
    return [fault for check in checks for fault in check(program, analysis)]
