"""Random edits, as a person might make them: the result need not be right, or even compile."""

from __future__ import annotations

import re
from random import Random
from typing import Callable

Files = dict[str, str]
STATEMENT = re.compile(r"[^;{}]*[=(][^;{}]*;")
CODE_SUFFIXES = (".c", ".cu", ".cpp", ".h", ".hpp", ".cuh")


def _replace_one(random: Random, text: str, pattern: str | re.Pattern[str], new: Callable[[str], str]) -> str:
    matches = [match for match in re.finditer(pattern, text) if not match[0].lstrip().startswith(("#", "/"))]
    if not matches:
        return text
    match = random.choice(matches)
    return text[:match.start()] + new(match[0]) + text[match.end():]


def _swap_name(random: Random, text: str, pattern: str) -> str:
    return _replace_one(random, text, pattern, lambda _: str(random.choice(re.findall(pattern, text))))


EDITS: list[Callable[[Random, str], str]] = [
    lambda random, text: _replace_one(random, text, STATEMENT, lambda _: ";"),
    lambda random, text: _replace_one(random, text, STATEMENT, lambda old: "\n" * old.count("\n") + ";"),
    lambda random, text: _replace_one(random, text, STATEMENT, lambda old: old + old),
    lambda random, text: _replace_one(random, text, STATEMENT, lambda old: "\n" + old),
    lambda random, text: _replace_one(random, text, r"\b\w+\(", lambda old: " " + old),
    lambda random, text: _replace_one(random, text, r"\b\d+\b", lambda old: "1" if old == "0" else "0"),
    lambda random, text: _replace_one(random, text, r"[=!]=", lambda old: "==" if old == "!=" else "!="),
    lambda random, text: _swap_name(random, text, r"(?<=->)\w+"),
    lambda random, text: _swap_name(random, text, r"(?<=[;{] )\w+(?=\()|(?<=    )\w+(?=\()"),
    lambda random, text: "\n" * random.randint(1, 3) + text,
]


def edited(random: Random, files: Files) -> Files:
    names = sorted(name for name in files if name.endswith(CODE_SUFFIXES))
    name = random.choice(names)
    return {**files, name: random.choice(EDITS)(random, files[name])}


def history(random: Random, versions: list[Files], length: int) -> list[Files]:
    """The versions in turn, and then edits. Every few edits it goes back to a version, before damage builds up."""
    steps = list(versions)
    for step in range(length):
        steps.append(edited(random, steps[-1] if step % 3 else random.choice(versions)))
    return steps
