"""What a generated program acquires: buffers, arrays of them and structs, each in the many ways people write it."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, replace
from typing import Protocol

from source import Code, Line, Program, block, plain

# An acquisition, its release, and a release that does not fit.
MEMORY_KINDS = [
    *[("cudaMalloc((void **){}, {})", "cudaFree({})", "free({})")] * 4,
    ("cudaMalloc((void **){}, {})", "cudaFree({})", "cudaFreeHost({})"),
    ("cudaMallocHost((void **){}, {})", "cudaFreeHost({})", "cudaFree({})"),
    ("cudaMallocManaged((void **){}, {}, 1)", "cudaFree({})", "free({})"),
    ("cudaMallocAsync((void **){}, {}, NULL)", "cudaFreeAsync({}, NULL)", "cudaFreeHost({})"),
]


class Held(Protocol):
    def release(self) -> Code: ...


class Resource(Held, Protocol):
    def declare(self, as_empty: bool) -> Code:
        """An empty resource may be released without having been acquired."""

    def acquire(self, way_out: WayOut) -> Code: ...

    def use(self) -> Code: ...


@dataclass(frozen=True)
class WayOut:
    """How code gives up: it releases what it holds, and jumps."""

    jump: str
    held: tuple[Held, ...] = ()

    def holding(self, resource: Held) -> WayOut:
        return replace(self, held=(*self.held, resource))

    def code(self) -> Code:
        return [line for resource in reversed(self.held) for line in resource.release()] + plain(self.jump)


def checked(program: Program, call: str, buffers: frozenset[int], way_out: WayOut) -> Code:
    """Makes a call that returns a status, and gives up if it fails."""
    if not way_out.held and program.chance(0.5):
        if way_out.jump.startswith("goto"):
            return [Line(f"OR_GOTO({call}, {way_out.jump.split()[1][:-1]});", buffers)]
        if way_out.jump == "return -1;":
            return [Line(f"TRY({call});", buffers)]
    if program.chance(0.3):
        status = program.local_name("status")
        return [Line(f"int {status} = {call};", buffers), *block(f"if ({status} != 0)", way_out.code())]
    return [Line(f"if ({call}) {{", buffers), *way_out.code(), Line("}")]


def or_exit(program: Program, call: str, buffers: frozenset[int]) -> Line:
    return Line(program.random.choice(["CHECK({});", "check({});", "if ({}) exit(1);"]).format(call), buffers)


class Buffer:
    """One pointer. `at` gives the same buffer under another spelling, such as a field of a parameter."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.number = program.new_buffer()
        self.name = self.place = f"buf{self.number}"
        self.tags = frozenset([self.number])
        self.size = 16 * self.number
        self.allocate, self.free, self.wrong_free = program.random.choice(MEMORY_KINDS)

    def at(self, place: str) -> Buffer:
        twin = copy(self)
        twin.place = place
        return twin

    def line(self, text: str, **mistakes: str) -> Line:
        return Line(text, self.tags, mistakes)

    def allocation(self) -> str:
        return self.allocate.format(f"&{self.place}", self.size)

    def declare(self, as_empty: bool) -> Code:
        return [self.line(f"float *{self.place}{' = NULL' if as_empty or self.program.chance(0.4) else ''};")]

    def acquire(self, way_out: WayOut | None) -> Code:
        """With no way out, a failure ends the process."""
        program = self.program
        style = program.random.random()
        if style < 0.3:
            may_fail = way_out is not None and program.chance(0.6)
            call = self.line(f"{self.place} = {self._maker(may_fail)}();")
            return [call, *block(f"if (!{self.place})", way_out.code())] if way_out and may_fail else [call]
        if way_out is None or style < 0.45:
            return [or_exit(program, self.allocation(), self.tags)]
        return checked(program, f"{self._filler()}(&{self.place})" if style < 0.65 else self.allocation(),
                       self.tags, way_out)

    def _make_locally(self, failure: str | None) -> Code:
        local = self.at(self.name)
        code = local.declare(False)
        if failure is None:
            return code + local.acquire(None)
        code += local.acquire(WayOut(failure))
        if self.program.chance(0.4):
            code += checked(self.program, local.clearing(), self.tags, WayOut(failure, (local,)))
        return code

    def _maker(self, may_fail: bool) -> str:
        name = self.program.global_name("make")
        body = self._make_locally("return NULL;" if may_fail else None)
        dangling = f"{self.free.format(self.name)}; return {self.name};"
        body.append(self.line(f"return {self.name};", dangling=dangling))
        self.program.define(f"static float *{name}(void)", body)
        return name

    def _filler(self) -> str:
        name = self.program.global_name("fill")
        if self.program.chance(0.5):
            body = [self.line(f"return {self.allocate.format('out', self.size)};")]
        else:
            body = [*self._make_locally("return -1;"), self.line(f"*out = {self.name};"), Line("return 0;")]
        self.program.define(f"static int {name}(float **out)", body)
        return name

    def clearing(self) -> str:
        return f"cudaMemset({self.place}, 0, {self.size})"

    def use(self) -> Code:
        text = f"{self.clearing()};"
        if self.program.chance(0.25):
            name = self.program.global_name("clear")
            self.program.define(f"static void {name}(float *data)", [self.line(f"{self.at('data').clearing()};")])
            text = f"{name}({self.place});"
        return [self.line(text, early_release=f"{self.free.format(self.place)}; {text}")]

    def _plain_release(self) -> Line:
        place = self.place
        text = f"{self.free.format(place)};"
        return self.line(
            text,
            no_release=";",
            second_release=f"{text} {text}",
            late_use=f"{text} {self.clearing()};",
            wrong_release=f"{self.wrong_free.format(place)};",
            inner_release=f"if ({place}) {self.free.format(f'{place} + 1')};",
            cleared_first=f"{place} = NULL; {text}",
        )

    def release(self) -> Code:
        program, style = self.program, self.program.random.random()
        if style < 0.55:
            return [self._plain_release()]
        if style < 0.7:
            return block(f"if ({self.place})", [self._plain_release(), self.line(f"{self.place} = NULL;")])
        name = program.global_name("drop")
        if style < 0.85:
            body = [self.line(f"{self.free.format('data')};", only_cleared="data = NULL;")]
            program.define(f"static void {name}(float *data)", body)
            text = f"{name}({self.place});"
        else:
            body = [self.line(f"{self.free.format('*slot')};", no_release=";"), self.line("*slot = NULL;")]
            program.define(f"static void {name}(float **slot)", body)
            text = f"{name}(&{self.place});"
        return [self.line(text, no_release=";", second_release=f"{text} {text}")]

    def renew(self) -> Code:
        """Puts a new buffer in the old one's place, as a resize or a move does."""
        program = self.program
        if program.chance(0.5):
            return self.release() + self.acquire(None)
        name, fresh = program.global_name("move"), self.at("fresh")
        transfer = self.line(f"cudaMemcpy(fresh, old, {self.size}, 4);")
        release = self.line(f"{self.free.format('old')};", source_kept=";")
        body = [*fresh.declare(False), *fresh.acquire(None), transfer, release, self.line("return fresh;")]
        program.define(f"static float *{name}(float *old)", body)
        return [self.line(f"{self.place} = {name}({self.place});", result_dropped=f"{name}({self.place});")]


