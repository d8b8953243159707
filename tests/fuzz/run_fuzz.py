#!/usr/bin/env python3
"""Makes seeds from the project's own files, and replays them; with --fuzz, runs libFuzzer from them."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
STORY = ["--cuda-path", "none", "--exit-zero", str(REPOSITORY / "samples/stories/cleanup_helper.c")]
SCENARIOS = ["loop", "misuse", "handles", "driver", "phases", "leak_then_reset", "unsupported"]
IR_SIGNATURE = bytes.fromhex("c798a59205")  # as analyzer/ir/serial.c writes it
NO_DEPENDENCIES = bytes(16 + 2)  # a digest of nothing, and two empty lists

Seeds = list[bytes]


def gpulint(build: Path, scratch: Path, *arguments: str) -> bytes:
    return subprocess.run([build / "gpulint", *arguments], cwd=scratch, capture_output=True, check=True).stdout


def files(*names: str) -> Callable[[Path, Path], Seeds]:
    return lambda build, scratch: [(REPOSITORY / name).read_bytes() for name in names]


def cache_seeds(build: Path, scratch: Path) -> Seeds:
    gpulint(build, scratch, "--cache-dir", "cache", *STORY, str(REPOSITORY / "tests/fixtures/core/raii_class.cu"))
    entries = [path.read_bytes() for path in sorted(scratch.glob("cache/*/*")) if path.stat().st_size < 100_000]
    return [NO_DEPENDENCIES + entry[entry.index(IR_SIGNATURE):] for entry in entries if IR_SIGNATURE in entry]


def trace_seeds(build: Path, scratch: Path) -> Seeds:
    """The launcher's own trace, and with the toolkit those of a program on the simulator."""
    command: list[str | Path] = [build / "gpulint", "confirm", "--trace", "traces", "--run", "true"]
    subprocess.run(command, cwd=scratch, capture_output=True, check=False)
    program = build / "tests/confirm/scenarios"
    if program.exists():
        copy = shutil.copy(program, scratch)  # it will be gone, so no run reads its debug information
        libraries = ":".join(f"{build}/runtime/libgpulint-{name}.so" for name in ["tracker", "simulator"])
        environment = {**os.environ, "LD_PRELOAD": libraries, "GPULINT_TRACE_DIR": str(scratch / "traces")}
        for scenario in SCENARIOS:
            subprocess.run([copy, scenario], env=environment, capture_output=True, check=True)
        copy = shutil.copy(program.with_name("memory"), scratch)
        environment |= {"MARKS": "1", "GPULINT_SIMULATED_MIB": "100"}
        for words in [["pool_destroyed", "3"], ["tape", "40"], ["exhaust"]]:
            subprocess.run([copy, *words], env=environment, capture_output=True, check=False)
    traces = [path.read_bytes() for path in sorted(scratch.glob("traces/*"))]
    return [trace[:int.from_bytes(trace[16:24], sys.byteorder)] for trace in traces]


TARGETS: dict[str, Callable[[Path, Path], Seeds]] = {
    "model": files(*(f"rules/models/{name}.yaml" for name in ["cuda", "opencl", "ggml", "onnxruntime"])),
    "config": files("tests/fuzz/seeds/config.yaml"),
    "baseline": lambda build, scratch: [gpulint(build, scratch, "--no-cache", "--write-baseline", "-", *STORY)],
    "cache": cache_seeds,
    "trace": trace_seeds,
    "flags": files("tests/fuzz/seeds/flags.txt"),
    "database": files("tests/fuzz/seeds/database.json"),
    "findings": lambda build, scratch: [gpulint(build, scratch, "--no-cache", "--format", "sarif", *STORY)],
}


def write_seeds(target: str, build: Path, folder: Path) -> list[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        seeds = TARGETS[target](build, Path(scratch))
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"seed-{number}" for number in range(len(seeds))]
    for path, seed in zip(paths, seeds):
        path.write_bytes(seed)
    return paths


def replay(target: str, build: Path) -> int:
    with tempfile.TemporaryDirectory() as folder:
        seeds = write_seeds(target, build, Path(folder))
        return subprocess.run([build / f"tests/fuzz/fuzz_{target}", *seeds], check=False).returncode


def fuzz(target: str, build: Path, fuzz_build: Path, seconds: int) -> int:
    corpus = fuzz_build / "corpus" / target
    write_seeds(target, build, corpus)
    options = [f"-max_total_time={seconds}", "-timeout=10", "-verbosity=0", "-print_funcs=0", "-print_final_stats=1",
               f"-artifact_prefix={fuzz_build}/{target}-"]
    return subprocess.run([fuzz_build / f"tests/fuzz/fuzz_{target}", *options, corpus], check=False,
                          env={**os.environ, "G_SLICE": "always-malloc"}).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="an ordinary build")
    parser.add_argument("--fuzz", type=Path, metavar="BUILD", help="a build with -DGPULINT_FUZZ=ON")
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--only", action="append", choices=TARGETS)
    options = parser.parse_args()
    build, failed = options.build.resolve(), []
    for target in options.only or TARGETS:
        print(f"== {target}", flush=True)
        if fuzz(target, build, options.fuzz.resolve(), options.seconds) if options.fuzz else replay(target, build):
            failed.append(target)
    print(f"failed: {', '.join(failed)}" if failed else "all passed")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
