"""The variables of a training function: references to tensors, and containers of them."""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from typing import Callable

from containers import ContainerType
from project import Project
from resources import WayOut, checked
from source import Code, Line, block, plain
from tensors import Tensors


class Variable:
    """It has a buffer's number. A finding at one of its lines must be about that buffer, or a related one."""

    def __init__(self, project: Project, stem: str) -> None:
        self.project = project
        self.number = project.new_buffer()
        self.name, self.size, self.tags = f"{stem}{self.number}", 16 * self.number, frozenset([self.number])

    def line(self, text: str, **mistakes: str) -> Line:
        return Line(text, self.tags, mistakes)

    def tagged(self, line: Line, *others: Variable) -> Line:
        return replace(line, buffers=self.tags.union(*(other.tags for other in others)))

    def may_be(self, other: Variable) -> None:
        self.project.relate(self.number, other.number, is_same_memory=True)

    def may_keep(self, other: Variable) -> None:
        self.project.relate(self.number, other.number, is_same_memory=False)

    def some_input(self) -> str:
        return self.project.random.choice("abc")


class Reference(Variable):
    """A tensor that the function owns: a new one, or one that comes from `sources`, which outlive its acquisition."""

    def __init__(self, tensors: Tensors, sources: list[Reference]) -> None:
        super().__init__(tensors.project, "t")
        self.tensors, self.sources = tensors, sources
        self.is_borrowed = self.may_be_null = self._is_declared = False

    def as_parameter(self) -> Reference:
        twin = copy(self)
        twin.is_borrowed = True
        return twin

    def declare(self, as_empty: bool) -> Code:
        """Unless it must start empty, its acquisition declares it."""
        self.may_be_null = self._is_declared = as_empty
        return [self.line(f"{self.tensors.pointer}{self.name} = NULL;")] if as_empty else []

    def _store(self) -> str:
        return f"{'' if self._is_declared else self.tensors.pointer}{self.name} = {{}};"

    def _assign(self, value: str) -> Code:
        return [self.line(self._store().format(value))]

    def acquire(self, way_out: WayOut | None) -> Code:
        project = self.project
        if self.sources and project.chance(0.75):
            return self.derive(project.random.choice(self.sources))
        if project.chance(0.4):  # it outlives its source
            source = Reference(self.tensors, [])
            return source.create(way_out) + self.derive(source) + source.release()
        return self.create(way_out)

    def create(self, way_out: WayOut | None) -> Code:
        tensors, style = self.tensors, self.project.random.random()
        if way_out is None or not self.project.has("contracts") or style < 0.6:
            return self._assign(f"{tensors.new}({self.size})")
        if style < 0.8:
            return self._assign(f"{tensors.try_new}({self.size})") + block(f"if (!{self.name})", way_out.code())
        start = [] if self._is_declared else [self.line(f"{tensors.pointer}{self.name};")]
        return start + checked(self.project, f"{tensors.new_into}(&{self.name}, {self.size})", self.tags, way_out)

    def derive(self, source: Reference) -> Code:
        project = self.project
        ways: list[Callable[[Reference], Code]] = [self._computed, self._shared]
        ways += [self._computed] * 2 if project.has("graphs") else []
        ways += [self._viewed] * 3 if project.has("views") else []
        ways += [self._made_contiguous, self._moved] if project.has("contracts") else []
        return project.random.choice(ways)(source)

    def _computed(self, source: Reference) -> Code:
        other = self.project.random.choice([source, *self.sources])
        if self.project.has("graphs"):
            self.may_keep(source)
            self.may_keep(other)
        if self.project.chance(0.4):
            return self._assign(f"{self.tensors.layer}({source.name}, {self.size})")
        return self._assign(f"{self.tensors.add}({source.name}, {other.name}, {self.size})")

    def _shared(self, source: Reference) -> Code:
        self.may_be(source)
        return [self.tagged(self.tensors.sharing(source.name, self._store(), self.size))]

    def _viewed(self, source: Reference) -> Code:
        self.may_be(source)
        return self._assign(f"{self.tensors.view}({source.name}, {self.project.random.choice('01a')})")

    def _made_contiguous(self, source: Reference) -> Code:
        self.may_be(source)
        return self._assign(f"{self.tensors.contiguous}({source.name}, {self.some_input()}, {self.size})")

    def _moved(self, source: Reference) -> Code:
        self.may_be(source)
        store = self._store().format(f"{self.tensors.move}({{}}, {self.some_input()}, {self.size})")
        return [self.tagged(self.tensors.sharing(source.name, store, self.size))]

    def use(self) -> Code:
        text = self.tensors.use(self.name)
        return [self.line(text, early_release=f"{self.tensors.release(self.name)} {text}")]

    def release(self) -> Code:
        tensors, name = self.tensors, self.name
        if self.project.chance(0.15):
            return [self.line(f"{tensors.clear}(&{name});", no_release=";", only_cleared=f"{name} = NULL;")]
        text = tensors.release(name, self.may_be_null)
        line = self.line(text, no_release=";", second_release=f"{text} {text}",
                         late_use=f"{text} if ({name}) {tensors.use(name)}")
        if tensors.type:
            line.mistakes["shell_only"] = f"free({name});"
        return [line]


