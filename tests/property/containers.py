"""Types that own tensors: a slot, arrays with a count, a linked list and hash tables, all with the same functions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property

from project import line
from source import Code, Line, block, plain
from tensors import Tensors

CAPACITY, BUCKETS = 24, 3


class ContainerType(ABC):
    """Each function is defined when it is first asked for. Only the hash tables look at `key`."""

    stem: str

    def __init__(self, tensors: Tensors) -> None:
        self.tensors, self.project, self.item = tensors, tensors.project, tensors.pointer
        self.name = f"@{self.stem.title()}"
        self.retains = bool(tensors.counts) and self.project.chance(0.5)  # or else it takes over the reference
        self.project.struct(self.name, self.members())

    @abstractmethod
    def members(self) -> list[str]: ...

    @abstractmethod
    def adding(self) -> Code:
        """Stores `item`, which is owned by now."""

    @abstractmethod
    def taking(self) -> Code:
        """Returns an item with the container's reference, or NULL."""

    @abstractmethod
    def peeking(self) -> Code:
        """Returns an item that the container keeps, or NULL."""

    @abstractmethod
    def clearing(self) -> Code: ...

    @abstractmethod
    def forgetting(self, access: str) -> str:
        """The mistake of emptying it with no release. `access` is such as `self->`."""

    def freeing(self) -> Code:
        """What an empty container still has to free."""
        return []

    def _export(self, result: str, verb: str, parameters: str, body: Code) -> str:
        self.project.export(self.stem, f"{result}@{self.stem}_{verb}({self.name} *self{parameters})", body)
        return f"@{self.stem}_{verb}"

    @cached_property
    def add(self) -> str:
        retain = self.retains and self.tensors.type
        start = [line(retain.retain("item"), no_retain=";")] if retain else []
        return self._export("void ", "add", f", unsigned key, {self.item}item", start + self.adding())

    @cached_property
    def take(self) -> str:
        return self._export(self.item, "take", ", unsigned key", self.taking())

    @cached_property
    def peek(self) -> str:
        return self._export(self.item, "peek", ", unsigned key", self.peeking())

    @cached_property
    def clear(self) -> str:
        return self._export("void ", "clear", "", self.clearing())

    def _destroying(self) -> Code:
        own_loop = self.project.chance(0.4)
        return (self.clearing() if own_loop else [line(f"{self.clear}(self);", items_left=";")]) + self.freeing()

    @cached_property
    def destroy(self) -> str:
        return self._export("void ", "destroy", "", self._destroying())

    @cached_property
    def new(self) -> str:
        body = plain(f"{self.name} *self = calloc(1, sizeof *self);", "if (!self) exit(1);", "return self;")
        self.project.export(self.stem, f"{self.name} *@{self.stem}_new(void)", body)
        return f"@{self.stem}_new"

    @cached_property
    def free(self) -> str:
        body = plain("if (!self) return;") + self._destroying() + plain("free(self);")
        return self._export("void ", "free", "", body)


class Slot(ContainerType):
    """An owning field with its setter and getter, beside a weak field that is only compared."""

    stem = "slot"

    def members(self) -> list[str]:
        return [f"{self.item}item;", "const void *seen;", "int changes;"]

    def adding(self) -> Code:
        return [*plain("self->changes += self->seen != item;", "self->seen = item;"),
                self.tensors.released("self->item", "old_item_kept", True), line("self->item = item;")]

    def taking(self) -> Code:
        return [line(f"{self.item}item = self->item;"), line("self->item = NULL;", taken_and_kept=";"),
                line("return item;")]

    def peeking(self) -> Code:
        return plain("return self->item;")

    def clearing(self) -> Code:
        return [self.tensors.released("self->item", "items_left", True), line("self->item = NULL;"),
                line("self->seen = NULL;")]

    def forgetting(self, access: str) -> str:
        return f"{access}item = NULL;"


class FixedArray(ContainerType):
    stem = "stack"

    def members(self) -> list[str]:
        return [f"{self.item}items[{CAPACITY}];", "int count;"]

    def making_room(self) -> Code:
        return plain(f"if (self->count == {CAPACITY}) exit(1);")

    def adding(self) -> Code:
        if self.project.chance(0.5):
            return self.making_room() + plain("self->items[self->count++] = item;")
        return [*self.making_room(), line("self->items[self->count] = item;"), line("self->count++;", not_counted=";")]

    def taking(self) -> Code:
        return plain("if (self->count == 0) return NULL;", "return self->items[--self->count];")

    def peeking(self) -> Code:
        return plain("return self->count > 0 ? self->items[self->count - 1] : NULL;")

    def clearing(self) -> Code:
        head, short, item = self.project.random.choice([
            ("for (int i = 0; i < self->count; i++) {", ("= 0", "= 1"), "self->items[i]"),
            ("for (int i = self->count - 1; i >= 0; i--) {", (">=", ">"), "self->items[i]"),
            ("while (self->count > 0) {", ("> 0", "> 1"), "self->items[self->count]"),
        ])
        step = plain("self->count--;") if head.startswith("while") else []
        return [line(head, short_loop=head.replace(*short)), *step, self.tensors.released(item, "items_left"),
                Line("}"), line("self->count = 0;", count_kept=";")]

    def forgetting(self, access: str) -> str:
        return f"{access}count = 0;"


