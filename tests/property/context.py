"""A module that keeps buffers in globals, from `@context_start` to `@context_stop`."""

from __future__ import annotations

from functools import cached_property

from containers import ContainerType
from owners import Container, Variable
from project import line
from source import Code, Line, block, plain
from tensors import Tensors

MODULE = "context"
FIXED_BUFFERS = [("staging", "cudaMallocHost", "cudaFreeHost"), ("seeds", "cudaMalloc", "cudaFree")]


class Context:
    """It always has two buffers, so that a shutdown which leaves one out is still a shutdown."""

    def __init__(self, tensors: Tensors) -> None:
        self.tensors, self.project = tensors, tensors.project
        self._start: Code = []
        self._stop: Code = []
        self._is_struct = self.project.chance(0.3)
        self._members: list[str] = []
        self.scratch = Variable(self.project, "scratch")  # stands for whatever the module lends
        self.latest = Variable(self.project, "latest")  # and for whatever it is given
        for stem, allocate, free in FIXED_BUFFERS:
            place = self._global("float *{}", stem)
            self._start.append(line(f"CHECK({allocate}((void **)&{place}, {self.scratch.size}));"))
            self._stopping(place, f"{free}({place});")

    def _global(self, declaration: str, stem: str) -> str:
        if self._is_struct:
            self._members.append(f"{declaration.format(stem)};")
            return f"@context.{stem}"
        self.project.variable(MODULE, declaration, f"@{stem}")
        return f"@{stem}"

    def _stopping(self, place: str, release: str) -> None:
        self._stop += [line(release, global_left=";"), line(f"{place} = NULL;")]

    @cached_property
    def workspace(self) -> str:
        """Lends device memory that only grows."""
        data, size = self._global("float *{}", "work"), self._global("size_t {}", "work_bytes")
        grow = [line(f"cudaFree({data});", old_workspace_kept=";"),
                *plain(f"CHECK(cudaMalloc((void **)&{data}, bytes));", f"{size} = bytes;")]
        body = block(f"if (bytes > {size})", grow) + plain(f"return {data};")
        self.project.export(MODULE, "float *@workspace(size_t bytes)", body)
        self._stopping(data, f"cudaFree({data});")
        self._stop += plain(f"{size} = 0;")
        return "@workspace"

    @cached_property
    def ones(self) -> str:
        """Lends a tensor that is made at the first call."""
        place = self._global(f"{self.tensors.pointer}{{}}", "cached_ones")
        make = f"{place} = {self.tensors.new}({self.scratch.size});"
        body = [line(f"if (!{place}) {make}", made_each_time=make), line(f"return {place};")]
        self.project.export(MODULE, f"{self.tensors.pointer}@ones(void)", body)
        self._stopping(place, self.tensors.release(place, True))
        return "@ones"

    @cached_property
    def remember(self) -> str:
        """Takes over a tensor, and keeps it until the next."""
        place = self._global(f"{self.tensors.pointer}{{}}", "latest")
        body = [self.tensors.released(place, "old_global_kept", True), line(f"{place} = tensor;")]
        self.project.export(MODULE, f"void @remember({self.tensors.pointer}tensor)", body)
        self._stopping(place, self.tensors.release(place, True))
        return "@remember"

    def history(self, kind: ContainerType) -> Container:
        """A container that every module sees."""
        history = Container(kind, [], may_be_on_heap=False)
        history.name = f"@{history.name}"
        self.project.variable(MODULE, f"{kind.name} {{}}", history.name, is_shared=True)
        self._stop += [line(f"{kind.destroy}({history.address});", global_left=";"),
                       Line(f"{history.name} = ({kind.name}){{0}};")]
        return history

    def finish(self) -> None:
        if self._is_struct:
            self.project.struct("@Context", self._members)
            self.project.variable(MODULE, "@Context {}", "@context")
        self.project.export(MODULE, "void @context_start(void)", self._start)
        self.project.export(MODULE, "void @context_stop(void)", self._stop)
