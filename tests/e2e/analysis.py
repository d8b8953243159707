"""Runs gpulint for a test, and reads its SARIF log."""

from __future__ import annotations

import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Sequence
from urllib.parse import unquote

REPOSITORY = Path(__file__).resolve().parents[2]
SOURCE_SUFFIXES = (".c", ".cu", ".cpp")
CORES = len(os.sched_getaffinity(0))
HANG_SECONDS = 300  # only a guard: no test depends on the machine's speed


class RunFailed(Exception):
    """gpulint crashed, hung, wrote no log, or gave an exit status that its log does not call for."""


@dataclass(frozen=True)
class Finding:
    rule: str
    level: str
    is_advice: bool
    file: str
    line: int
    message: str
    text: str  # all that the text format would say: message, label, notes and help


@dataclass(frozen=True)
class Gap:
    kind: str
    message: str


@dataclass(frozen=True)
class NotFollowed:
    buffer: str
    file: str
    line: int
    reason: str


@dataclass(frozen=True)
class Analysis:
    findings: list[Finding]
    gaps: list[Gap]
    log: dict[str, Any]
    not_followed: list[NotFollowed] = field(default_factory=list)


def _plain(message: dict[str, str]) -> str:
    """A SARIF message without its escapes, and without the links to the trace."""
    return message["text"].split(" See: [")[0].replace("{{", "{").replace("}}", "}")


def _finding(result: dict[str, Any], rules: list[dict[str, Any]]) -> Finding:
    location = result["locations"][0]
    properties = result["properties"]
    message = _plain(result["message"])
    label = _plain(location.get("message", {"text": ""}))
    words = [message, label, *properties.get("notes", []), properties.get("help", ""), properties.get("lineToAdd", "")]
    return Finding(
        rule=result["ruleId"],
        level=result["level"],
        is_advice=rules[result["ruleIndex"]]["defaultConfiguration"]["level"] == "note",
        file=unquote(location["physicalLocation"]["artifactLocation"]["uri"]),
        line=location["physicalLocation"]["region"]["startLine"],
        message=message,
        text="\n".join(filter(None, words)),
    )


def analyse(gpulint: Path, folder: Path, arguments: Sequence[str]) -> Analysis:
    command = [str(gpulint.resolve()), "--format", "sarif", "--no-fixes", "--no-cache", "-j", "1", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=HANG_SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise RunFailed(f"no answer in {HANG_SECONDS} s") from error
    outcome = f"exit status {done.returncode}\n{done.stderr.decode(errors='replace')[-3000:]}"
    try:
        log = json.loads(done.stdout)
    except ValueError as error:
        raise RunFailed(f"no SARIF log; {outcome}") from error

    run = log["runs"][0]
    findings = [_finding(result, run["tool"]["driver"]["rules"]) for result in run["results"]]
    notifications = run["invocations"][0]["toolExecutionNotifications"]
    gaps = [Gap(notice["descriptor"]["id"], _plain(notice["message"])) for notice in notifications]
    due = 2 if any(gap.kind == "file-failed" for gap in gaps) else int(any(f.level != "note" for f in findings))
    if done.returncode != due:
        raise RunFailed(f"the log calls for exit status {due}, not {outcome}")
    listed = run.get("properties", {}).get("notFollowed", [])
    return Analysis(findings, gaps, log, [NotFollowed(e["buffer"], e["file"], e["line"], e["reason"]) for e in listed])


def gpulint_under_test() -> Path:
    """CTest names the program in the environment."""
    return Path(os.environ.get("GPULINT", REPOSITORY / "build" / "gpulint"))