class Container(Variable):
    """A container on the stack or on the heap. A function may also be lent one, or use a global one."""

    def __init__(self, kind: ContainerType, sources: list[Reference], may_be_on_heap: bool = True) -> None:
        super().__init__(kind.project, kind.stem)
        self.kind, self.tensors, self.sources = kind, kind.tensors, sources
        self.is_pointer = may_be_on_heap and self.project.chance(0.4)

    def as_parameter(self) -> Container:
        twin = copy(self)
        twin.name, twin.is_pointer = self.name.lstrip("@"), True
        return twin

    @property
    def address(self) -> str:
        return self.name if self.is_pointer else f"&{self.name}"

    def _call(self, function: str, *more: str) -> str:
        key = self.project.random.choice("abc014")
        return f"{function}({', '.join([self.address, key, *more])})"

    def declare(self, as_empty: bool) -> Code:
        if self.is_pointer:
            return [self.line(f"{self.kind.name} *{self.name}{' = NULL' if as_empty else ''};")]
        return [self.line(f"{self.kind.name} {self.name} = {{0}};")]

    def acquire(self, way_out: WayOut | None) -> Code:
        code = [self.line(f"{self.name} = {self.kind.new}();")] if self.is_pointer else []
        if self.project.chance(0.5):
            return code + self.add(self.sources)
        index = self.project.local_name("i")
        bound = self.project.random.choice("a23")
        return code + block(f"for (int {index} = 0; {index} < {bound}; {index}++)", self.add(self.sources))

    def add(self, sources: list[Reference]) -> Code:
        """Adds a tensor that the function keeps too, or one that is made for the purpose."""
        is_kept = bool(sources) and self.project.chance(0.4)
        item = self.project.random.choice(sources) if is_kept else Reference(self.tensors, sources)
        start = [] if is_kept else item.acquire(None)
        self.may_be(item)
        adding = f"{self._call(self.kind.add, '{}')};"
        text = adding.format(item.name)
        if self.kind.retains:
            assert self.tensors.type
            call = self.line(text, extra_retain=self.tensors.type.retaining(item.name, adding))
            return [*start, self.tagged(call, item), *([] if is_kept else item.release())]
        if is_kept:
            return [self.tagged(self.tensors.sharing(item.name, adding, self.size), item)]
        call = self.line(text, given_and_released=f"{text} {self.tensors.release(item.name)}")
        return [*start, self.tagged(call, item)]

    def _item(self) -> Reference:
        item = Reference(self.tensors, [])
        item.may_be(self)
        return item

    def use(self) -> Code:
        item = self._item()
        text = self.tensors.use(item.name)
        use = item.line(text, borrowed_and_released=f"{text} {self.tensors.release(item.name)}")
        peek = item.line(f"{self.tensors.pointer}{item.name} = {self._call(self.kind.peek)};")
        return [peek, *block(f"if ({item.name})", [use])]

    def take(self) -> Code:
        """Takes one item out, or all that it can."""
        item = self._item()
        head = f"{self.project.random.choice(['if', 'while'])} (({item.name} = {self._call(self.kind.take)})) {{"
        return [item.line(f"{self.tensors.pointer}{item.name};"), item.line(head), *item.use(), *item.release(),
                *plain("}")]

    def clear(self) -> Code:
        forget = self.kind.forgetting(self.name + ("->" if self.is_pointer else "."))
        return [self.line(f"{self.kind.clear}({self.address});", emptied_unreleased=forget)]

    def release(self) -> Code:
        if self.is_pointer:
            return [self.line(f"{self.kind.free}({self.name});", no_destructor=";", shell_only=f"free({self.name});")]
        return [self.line(f"{self.kind.destroy}({self.address});", no_destructor=";")]
