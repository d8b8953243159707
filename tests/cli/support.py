"""A scratch project, and the built program to run in it."""

from __future__ import annotations

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Callable

GPULINT = os.environ["GPULINT"]

CLEAN = "#include <cuda_runtime_api.h>\nvoid tidy(void) { void *p; cudaMalloc(&p, 8); cudaFree(p); }\n"
LEAKY = "#include <cuda_runtime_api.h>\nvoid leaky(void) { void *p; cudaMalloc(&p, 8); }\n"
# Expands to a trillion tokens.
EXPLODING = (
    "#define A0 + 1\n" + "".join(f"#define A{i + 1} A{i} A{i}\n" for i in range(40)) + "int n = 0 A40;\n"
)


class ProjectTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name).resolve() / "project"
        self.temporary = self.root.with_name("tmp")
        self.temporary.mkdir()
        (self.root / ".git").mkdir(parents=True)
        self.environment = {**os.environ, "TMPDIR": str(self.temporary), "NO_COLOR": "1", "TERM": "xterm"}
        self.cache = self.root.with_name("cache")
        self.environment["XDG_CACHE_HOME"] = str(self.cache)

    def write(self, name: str, text: str | bytes) -> None:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)

    def gpulint(self, *arguments: str, status: int = 0, folder: str = "",
                before: Callable[[], None] | None = None) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [GPULINT, *arguments],
            cwd=self.root / folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
            preexec_fn=before,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertEqual(list(self.temporary.iterdir()), [], "temporary files were left behind")
        return done

    def ir(self, *arguments: str) -> str:
        """The IR of files that must parse with nothing left out."""
        return self.gpulint("--dump-ir", "--strict", *arguments).stdout

    def assert_holds(self, text: str, *parts: str) -> None:
        for part in parts:
            self.assertIn(part, text)