class Array:
    """Buffers that one loop fills and another releases."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.element = Buffer(program)
        self.name = self.place = self.element.name
        self.tags = self.element.tags
        self.length = program.random.randint(2, 4)

    def at(self, place: str) -> Array:
        twin = copy(self)
        twin.place = place
        return twin

    def _loop(self) -> tuple[str, str, Buffer]:
        index = self.program.local_name("i")
        head = f"for (int {index} = 0; {index} < {self.length}; {index}++) {{"
        return index, head, self.element.at(f"{self.place}[{index}]")

    def declare(self, as_empty: bool) -> Code:
        return [Line(f"float *{self.place}[{self.length}]{' = {0}' if as_empty else ''};", self.tags)]

    def acquire(self, way_out: WayOut | None) -> Code:
        index, head, element = self._loop()
        if way_out is None or self.program.chance(0.5):
            return [Line(head, self.tags), *element.acquire(None), Line("}")]
        unwind = f"while ({index}-- > 0) {{ {element.free.format(element.place)}; {element.place} = NULL; }}"
        failure = [element.line(unwind, no_unwinding=";"), *way_out.code()]
        return [Line(head, self.tags), element.line(f"if ({element.allocation()}) {{"), *failure, *plain("}", "}")]

    def use(self) -> Code:
        _, head, element = self._loop()
        return [Line(head, self.tags), *element.use(), Line("}")]

    def release(self) -> Code:
        index, head, element = self._loop()
        right, wrong = self.program.random.choice([("= 0", "= 1"), (f"< {self.length}", f"< {self.length - 1}")])
        mistakes = {"short_loop": head.replace(right, wrong)}
        if self.program.chance(0.25):
            head = f"for (int {index} = {self.length - 1}; {index} >= 0; {index}--) {{"
            mistakes = {"short_loop": head.replace(">=", ">")}
        return [Line(head, self.tags, mistakes), *element.release(), Line("}")]


class Object:
    """A struct with a constructor and a destructor: on the heap, filled in place, or passed by value."""

    def __init__(self, program: Program, is_member: bool = False) -> None:
        self.program = program
        self.style = program.random.choice(["heap", "heap", "in place", "by value"])
        self.type = program.global_name("Type")
        self.name = self.place = program.local_name("object")
        self.fields = [self._new_field(is_member) for _ in range(program.random.randint(1, 3))]
        self.tags: frozenset[int] = frozenset().union(*(field.tags for field in self.fields))
        self.optional = self.fields[-1] if isinstance(self.fields[-1], Buffer) and program.chance(0.3) else None
        self.is_member = is_member
        # A member never fails, since its owner may exit on that, and a run cannot see what was lost before an exit.
        self.may_fail = self.style != "by value" and not is_member and program.chance(0.6)
        self.constructor, self.destructor = program.global_name("create"), program.global_name("destroy")
        members = [line for field in self.fields for line in field.declare(False)]
        members = [Line(line.text.replace(" = NULL", ""), line.buffers) for line in members]
        program.lines += [Line("typedef struct {"), Line("int has_extra;"), *members, Line(f"}} {self.type};")]
        self._define_destructor()
        self._define_constructor()

    def _new_field(self, is_member: bool) -> Buffer | Array | Object:
        kind = self.program.random.random()
        if kind < 0.12 and not is_member:
            return Object(self.program, is_member=True)
        return Array(self.program) if kind > 0.88 else Buffer(self.program)

    def at(self, place: str) -> Object:
        twin = copy(self)
        twin.place = place
        return twin

    def _define_destructor(self) -> None:
        access = "self." if self.style == "by value" else "self->"
        body = plain("if (!self) return;") if self.style == "heap" else []
        for field in self.fields:
            code = field.at(access + field.name).release()
            is_guarded = field is self.optional and self.program.chance(0.5)
            body += block(f"if ({access}has_extra)", code) if is_guarded else code
        if self.style == "heap":
            body.append(Line("free(self);", self.tags))
        star = "" if self.style == "by value" else "*"
        self.program.define(f"static void {self.destructor}({self.type} {star}self)", body)

    def _define_constructor(self) -> None:
        head, start, failure, end = {
            "heap": ("{0} *{1}(int extra)", "{0} *self = calloc(1, sizeof *self);", "return NULL;", "return self;"),
            "in place": ("int {1}({0} *self, int extra)", "*self = ({0}){{0}};", "return -1;", "return 0;"),
            "by value": ("{0} {1}(int extra)", "{0} self = {{0}};", "", "return self;"),
        }[self.style]
        access = "self." if self.style == "by value" else "self->"
        way_out = WayOut(failure, (HalfBuilt(self),)) if self.may_fail else None
        body = [Line(start.format(self.type), self.tags)]
        if self.style == "heap":
            body += plain(f"if (!self) {failure if self.may_fail else 'exit(1);'}")
        body += plain(f"{access}has_extra = extra;")
        for field in self.fields:
            code = field.at(access + field.name).acquire(way_out)
            body += block("if (extra)", code) if field is self.optional else code
        self.program.define("static " + head.format(self.type, self.constructor), [*body, Line(end, self.tags)])

    def declare(self, as_empty: bool) -> Code:
        if self.style == "heap":
            return [Line(f"{self.type} *{self.place}{' = NULL' if as_empty else ''};", self.tags)]
        return [Line(f"{self.type} {self.place}{' = {0}' if as_empty else ''};", self.tags)]

    def acquire(self, way_out: WayOut | None) -> Code:
        program = self.program
        extra = "extra" if self.is_member else program.random.choice("abc")
        if self.style == "in place":
            call = f"{self.constructor}(&{self.place}, {extra})"
            if way_out and self.may_fail:
                return checked(program, call, self.tags, way_out)
            return [Line(f"{call};", self.tags)]
        code = [Line(f"{self.place} = {self.constructor}({extra});", self.tags)]
        if way_out and self.may_fail:
            code += block(f"if (!{self.place})", way_out.code())
        return code

    def use(self) -> Code:
        field = self.program.random.choice(self.fields)
        return field.at(f"{self.place}{'->' if self.style == 'heap' else '.'}{field.name}").use()

    def release(self) -> Code:
        text = f"{self.destructor}({'&' if self.style == 'in place' else ''}{self.place});"
        mistakes = {"no_destructor": ";", "second_destructor": f"{text} {text}"}
        if self.style == "heap":
            mistakes["shell_only"] = f"free({self.place});"
        return [Line(text, self.tags, mistakes)]


@dataclass(frozen=True)
class HalfBuilt:
    """An object whose constructor gives up. It is left empty, since its caller may destroy it anyway."""

    owner: Object

    def release(self) -> Code:
        owner = self.owner
        code = [Line(f"{owner.destructor}(self);", owner.tags, {"half_built": ";"})]
        return code if owner.style == "heap" else [*code, Line(f"*self = ({owner.type}){{0}};", owner.tags)]
