"""Random programs with streams and events, and what CUDA's ordering promises say of them.

A program is a tree of operations. It is written out as C, and interpreted with vector clocks on each of its inputs.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import product
from random import Random
from typing import Iterator

LEGACY, HOST = "0", "host"
STREAMS, EVENTS = ("a", "b", "c"), ("x", "y")
FLAGS, ROUNDS = 2, (0, 1, 2, 3)

Clock = dict[str, int]
Race = tuple[str, str]  # the rule, and the buffer

# Each operation's call and the parameters of its wrapper. `s` is the stream, `e` the event and `p` the buffer.
CALLS = {
    "allocate": "cudaMallocAsync({p}, 64, {s})",
    "pin": "cudaMallocHost({p}, 64)",
    "fill": "cudaMemsetAsync({p}, 0, 64, {s})",
    "upload": "cudaMemcpyAsync(sink, {p}, 64, cudaMemcpyDefault, {s})",
    "free": "cudaFreeAsync({p}, {s})",
    "free_now": "cudaFree({p})",
    "unpin": "cudaFreeHost({p})",
    "record": "cudaEventRecord({e}, {s})",
    "wait": "cudaStreamWaitEvent({s}, {e}, 0)",
    "finish": "cudaStreamSynchronize({s})",
    "finish_event": "cudaEventSynchronize({e})",
    "finish_all": "cudaDeviceSynchronize()",
}
PRELUDE = """#include <cuda_runtime_api.h>
void abort(void);
#define MUST(call) do { if ((call) != cudaSuccess) abort(); } while (0)
typedef struct { cudaStream_t a, b, c; cudaEvent_t x, y; } Lanes;
extern void *sink;
""" + "".join(
    f"static void do_{name}(cudaStream_t s, cudaEvent_t e, void *{'*' * (name in ('allocate', 'pin'))}p) "
    f"{{ MUST({call.format(s='s', e='e', p='p')}); }}\n" for name, call in CALLS.items())


@dataclass
class Op:
    name: str  # a key of CALLS, or "if", "loop" or "helper"
    stream: str = LEGACY
    event: str = "x"
    buffer: str = ""
    body: list[Op] = field(default_factory=list)
    flag: int = 0
    is_wrapped: bool = False


@dataclass
class Program:
    number: int
    blocking: set[str]
    body: list[Op]


class Generator:
    def __init__(self, random: Random) -> None:
        self.random, self.buffers = random, 0

    def op(self, name: str, stream: str = LEGACY, event: str = "x", buffer: str = "") -> Op:
        return Op(name, stream, event, buffer, is_wrapped=self.random.random() < 0.3)

    def stream(self) -> str:
        return self.random.choice((*STREAMS, *STREAMS, LEGACY))

    def order(self, first: str, then: str) -> list[Op]:
        """Puts `then` after `first`, or now and then only seems to."""
        random, event = self.random, self.random.choice(EVENTS)
        if first == then:
            return []
        first = self.stream() if random.random() < 0.04 else first
        record = self.op("record", first, event)
        ways = [[self.op("finish", first)], [record, self.op("finish_event", event=event)], [self.op("finish_all")]]
        ops = random.choice(ways + [[record, self.op("wait", then, event)]] * 4 * (then != HOST))
        mistake = random.random()
        if mistake < 0.04:
            return ops[1:]
        if mistake < 0.07:
            return ops[::-1]
        return [Op("if", body=ops, flag=random.randrange(FLAGS))] if mistake < 0.11 else ops

    def life(self, depth: int) -> list[Op]:
        self.buffers += 1
        random, buffer, last = self.random, f"p{self.buffers}", self.stream()
        is_pinned = random.random() < 0.25
        ops = [self.op("pin" if is_pinned else "allocate", last, buffer=buffer)]
        for _ in range(random.randint(1, 3)):
            stream = self.stream()
            ops += self.order(last, stream)
            use = [self.op("upload" if is_pinned else random.choice(("fill", "upload")), stream, buffer=buffer)]
            shape = random.choice(("", "", "", "if", "loop"))
            ops += [Op(shape, body=use, flag=random.randrange(FLAGS))] if shape else use
            ops += self.block(depth + 1) if depth < 2 and random.random() < 0.15 else []
            last = stream
        release = "unpin" if is_pinned else random.choice(("free", "free", "free", "free_now"))
        stream = self.stream() if release == "free" else HOST
        return [*ops, *self.order(last, stream), self.op(release, LEGACY if stream == HOST else stream, buffer=buffer)]

    def block(self, depth: int) -> list[Op]:
        shape = self.random.choice(("", "", "if", "loop", "helper"))
        return [Op(shape, body=self.life(depth), flag=self.random.randrange(FLAGS))] if shape else self.life(depth)


def generate(seed: int, number: int) -> Program:
    random = Random(f"streams {seed} {number}")
    generator = Generator(random)
    return Program(number, {stream for stream in STREAMS if random.random() < 0.4},
                   [op for _ in range(random.randint(1, 2)) for op in generator.block(0)])


def write_ops(ops: list[Op], suffix: str, helpers: list[str]) -> Iterator[str]:
    for op in ops:
        body = "\n".join(write_ops(op.body, suffix, helpers))
        if op.name == "if":
            yield f"if (flag{op.flag}) {{\n{body}\n}}"
        elif op.name == "loop":
            yield f"for (int i = 0; i < rounds; i++) {{\n{body}\n}}"
        elif op.name == "helper":
            name = f"part{len(helpers)}{suffix}"
            helpers.append(f"static void {name}(Lanes *l, int flag0, int flag1, int rounds) {{\n{body}\n}}\n")
            yield f"{name}(l, flag0, flag1, rounds);"
        else:
            stream, buffer = LEGACY if op.stream == LEGACY else f"l->{op.stream}", op.buffer + suffix
            if op.name in ("allocate", "pin"):
                yield f"void *{buffer};"
                buffer = "&" + buffer
            yield (f"do_{op.name}({stream}, l->{op.event}, {buffer if op.buffer else 0});" if op.is_wrapped
                   else f"MUST({CALLS[op.name].format(s=stream, e=f'l->{op.event}', p=buffer)});")


def write(program: Program) -> str:
    """Names end in the program's number, so that several can share a file."""
    helpers: list[str] = []
    body = list(write_ops(program.body, f"_{program.number}", helpers))
    made = [f"MUST(cudaStreamCreateWithFlags(&l->{s}, {int(s not in program.blocking)}));" for s in STREAMS]
    made += [f"MUST(cudaEventCreate(&l->{event}));" for event in EVENTS]
    ended = [f"cudaStreamDestroy(l->{s});" for s in STREAMS] + [f"cudaEventDestroy(l->{event});" for event in EVENTS]
    head = f"void program_{program.number}(int flag0, int flag1, int rounds) {{\nLanes lanes, *l = &lanes;"
    return "".join(helpers) + "\n".join([head, *made, *body, *ended, "}\n"])