class GrowingArray(FixedArray):
    stem = "vector"

    def members(self) -> list[str]:
        return [f"{self.item}*items;", "int count, capacity;"]

    def making_room(self) -> Code:
        return block("if (self->count == self->capacity)", plain(
            "self->capacity = self->capacity ? 2 * self->capacity : 2;",
            "self->items = realloc(self->items, self->capacity * sizeof *self->items);", "if (!self->items) exit(1);"))

    def freeing(self) -> Code:
        return plain("free(self->items);")


class LinkedList(ContainerType):
    stem = "list"
    head = "self->head"

    def __init__(self, tensors: Tensors) -> None:
        self.link = f"@{self.stem.title()}Link"
        tensors.project.struct(self.link, [f"{tensors.pointer}item;", "unsigned key;", f"struct {self.link} *next;"])
        super().__init__(tensors)

    def members(self) -> list[str]:
        return [f"{self.link} *head;"]

    def adding(self) -> Code:
        code = plain(f"{self.link} *link = calloc(1, sizeof *link);", "if (!link) exit(1);", "link->item = item;",
                     "link->key = key;")
        if self.project.chance(0.6):
            return [*code, line(f"link->next = {self.head};", rest_dropped=";"),
                    line(f"{self.head} = link;", not_linked=";")]
        code += plain(f"{self.link} **end = &{self.head};", "while (*end) end = &(*end)->next;")
        return [*code, line("*end = link;", not_linked=";")]

    def taking(self) -> Code:
        return plain(f"{self.link} *link = {self.head};", "if (!link) return NULL;", f"{self.item}item = link->item;",
                     f"{self.head} = link->next;", "free(link);", "return item;")

    def peeking(self) -> Code:
        return plain(f"return {self.head} ? {self.head}->item : NULL;")

    def _emptying(self, head: str) -> Code:
        drop = [self.tensors.released("link->item", "items_left"), line("free(link);")]
        if self.project.chance(0.5):
            return block(f"while ({head})", plain(f"{self.link} *link = {head};", f"{head} = link->next;") + drop)
        walk = f"for ({self.link} *link = {head}, *next; link; link = next)"
        return block(walk, plain("next = link->next;") + drop) + plain(f"{head} = NULL;")

    def clearing(self) -> Code:
        return self._emptying(self.head)

    def forgetting(self, access: str) -> str:
        return f"{access}head = NULL;"


class ChainedTable(LinkedList):
    stem = "table"
    head = f"self->buckets[key % {BUCKETS}]"

    def members(self) -> list[str]:
        return [f"{self.link} *buckets[{BUCKETS}];"]

    def _if_found(self, body: Code) -> Code:
        return block(f"for ({self.link} *old = {self.head}; old; old = old->next)", block("if (old->key == key)", body))

    def adding(self) -> Code:
        replace = [self.tensors.released("old->item", "old_item_kept"), *plain("old->item = item;", "return;")]
        return self._if_found(replace) + super().adding()

    def taking(self) -> Code:
        return plain(f"{self.link} **at = &{self.head};", "while (*at && (*at)->key != key) at = &(*at)->next;",
                     f"{self.link} *link = *at;", "if (!link) return NULL;", f"{self.item}item = link->item;",
                     "*at = link->next;", "free(link);", "return item;")

    def peeking(self) -> Code:
        return self._if_found(plain("return old->item;")) + plain("return NULL;")

    def clearing(self) -> Code:
        return block(f"for (int i = 0; i < {BUCKETS}; i++)", self._emptying("self->buckets[i]"))

    def forgetting(self, access: str) -> str:
        return f"for (int i = 0; i < {BUCKETS}; i++) {access}buckets[i] = NULL;"


class DirectTable(ContainerType):
    """A cache with one entry for each hash, where a new key evicts the old."""

    stem = "cache"
    entry = f"self->entries[key % {BUCKETS}]"

    def members(self) -> list[str]:
        return [f"struct {{ unsigned key; {self.item}item; }} entries[{BUCKETS}];"]

    def adding(self) -> Code:
        return [self.tensors.released(f"{self.entry}.item", "old_item_kept", True),
                *plain(f"{self.entry}.key = key;", f"{self.entry}.item = item;")]

    def taking(self) -> Code:
        return plain(f"if ({self.entry}.key != key) return NULL;", f"{self.item}item = {self.entry}.item;",
                     f"{self.entry}.item = NULL;", "return item;")

    def peeking(self) -> Code:
        return plain(f"return {self.entry}.key == key ? {self.entry}.item : NULL;")

    def clearing(self) -> Code:
        return block(f"for (int i = 0; i < {BUCKETS}; i++)", [
            self.tensors.released("self->entries[i].item", "items_left", True), line("self->entries[i].item = NULL;")])

    def forgetting(self, access: str) -> str:
        return f"for (int i = 0; i < {BUCKETS}; i++) {access}entries[i].item = NULL;"


COLLECTIONS: list[type[ContainerType]] = [FixedArray, GrowingArray, LinkedList, ChainedTable, DirectTable]
