"""Groups of functions whose findings depend on facts that are inferred from other functions.

A scene is its declarations and its functions. `@` stands for a suffix that keeps the names of two scenes apart.
"""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import Callable


@dataclass(frozen=True)
class Scene:
    declarations: str
    functions: list[str]  # each on one line


def maybe(random: Random, code: str) -> str:
    return random.choice([code, ""])


def borrowers(random: Random) -> Scene:
    """Only some callers show that a function with no body borrows."""
    return Scene("void look@(void *a, void *b);", [
        "void shows@(void *b) { void *a = device_bytes(); look@(a, b); cudaFree(a); }",
        "void relay@(void *a, void *b) { look@(a, b); }",
        f"void direct@(void) {{ void *a = device_bytes(); look@(a, 0); {maybe(random, 'cudaFree(a);')} }}",
        "void relayed@(void) { void *a = device_bytes(), *b = device_bytes(); relay@(a, b); }",
    ])


def counts(random: Random) -> Scene:
    """One function shows that a field counts references, and others depend on it."""
    return Scene("typedef struct Blob@ { int users; void *data; struct Blob@ *parent; } Blob@;", [
        "Blob@ *make@(void) { Blob@ *b = host_bytes(sizeof *b); b->users = 1; b->data = device_bytes(); return b; }",
        "void hold@(Blob@ *b) { b->users++; }",
        f"void drop@(Blob@ *b) {{ if (--b->users) return; {maybe(random, 'if (b->parent) drop@(b->parent);')}"
        " cudaFree(b->data); free(b); }",
        "void unguarded@(Blob@ *b) { if (b->users == 1) cudaFree(b->data); if (b->users > 0) cudaFree(b->data); }",
        "void twice@(Blob@ *b) { drop@(b); drop@(b); }",
        f"void share@(void) {{ Blob@ *b = make@(); hold@(b); drop@(b); {maybe(random, 'drop@(b);')} }}",
        f"void early@(void) {{ Blob@ *b = make@(); {maybe(random, 'hold@(b);')} twice@(b); }}",
    ])


def global_tables(random: Random) -> Scene:
    """One function indexes a table in ways that cannot be followed, and others use it plainly."""
    scattered = " ".join(f"table@[at[{i}]] = table@[at[{i + 1}]];" for i in range(random.choice([1, 12])))
    return Scene("void *table@[64], *spare@; int used@;", [
        f"void scatter@(const int *at) {{ {scattered} }}",
        "void add@(void) { table@[used@++] = device_bytes(); }",
        "void fill@(int n) { for (int i = 0; i < n; i++) add@(); }",
        "void start@(void) { spare@ = device_bytes(); }",
        "void evict@(int i) { cudaFree(table@[i]); }",
        "void evict_twice@(void) { evict@(1); evict@(1); }",
        "void drop_twice@(void) { cudaFree(table@[0]); cudaFree(table@[0]); }",
        f"void stop@(void) {{ {maybe(random, 'cudaFree(spare@);')} while (used@) cudaFree(table@[--used@]); }}",
    ])


def recursion(random: Random) -> Scene:
    """A circle of functions passes a buffer round, and one of them may release it."""
    size = random.randint(2, 5)
    ends = [random.choice(["cudaFree(p);", "cudaFree(p);", "cudaMemset(p, 0, 8);"]) for _ in range(size)]
    circle = [f"void turn{i}@(void *p, int n) {{ if (n > 0) turn{(i + 1) % size}@(p, n - 1); else {end} }}"
              for i, end in enumerate(ends)]
    callers = [f"void enter{i}@(int n) {{ void *p = device_bytes(); turn{i}@(p, {random.choice('n012')});"
               f" {maybe(random, 'cudaFree(p);')} }}" for i in range(size)]
    return Scene("", circle + callers)


def destructors(random: Random) -> Scene:
    """Several constructors, destructors and a resize share one struct."""
    def releases() -> str:
        return " ".join(f"cudaFree(l->{field});" for field in random.sample("abcd", 2))

    return Scene("typedef struct { void *a, *b, *c, *d; } Layer@;", [
        "void init@(Layer@ *l) { l->a = device_bytes(); l->b = device_bytes(); l->c = device_bytes(); }",
        f"void init_other@(Layer@ *l) {{ if ({random.choice(['cudaMalloc', 'cudaMallocHost'])}(&l->d, 8)) abort(); }}",
        *(f"void destroy{i}@(Layer@ *l) {{ {releases()} free(l); }}" for i in range(random.randint(2, 3))),
        f"void resize@(Layer@ *l, size_t n) {{ {maybe(random, 'cudaFree(l->a);')} cudaMalloc(&l->a, n); }}",
        "void use@(void) { Layer@ *l = host_bytes(sizeof *l); init@(l); resize@(l, 16); destroy0@(l); }",
    ])


SCENES: list[Callable[[Random], Scene]] = [borrowers, counts, global_tables, recursion, destructors]
