"""Builds the control flow of a random program, which is right until a mistake is planted in it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Callable

from resources import Array, Buffer, Object, Resource, WayOut, checked
from source import Code, Line, Program, block, plain

MAX_DEPTH, MISTAKE_SHARE = 3, 0.55
INPUTS = "int a, int b, int c"


@dataclass(frozen=True)
class Scope:
    way_out: WayOut
    usable: tuple[Resource, ...] = ()
    loop: WayOut | None = None  # what the innermost loop's current iteration holds
    counter: str = ""
    depth: int = 0

    def deeper(self) -> Scope:
        return replace(self, depth=self.depth + 1)

    def holding(self, resource: Resource) -> Scope:
        loop = self.loop.holding(resource) if self.loop else None
        return replace(self, way_out=self.way_out.holding(resource), usable=(*self.usable, resource), loop=loop)


@dataclass(frozen=True)
class Guarded:
    """A resource that is there only while a condition holds."""

    program: Program
    inner: Resource
    guard: str

    def declare(self, as_empty: bool) -> Code:
        return self.inner.declare(True)

    def acquire(self, way_out: WayOut) -> Code:
        return block(f"if ({self.guard})", self.inner.acquire(way_out))

    def use(self) -> Code:
        return block(f"if ({self.guard})", self.inner.use())

    def release(self) -> Code:
        if self.program.chance(0.2):
            return self.inner.release()
        head = Line(f"if ({self.guard}) {{", mistakes={"other_guard": f"if ({self.program.condition()}) {{"})
        return [head, *self.inner.release(), Line("}")]


Statement = Callable[[Scope], Code]


class Generator:
    max_buffers = 5  # no more lifetimes start after that many

    def __init__(self, program: Program) -> None:
        self.program = program
        self.random = program.random

    def simple_statements(self) -> list[Statement]:
        return [self.use, self.use, self.give_up, self.checked_use, self.renew]

    def lifetimes(self) -> list[Statement]:
        return [self.lifetime, self.lifetime, self.optional, self.ladder, self.one_label, self.pair, self.alias]

    def function(self, head: str, depth: int, usable: tuple[Resource, ...] = ()) -> None:
        scope = Scope(WayOut("return -1;"), usable, depth=depth)
        start = self.random.choice(self.lifetimes())
        if self.program.chance(0.2):
            counter = self.program.local_name("step")
            body = self.repeat(start(self.in_loop(scope, counter)), counter)
        else:
            body = start(scope)
        if self.program.chance(0.3):
            body += self.statement(scope)
        self.program.define(head, body + plain("return 0;"))

    def body(self, scope: Scope) -> Code:
        return [line for _ in range(self.random.randint(1, 2)) for line in self.statement(scope.deeper())]

    def statement(self, scope: Scope) -> Code:
        choices = self.simple_statements()
        if scope.loop:
            choices += [self.leave_iteration] * 2
        if scope.depth < MAX_DEPTH:
            choices += [self.branch, self.loop, self.loop, self.switch]
        if scope.depth < MAX_DEPTH and self.program.buffer_count < self.max_buffers:
            choices += [*self.lifetimes(), self.call]
        return self.random.choice(choices)(scope)

    def resource(self, scope: Scope) -> Resource:
        kind = self.random.random()
        if kind < 0.3:
            return Object(self.program)
        if kind < 0.42:
            return Array(self.program)
        return Buffer(self.program)

    def condition(self, scope: Scope) -> str:
        if scope.counter and self.program.chance(0.3):
            return scope.counter + self.random.choice([" == 1", " > 0", " == 0"])
        if self.program.chance(0.15):
            return f"{self.program.condition()} {self.random.choice(['&&', '||'])} {self.program.condition()}"
        return self.program.condition()

    def some_buffer(self, scope: Scope) -> Buffer | None:
        buffers = [resource for resource in scope.usable if isinstance(resource, Buffer)]
        return self.random.choice(buffers) if buffers else None

    def use(self, scope: Scope) -> Code:
        return self.random.choice(scope.usable).use() if scope.usable else plain(";")

    def checked_use(self, scope: Scope) -> Code:
        buffer = self.some_buffer(scope)
        return checked(self.program, buffer.clearing(), buffer.tags, scope.way_out) if buffer else self.use(scope)

    def renew(self, scope: Scope) -> Code:
        buffer = self.some_buffer(scope)
        return buffer.renew() if buffer else self.use(scope)

    def give_up(self, scope: Scope) -> Code:
        return block(f"if ({self.condition(scope)})", scope.way_out.code())

    def leave_iteration(self, scope: Scope) -> Code:
        assert scope.loop
        way_out = replace(scope.loop, jump=self.random.choice(["break;", "continue;"]))
        return block(f"if ({self.condition(scope)})", way_out.code())

    def branch(self, scope: Scope) -> Code:
        code = block(f"if ({self.condition(scope)})", self.body(scope))
        return code + block("else", self.body(scope)) if self.program.chance(0.4) else code

    def switch(self, scope: Scope) -> Code:
        inner = replace(scope, loop=None).deeper()
        labels = ("case 0:", "case 2:", "default:")
        arms = [block(label, self.statement(inner) + plain("break;")) for label in labels]
        return block(f"switch ({self.random.choice('abc')})", [line for arm in arms for line in arm])

    def in_loop(self, scope: Scope, counter: str) -> Scope:
        return replace(scope, loop=WayOut(""), counter=counter).deeper()

    def repeat(self, body: Code, counter: str) -> Code:
        bound = self.random.choice(["a", "b", "c", "2", "3"])
        form = self.random.random()
        if form < 0.7:
            return block(f"for (int {counter} = 0; {counter} < {bound}; {counter}++)", body)
        if form < 0.85:
            return plain(f"int {counter} = -1;") + block(f"while (++{counter} < {bound})", body)
        return [*plain(f"int {counter} = 0;", "do {"), *body, Line(f"}} while (++{counter} < {bound});")]

    def loop(self, scope: Scope) -> Code:
        counter = self.program.local_name("step")
        return self.repeat(self.body(self.in_loop(scope, counter)), counter)

    def live(self, scope: Scope, resource: Resource) -> Code:
        start = resource.declare(False) + resource.acquire(scope.way_out)
        return start + self.body(scope.holding(resource)) + resource.release()

    def lifetime(self, scope: Scope) -> Code:
        return self.live(scope, self.resource(scope))

    def optional(self, scope: Scope) -> Code:
        """Acquires and releases under the same condition, or under a flag that remembers it."""
        guard, start = self.program.condition(), []
        if self.program.chance(0.4):
            flag = self.program.local_name("wanted")
            guard, start = flag, plain(f"int {flag} = {self.condition(scope)};")
        return start + self.live(scope, Guarded(self.program, self.resource(scope), guard))

    def jumping_to(self, scope: Scope, label: str, resources: list[Resource]) -> Scope:
        for resource in resources:
            scope = scope.holding(resource)
        return replace(scope, way_out=WayOut(f"goto {label};"))

    def ladder(self, scope: Scope) -> Code:
        """One label for each resource, in reverse order."""
        start: Code = []
        rungs: Code = []
        for _ in range(self.random.randint(1, 3)):
            resource, label = self.resource(scope), self.program.local_name("undo")
            start += resource.declare(False) + resource.acquire(scope.way_out)
            rungs = plain(f"{label}:;") + resource.release() + rungs
            scope = self.jumping_to(scope, label, [resource])
        return start + self.body(scope) + rungs

    def one_label(self, scope: Scope) -> Code:
        """Everything starts empty, and one label releases it all."""
        resources, label = [self.resource(scope), self.resource(scope)], self.program.local_name("done")
        inner = self.jumping_to(scope, label, resources)
        code = [line for resource in resources for line in resource.declare(True)]
        code += [line for resource in resources for line in resource.acquire(inner.way_out)]
        code += self.body(inner) + plain(f"{label}:;")
        return code + [line for resource in resources for line in resource.release()]

    def pair(self, scope: Scope) -> Code:
        """Two buffers of one kind that trade places. They share a number, since a run cannot tell them apart."""
        front = Buffer(self.program)
        back, spare = front.at(f"{front.name}_back"), self.program.local_name("spare")
        code = front.declare(False) + front.acquire(scope.way_out)
        code += back.declare(False) + back.acquire(scope.way_out.holding(front))
        swap = f"float *{spare} = {front.place}; {front.place} = {back.place}; {back.place} = {spare};"
        counter = self.program.local_name("step")
        step = self.body(self.in_loop(scope.holding(front).holding(back), counter))
        step.append(front.line(swap, half_swap=f"{front.place} = {back.place};"))
        return code + self.repeat(step, counter) + front.release() + back.release()

    def alias(self, scope: Scope) -> Code:
        """Releases a buffer through a copy of its pointer, and uses it through a view."""
        buffer = Buffer(self.program)
        twin, view = buffer.at(f"{buffer.name}_alias"), f"{buffer.name}_view"
        code = buffer.declare(False) + buffer.acquire(scope.way_out)
        code.append(buffer.line(f"float *{twin.place} = {buffer.place}, *{view} = {buffer.place} + 1;"))
        code.append(buffer.line(f"cudaMemset({view}, 0, 4);"))
        code += self.body(scope.holding(twin)) + twin.release()
        stale = {"stale_alias": f"{buffer.free.format(buffer.place)};", "stale_view": f"cudaMemset({view}, 0, 4);"}
        return [*code, buffer.line(f"{buffer.place} = NULL;", **stale)]

    def call(self, scope: Scope) -> Code:
        name = self.program.global_name("phase")
        self.function(f"static int {name}({INPUTS})", scope.depth + 1)
        return checked(self.program, f"{name}({', '.join(self.random.sample('abc', 3))})", frozenset(), scope.way_out)


def generate(seed: int, index: int) -> Program:
    """A program depends only on its seed and its index."""
    program = Program(seed, index)
    Generator(program).function(f"int {program.entry}({INPUTS})", 0)
    if program.chance(MISTAKE_SHARE):
        program.plant_mistake()
    return program
