"""Reference counts, in the many ways people write them."""

from __future__ import annotations

from project import Project, line
from source import Code, block, plain

# The count's type, an increment, a decrement, and what the decrement gives when it takes 1 to 0.
OPERATIONS = [
    ("int", "{}++", "--{}", 0),
    ("int", "++{}", "{}--", 1),
    ("long", "{} += 1", "({} -= 1)", 0),
    ("atomic_int", "atomic_fetch_add(&{}, 1)", "atomic_fetch_sub(&{}, 1)", 1),
    ("atomic_int", "atomic_fetch_add_explicit(&{}, 1, memory_order_relaxed)",
     "atomic_fetch_add_explicit(&{}, -1, memory_order_acq_rel)", 1),
    ("int", "__atomic_add_fetch(&{}, 1, __ATOMIC_RELAXED)", "__atomic_sub_fetch(&{}, 1, __ATOMIC_ACQ_REL)", 0),
    ("int", "__sync_fetch_and_add(&{}, 1)", "__sync_fetch_and_sub(&{}, 1)", 1),
]


class Counts:
    """How a program counts, for all its counted types.

    A count starts at 1 for the creator; or at 0, and counts the other owners; or at 0, and the creator retains.
    It sits in the struct, in an embedded header, or in a base object whose one release calls a destructor.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        choice = project.random.choice
        self.start = choice(["one", "one", "one", "others", "unowned"])
        self.home = choice(["struct", "struct", "header", "object"])
        self.field = choice(["refs", "refcount", "users", "n"])
        self.type, self._increment, self._decrement, self._last = choice(OPERATIONS[:3] * 2 + OPERATIONS)
        self._last -= self.start == "others"
        self.is_null_safe = project.chance(0.7)
        self._has_macros = self.home != "object" and project.chance(0.4)
        if self.type == "atomic_int":
            project.header += plain("#include <stdatomic.h>")
        if self._has_macros:
            project.macro("@UP(object)", f"({self._increment.format(self._place('(object)'))})")
            project.macro("@DOWN(object)", f"({self._decrement.format(self._place('(object)'))} == {self._last})")
        if self.home == "header":
            project.struct("@Header", ["int kind;", f"{self.type} {self.field};"])
        if self.home == "object":
            project.struct("@Header", [f"{self.type} {self.field};", "void (*destroy)(struct @Header *);"])
            body = self._if_last(f"self->{self.field}", plain("self->destroy(self);"))
            project.export("object", "void @object_release(@Header *self)", self._null_test() + body)

    def member(self) -> str:
        return f"{self.type} {self.field};" if self.home == "struct" else "@Header header;"

    def _place(self, pointer: str) -> str:
        return f"{pointer}->{'' if self.home == 'struct' else 'header.'}{self.field}"

    def _null_test(self) -> Code:
        return plain("if (!self) return;") if self.is_null_safe else []

    def increment(self, pointer: str) -> str:
        return f"@UP({pointer});" if self._has_macros else f"{self._increment.format(self._place(pointer))};"

    def initialise(self, stem: str) -> Code:
        """For `self`, fresh from calloc."""
        value, place = int(self.start == "one"), self._place("self")
        code = plain(f"atomic_init(&{place}, {value});" if self.type == "atomic_int" else f"{place} = {value};")
        if value == 0 and self.project.chance(0.3):
            code = []
        return code + plain(f"self->header.destroy = @{stem}_destroy;") if self.home == "object" else code

    def _if_last(self, place: str, destroy: Code) -> Code:
        code, value, last = [], self._decrement.format(place), self._last
        is_last, is_shared = self.project.random.choice([("==", "!="), ("<=", ">")])
        if self._has_macros:
            tests = "@DOWN(self)", "!@DOWN(self)"
        else:
            if self.project.chance(0.2):
                code, value = plain(f"long seen = {value};"), "seen"
            elif "atomic" not in value and "sync" not in value and self.project.chance(0.3):
                code, value, last = plain(f"{place}--;"), place, -(self.start == "others")
            tests = f"{value} {is_last} {last}", f"{value} {is_shared} {last}"
        if self.project.chance(0.5):
            return code + block(f"if ({tests[0]})", destroy)
        return code + plain(f"if ({tests[1]}) return;") + destroy

    def define_release(self, stem: str, name: str, destroy: Code) -> None:
        project, head = self.project, f"void @{stem}_release({name} *self)"
        if self.home == "object":
            cast = line(f"{name} *self = ({name} *)object;")
            project.export(stem, f"void @{stem}_destroy(@Header *object)", [cast, *destroy])
            project.macro(f"@{stem}_release(object)", "@object_release((@Header *)(object))")
            return
        if project.chance(0.3):
            project.export(stem, f"void @{stem}_destroy({name} *self)", destroy)
            destroy = plain(f"@{stem}_destroy(self);")
        project.export(stem, head, self._null_test() + self._if_last(self._place("self"), destroy))


class HeapType:
    """A struct on the heap that `@STEM_release` gives up. With no counts, it has one owner."""

    def __init__(self, project: Project, counts: Counts | None, stem: str, members: list[str]) -> None:
        self.project, self.counts, self.stem = project, counts, stem
        self.name = f"@{stem.title()}"
        self.is_null_safe = counts.is_null_safe if counts else True
        self._retainer = project.random.choice(["gives self", "gives self", "void", "none"]) if counts else "none"
        project.struct(self.name, [counts.member(), *members] if counts else members)
        if counts and self._retainer != "none":
            result, end = (f"{self.name} *", ["return self;"]) if self._retainer == "gives self" else ("void ", [])
            body = plain(("if (self) " if project.chance(0.3) else "") + counts.increment("self"), *end)
            project.export_small(stem, f"{result}@{stem}_retain({self.name} *self)", body)

    def create(self, failure: str = "exit(1);") -> Code:
        """Makes `self`, with one reference."""
        code = plain(f"{self.name} *self = calloc(1, sizeof *self);", f"if (!self) {failure}")
        if self.counts:
            code += self.counts.initialise(self.stem)
            code += plain(self.retain("self")) if self.counts.start == "unowned" else []
        return code

    def retain(self, pointer: str) -> str:
        assert self.counts
        return self.counts.increment(pointer) if self._retainer == "none" else f"@{self.stem}_retain({pointer});"

    def retaining(self, pointer: str, statement: str) -> str:
        """The statement, with a new reference in the place of its `{}`."""
        if self._retainer == "gives self":
            return statement.format(f"@{self.stem}_retain({pointer})")
        return f"{self.retain(pointer)} {statement.format(pointer)}"

    def release(self, pointer: str, may_be_null: bool = False) -> str:
        return f"{f'if ({pointer}) ' if may_be_null and not self.is_null_safe else ''}@{self.stem}_release({pointer});"

    def define_release(self, fields: Code) -> None:
        destroy = fields + plain("free(self);")
        if self.counts:
            self.counts.define_release(self.stem, self.name, destroy)
        else:
            head = f"void @{self.stem}_release({self.name} *self)"
            self.project.export(self.stem, head, plain("if (!self) return;") + destroy)
