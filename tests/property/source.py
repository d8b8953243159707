"""A generated program as lines of C. Each line knows its buffers, and the ways in which it could be wrong."""

from __future__ import annotations

import random
from dataclasses import dataclass, field


@dataclass
class Line:
    text: str
    buffers: frozenset[int] = frozenset()
    mistakes: dict[str, str] = field(default_factory=dict)  # the name of a mistake, and the line with it


Code = list[Line]


def plain(*texts: str) -> Code:
    return [Line(text) for text in texts]


def block(head: str, body: Code) -> Code:
    return [Line(f"{head} {{".lstrip()), *body, Line("}")]


def indented(code: Code) -> str:
    rows, depth = [], 0
    for line in code:
        depth -= line.text.startswith("}")
        rows.append("    " * depth + line.text + "\n")
        depth += line.text.endswith("{")
    return "".join(rows)


class Program:
    """Everything at file scope starts with the program's prefix, so that many programs fit in one file."""

    def __init__(self, seed: int, index: int) -> None:
        self.random = random.Random(f"{seed}/{index}")
        self.index = index
        self.entry = f"p{index}_run"
        self.lines: Code = []
        self.mistake = ""
        self.buffer_count = 0
        self._name_count = 0
        self._planted: tuple[Line, str] | None = None  # the changed line, and its right text

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def new_buffer(self) -> int:
        self.buffer_count += 1
        return self.buffer_count

    def local_name(self, stem: str) -> str:
        self._name_count += 1
        return f"{stem}{self._name_count}"

    def global_name(self, stem: str) -> str:
        return f"p{self.index}_{self.local_name(stem)}"

    def define(self, head: str, body: Code) -> None:
        self.lines += block(head, body)

    def condition(self) -> str:
        """Only 0, 1 and 2 are compared with, which is what allocator.c's inputs cover."""
        form = self.random.choice(["{}", "{}", "!{}", "{} > 0", "{} > 1", "{} == 1", "{} != 2", "{} < 2"])
        return form.format(self.random.choice("abc"))

    def plant_mistake(self) -> None:
        """Picks the kind first, so that rare kinds get their share. Only a run shows whether it is a bug."""
        self.mistake = self.random.choice(sorted({name for line in self.lines for name in line.mistakes}))
        line = self.random.choice([line for line in self.lines if self.mistake in line.mistakes])
        self._planted = (line, line.text)
        line.text = line.mistakes[self.mistake]

    def is_planted(self, line: Line) -> bool:
        return self._planted is not None and line is self._planted[0]

    def drop_mistake(self) -> None:
        if self._planted:
            self._planted[0].text = self._planted[1]
        self.mistake, self._planted = "", None

    def drop_mistake_in_helper(self) -> None:
        """For a mistake that no run shows. A helper with it may be wrong for another caller, and so not clean."""
        entry = next(i for i, line in enumerate(self.lines) if line.text.startswith(f"int {self.entry}("))
        if any(self.is_planted(line) for line in self.lines[:entry]):
            self.drop_mistake()

    def text(self) -> str:
        return indented(self.lines)