class Device:
    """A stream's clock counts the operations of each stream that its next one comes after."""

    def __init__(self, blocking: set[str]) -> None:
        self.blocking = blocking
        self.clocks: dict[str, Clock] = {name: {} for name in (*STREAMS, *EVENTS, LEGACY, HOST)}
        self.uses: dict[str, list[tuple[str, int]]] = {}
        self.allocations: dict[str, tuple[str, int]] = {}
        self.races: set[Race] = set()

    def follow(self, name: str, *others: str) -> None:
        for other in others:
            for stream, count in self.clocks[other].items():
                self.clocks[name][stream] = max(count, self.clocks[name].get(stream, 0))

    def queue(self, stream: str) -> tuple[str, int]:
        self.follow(stream, HOST, *(self.blocking if stream == LEGACY else [LEGACY] * (stream in self.blocking)))
        self.clocks[stream][stream] = self.clocks[stream].get(stream, 0) + 1
        return stream, self.clocks[stream][stream]

    def is_after(self, name: str, work: tuple[str, int]) -> bool:
        return self.clocks[name].get(work[0], 0) >= work[1]

    def step(self, op: Op) -> None:
        is_queued = op.name in ("allocate", "fill", "upload", "free", "record", "wait", "finish")
        work = self.queue(op.stream) if is_queued else (HOST, 0)
        if op.name in ("allocate", "pin"):
            self.allocations[op.buffer], self.uses[op.buffer] = work, [work]
        elif op.name in ("fill", "upload"):
            self.uses[op.buffer].append(work)
            if not self.is_after(op.stream, self.allocations[op.buffer]):
                self.races.add(("use-races-allocation", op.buffer))
        elif op.name in ("free", "free_now", "unpin"):
            if not all(self.is_after(work[0], use) for use in self.uses[op.buffer][op.name != "free":]):
                self.races.add(("release-races-stream", op.buffer))
        elif op.name == "record":
            self.clocks[op.event] = dict(self.clocks[op.stream])
        elif op.name == "wait":
            self.follow(op.stream, op.event)
        else:
            self.follow(HOST, *{"finish": [op.stream], "finish_event": [op.event]}.get(op.name, [*STREAMS, LEGACY]))

    def run(self, ops: list[Op], flags: tuple[int, ...], rounds: int) -> None:
        for op in ops:
            if op.name in CALLS:
                self.step(op)
            for _ in range({"if": flags[op.flag], "loop": rounds, "helper": 1}.get(op.name, 0)):
                self.run(op.body, flags, rounds)


def races_of(program: Program) -> set[Race]:
    found: set[Race] = set()
    for flags, rounds in product(product((0, 1), repeat=FLAGS), ROUNDS):
        device = Device(program.blocking)
        device.run(program.body, flags, rounds)
        found |= {(rule, f"{buffer}_{program.number}") for rule, buffer in device.races}
    return found
