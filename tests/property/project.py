"""A generated program with a framework of its own: a header and modules, in one file or in several."""

from __future__ import annotations

from collections import defaultdict
from typing import Collection

from source import Code, Line, Program, block, indented, plain

# What a program may be built from, and the share of programs that have it.
FEATURES = {"counts": 0.75, "contracts": 0.5, "views": 0.5, "graphs": 0.4, "containers": 0.5, "pools": 0.25,
            "globals": 0.3, "files": 0.5}
NEED_COUNTS = {"views", "graphs"}
TRAINING = "train"  # the module that uses the framework


class Probe(Line):
    """A line that tells the allocator what happens. It is run, and gpulint does not see it."""


def line(text: str, **mistakes: str) -> Line:
    """A line of the framework, which may touch any buffer."""
    return Line(text, mistakes=mistakes)


class Project(Program):
    """In any text, `@` stands for the prefix that keeps the names of two programs apart."""

    def __init__(self, seed: int, index: int, features: Collection[str] | None) -> None:
        super().__init__(seed, index)
        drawn = {name for name, share in FEATURES.items() if self.chance(share)}
        self.features = set(features) if features is not None else drawn if "counts" in drawn else drawn - NEED_COUNTS
        self.header: Code = []
        self._prototypes: Code = []
        self._modules: dict[str, Code] = defaultdict(list)
        self._globals: list[str] = []
        self._relations: list[tuple[set[int], bool]] = []

    def has(self, feature: str) -> bool:
        return feature in self.features

    def define(self, head: str, body: Code) -> None:
        self._modules[TRAINING] += block(head, body)

    def export(self, module: str, head: str, body: Code) -> None:
        """Defines a function that any module may call."""
        linkage = "" if self.has("files") else "static "
        self._prototypes.append(Line(f"{linkage}{head};"))
        self._modules[module] += block(linkage + head, body)

    def export_small(self, module: str, head: str, body: Code) -> None:
        """The same, but perhaps inline in the header."""
        if self.chance(0.3):
            self._prototypes += block(f"static inline {head}", body)
        else:
            self.export(module, head, body)

    def macro(self, head: str, text: str) -> None:
        self.header.append(Line(f"#define {head} {text}"))

    def struct(self, name: str, members: list[str]) -> None:
        self.header += plain(f"typedef struct {name} {{", *members, f"}} {name};")

    def variable(self, module: str, declaration: str, name: str, is_shared: bool = False) -> None:
        """Defines a global that starts as zero. `declaration` has `{}` for the name."""
        self._globals.append(name)
        if is_shared:
            self._prototypes.append(Line(f"extern {declaration.format(name)};"))
        self._modules[module].insert(0, Line(f"{'' if is_shared else 'static '}{declaration.format(name)};"))

    def relate(self, buffer: int, other: int, is_same_memory: bool) -> None:
        """Records that two buffers may be the same memory, as with aliases and views, or that one keeps the other."""
        self._relations.append(({buffer, other}, is_same_memory))

    def related(self, buffers: Collection[int], only_same_memory: bool) -> set[int]:
        pairs = [pair for pair, is_same_memory in self._relations if is_same_memory or not only_same_memory]
        found = set(buffers)
        while more := {buffer for pair in pairs if pair & found for buffer in pair} - found:
            found |= more
        return found

    def finish(self) -> None:
        self.header += self._prototypes
        self.lines = self.header + [line for code in self._modules.values() for line in code]

    def files(self) -> dict[str, Code]:
        """What gpulint sees, in a folder beside prelude.h."""
        start = plain('#include "../prelude.h"')
        if self.has("files"):
            files = {f"{name}.c": plain('#include "framework.h"') + code for name, code in self._modules.items()}
            files["framework.h"] = start + self.header
        else:
            files = {f"{TRAINING}.c": start + self.lines}
        return {name: [line for line in code if not isinstance(line, Probe)] for name, code in files.items()}

    def spelled(self, code: Code) -> str:
        return indented(code).replace("@", f"p{self.index}_")

    def text(self) -> str:
        """What is run: the same lines in one piece, and a start that clears the globals of the run before."""
        reset = plain(*(f"__builtin_memset(&{name}, 0, sizeof {name});" for name in self._globals))
        start = block("static int @start(int a, int b, int c)", reset + plain(f"return {self.entry}(a, b, c);"))
        return self.spelled(self.lines + start)
