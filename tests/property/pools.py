"""Caching allocators. Each has `@pool_take`, `@pool_give` and `@pool_destroy`, and keeps its state in globals."""

from __future__ import annotations

from project import Probe, Project
from source import Code, block, plain

SLOTS, LARGEST = 24, 16 * 255  # LARGEST fits any buffer
Bodies = tuple[Code, Code, Code]  # of the three functions


def lend(pointer: str) -> Code:
    return [Probe(f"note_lent({pointer}, bytes);"), *plain(f"return {pointer};")]


def marked_list(project: Project) -> Bodies:
    """Lists every block with a mark, and frees them all in the end, lent or not."""
    project.struct("@Block", ["float *data;", "size_t bytes;", "int is_lent;", "struct @Block *next;"])
    project.variable("pool", "@Block *{}", "@blocks")
    each = "for (@Block *block = @blocks; block; block = block->next)"
    reuse = block("if (!block->is_lent && block->bytes >= bytes)", plain("block->is_lent = 1;") + lend("block->data"))
    take = block(each, reuse) + plain(
        "@Block *fresh = calloc(1, sizeof *fresh);", "if (!fresh) exit(1);",
        "CHECK(cudaMalloc((void **)&fresh->data, bytes));", "fresh->bytes = bytes;", "fresh->is_lent = 1;",
        "fresh->next = @blocks;", "@blocks = fresh;") + lend("fresh->data")
    drop = plain("@Block *next = @blocks->next;", "cudaFree(@blocks->data);", "free(@blocks);", "@blocks = next;")
    return take, block(each, plain("if (block->data == data) block->is_lent = 0;")), block("while (@blocks)", drop)


def marked_table(project: Project) -> Bodies:
    """The same in a table, which is part of a struct."""
    project.struct("@Pool", [f"struct {{ float *data; size_t bytes; int is_idle; }} slots[{SLOTS}];", "int count;"])
    project.variable("pool", "@Pool {}", "@pool")
    each, slot = "for (int i = 0; i < @pool.count; i++)", "@pool.slots[i]"
    reuse = block(f"if ({slot}.is_idle && {slot}.bytes == bytes)", plain(f"{slot}.is_idle = 0;") + lend(f"{slot}.data"))
    take = block(each, reuse) + plain(
        f"if (@pool.count == {SLOTS}) exit(1);", "float *data;", "CHECK(cudaMalloc((void **)&data, bytes));",
        "int i = @pool.count++;", f"{slot}.data = data;", f"{slot}.bytes = bytes;", f"{slot}.is_idle = 0;")
    give = block(each, block(f"if ({slot}.data == data)", plain(f"{slot}.is_idle = 1;", "return;")))
    return take + lend("data"), give, block(each, plain(f"cudaFree({slot}.data);")) + plain("@pool.count = 0;")


def idle_stack(project: Project) -> Bodies:
    """Knows only the blocks that came back, all of one size, and frees those that it has no room for."""
    room = project.random.choice([2, SLOTS])
    project.variable("pool", f"float *{{}}[{room}]", "@idle")
    project.variable("pool", "int {}", "@idle_count")
    take = plain("float *data;", f"if (bytes > {LARGEST}) exit(1);",
                 "if (@idle_count > 0) data = @idle[--@idle_count];",
                 f"else CHECK(cudaMalloc((void **)&data, {LARGEST}));")
    give = plain(f"if (@idle_count < {room}) @idle[@idle_count++] = data;", "else cudaFree(data);")
    return take + lend("data"), give, plain("while (@idle_count > 0) cudaFree(@idle[--@idle_count]);")


def define_pool(project: Project) -> None:
    take, give, destroy = project.random.choice([marked_list, marked_table, idle_stack])(project)
    project.export("pool", "float *@pool_take(size_t bytes)", take)
    project.export("pool", "void @pool_give(float *data)",
                   [*plain("if (!data) return;"), Probe("note_returned(data);"), *give])
    project.export("pool", "void @pool_destroy(void)", destroy)
