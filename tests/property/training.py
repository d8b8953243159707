"""Builds a random framework, and functions that train with it. generate.py supplies their control flow."""

from __future__ import annotations

from typing import Collection

from containers import COLLECTIONS, ContainerType, Slot
from context import Context
from generate import INPUTS, Generator, Scope, Statement
from owners import Container, Reference, Variable
from project import Project
from resources import Resource, checked
from source import Code, block, plain
from tensors import Tensors

MISTAKE_SHARE = 0.65


def references(scope: Scope) -> list[Reference]:
    return [resource for resource in scope.usable if isinstance(resource, Reference)]


def containers(scope: Scope) -> list[Container]:
    return [resource for resource in scope.usable if isinstance(resource, Container)]


class Trainer(Generator):
    max_buffers = 9

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.project = project
        self.tensors = Tensors(project)
        self.context = Context(self.tensors) if project.has("globals") else None
        self.kinds: list[type[ContainerType]] = [Slot] if project.has("contracts") else []
        self.kinds += [self.random.choice(COLLECTIONS)] * 2 if project.has("containers") else []
        self._types: dict[type[ContainerType], ContainerType] = {}

    def entry(self) -> None:
        """Trains between the start and the end of the globals and the pool."""
        has_history = self.project.has("containers") and self.project.chance(0.6)
        usable = (self.context.history(self.container_type()),) if self.context and has_history else ()
        self.function(f"static int @train({INPUTS})", 0, usable)
        body = plain("int status = @train(a, b, c);")
        if self.context:
            self.context.finish()
            body = plain("@context_start();") + body + plain("@context_stop();")
        body += plain("@pool_destroy();") if self.project.has("pools") else []
        self.project.define(f"int {self.project.entry}({INPUTS})", body + plain("return status;"))

    def container_type(self) -> ContainerType:
        kind = self.random.choice(self.kinds)
        if kind not in self._types:
            self._types[kind] = kind(self.tensors)
        return self._types[kind]

    def resource(self, scope: Scope) -> Resource:
        if self.kinds and self.project.chance(0.7 if self.project.has("containers") and not self._types else 0.25):
            return Container(self.container_type(), references(scope))
        return Reference(self.tensors, references(scope))

    def lifetimes(self) -> list[Statement]:
        return [self.lifetime, self.lifetime, self.lifetime, self.optional, self.ladder, self.one_label]

    def simple_statements(self) -> list[Statement]:
        choices: list[Statement] = [self.use, self.give_up, self.advance, self.advance]
        choices += [self.change_container] * 3 if self.kinds else []
        choices += [self.consume, self.pack, self.move] if self.project.has("contracts") else []
        choices += [self.gradient] * 2 if self.project.has("graphs") else []
        return choices + ([self.use_global] * 3 if self.context else [])

    def some_reference(self, scope: Scope, must_own: bool = False) -> Reference | None:
        found = [reference for reference in references(scope) if not (must_own and reference.is_borrowed)]
        return self.random.choice(found) if found else None

    def advance(self, scope: Scope) -> Code:
        """Replaces a tensor by one that comes from it. In a loop, that builds a chain of any length."""
        old = self.some_reference(scope, must_own=True)
        if not old:
            return self.use(scope)
        new = Reference(self.tensors, references(scope))
        code = new.derive(old) + [old.line(self.tensors.release(old.name), old_tensor_kept=";")]
        old.may_be(new)
        return [*code, old.line(f"{old.name} = {new.name};")]

    def move(self, scope: Scope) -> Code:
        tensor = self.some_reference(scope, must_own=True)
        if not tensor:
            return self.use(scope)
        call = f"{self.tensors.move}({tensor.name}, {tensor.some_input()}, {tensor.size});"
        return [tensor.line(f"{tensor.name} = {call}", result_dropped=call)]

    def consume(self, scope: Scope) -> Code:
        """Hands a tensor to a function that takes it over, always or only on success."""
        given = Reference(self.tensors, references(scope))
        code, release = given.acquire(scope.way_out), self.tensors.release(given.name)
        if self.project.chance(0.5):
            text = f"{self.tensors.sink}({given.name});"
            return [*code, given.line(text, given_and_released=f"{text} {release}")]
        call = f"{self.tensors.try_sink}({given.name}, {given.some_input()})"
        return [*code, given.line(f"if ({call}) {{ {release} }}", refused_and_lost=f"{call};",
                                  given_and_released=f"{call}; {release}")]

    def pack(self, scope: Scope) -> Code:
        """Releases a result only if it is not the argument."""
        source = self.some_reference(scope)
        if not source:
            return self.use(scope)
        packed = Reference(self.tensors, [])
        packed.may_be(source)
        call = f"{self.tensors.packed}({source.name}, {source.some_input()}, {packed.size})"
        release = self.tensors.release(packed.name)
        end = packed.line(f"if ({packed.name} != {source.name}) {release}", no_release=";", argument_released=release)
        return [packed.line(f"{self.tensors.pointer}{packed.name} = {call};"), *packed.use(), end]

    def gradient(self, scope: Scope) -> Code:
        """A gradient is a new tensor with no inputs, so it closes no cycle."""
        tensor = self.some_reference(scope)
        if not tensor:
            return self.use(scope)
        grad, place = Reference(self.tensors, []), f"{tensor.name}->grad"
        tensor.may_be(grad)
        step = grad.create(None) + [grad.line(f"{self.tensors.accumulate}({tensor.name}, {grad.name}, {grad.size});")]
        code = self.repeat(step, self.project.local_name("step")) if self.project.chance(0.4) else step
        zero = tensor.line(f"{self.tensors.clear}(&{place});", grad_only_cleared=f"{place} = NULL;")
        return [*code, zero] if self.project.chance(0.4) else code

    def change_container(self, scope: Scope) -> Code:
        if not containers(scope):
            return self.advance(scope)
        container, style = self.random.choice(containers(scope)), self.random.random()
        if style < 0.45:
            return container.add(references(scope))
        return container.take() if style < 0.75 else container.clear()

    def use_global(self, scope: Scope) -> Code:
        assert self.context
        style = self.random.random()
        if style < 0.35:
            given = Reference(self.tensors, references(scope))
            given.may_be(self.context.latest)
            return [*given.acquire(scope.way_out), given.line(f"{self.context.remember}({given.name});")]
        lent = Variable(self.project, "lent")
        lent.may_be(self.context.scratch)
        if style < 0.7:
            start = f"float *{lent.name} = {self.context.workspace}({lent.size});"
            use, release = f"cudaMemset({lent.name}, 0, 4);", f"cudaFree({lent.name});"
        else:
            start = f"{self.tensors.pointer}{lent.name} = {self.context.ones}();"
            use, release = self.tensors.use(lent.name), self.tensors.release(lent.name)
        code = [lent.line(start), lent.line(use, borrowed_and_released=f"{use} {release}")]
        return block(f"if ({self.condition(scope)})", code) if self.project.chance(0.3) else code

    def call(self, scope: Scope) -> Code:
        """Calls a new function, which borrows some of the tensors and containers."""
        tensors, lists = references(scope)[-2:], containers(scope)[-1:]
        lent: list[Reference | Container] = [*tensors, *lists]
        parameters = [f"{self.tensors.pointer}{tensor.name}" for tensor in tensors]
        parameters += [f"{each.kind.name} *{each.as_parameter().name}" for each in lists]
        name = self.project.global_name("phase")
        self.function(f"static int {name}({', '.join([INPUTS, *parameters])})", scope.depth + 1,
                      tuple(variable.as_parameter() for variable in lent))
        arguments = [*self.random.sample("abc", 3), *(each.name for each in tensors), *(each.address for each in lists)]
        tags = frozenset(() if self.context else (variable.number for variable in lent))  # globals may be any
        return checked(self.project, f"{name}({', '.join(arguments)})", tags, scope.way_out)


def generate_project(seed: int, index: int, features: Collection[str] | None = None) -> Project:
    """A program depends only on these. With no features given, it draws its own."""
    project = Project(seed, index, features)
    Trainer(project).entry()
    project.finish()
    if project.chance(MISTAKE_SHARE):
        project.plant_mistake()
    return project
