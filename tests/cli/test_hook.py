"""The hooks, run by the real pre-commit on commits to a copy of the samples."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

from support import GPULINT, ProjectTest

REPOSITORY = Path(__file__).resolve().parents[2]
SETTINGS = "repos:\n  - repo: {repository}\n    rev: v1.0\n    hooks:\n      - id: {hook}\n"
# Building takes a minute, so this notes each build and supplies the program that is being tested.
CMAKE = f"""#!/bin/sh
[ "$1" = --build ] || exit 0
echo "$2" >>"$HOME/builds"
mkdir -p "$2" && ln -s "{GPULINT}" "$2/gpulint"
"""
RELEASE = "    CUDA_CHECK(cudaFree(layer->deltas));\n"
START = "#include <cuda_runtime_api.h>\n"


def function(name, buffer, end=""):
    return f"void {name}(void) {{\n    void *{buffer};\n    cudaMalloc(&{buffer}, SIZE);\n    {end}\n}}\n"


@unittest.skipUnless(shutil.which("pre-commit"), "pre-commit is not installed")
class Hook(ProjectTest):
    def setUp(self):
        super().setUp()
        self.home = self.root.parent
        self.tools = self.home / "bin"
        self.tools.mkdir()
        self.environment = {name: value for name, value in self.environment.items() if not name.startswith("GIT_")}
        self.environment.update(
            HOME=str(self.home),
            PATH=f"{self.tools}:{os.environ['PATH']}",
            PRE_COMMIT_HOME=str(self.home / "pre-commit"),
            GIT_CONFIG_NOSYSTEM="1",
            GIT_CONFIG_GLOBAL=str(self.home / "gitconfig"),
        )
        (self.home / "gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n")
        self.hooks = self.home / "gpulint"
        shutil.copytree(REPOSITORY / "scripts", self.hooks / "scripts")
        shutil.copy(REPOSITORY / ".pre-commit-hooks.yaml", self.hooks)
        self.shell("git init -q && git add . && git commit -qm hooks && git tag v1.0", folder=self.hooks)
        shutil.copytree(REPOSITORY / "samples/mlp", self.root / "mlp")
        shutil.copytree(REPOSITORY / "samples/leaky", self.root / "leaky")
        self.shell("git init -q && git add . && git commit -qm samples")

    def shell(self, command, status=0, folder=None):
        done = subprocess.run(command, shell=True, cwd=folder or self.root, env=self.environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120, check=False)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def add_tool(self, name, text):
        (self.tools / name).write_text(text)
        (self.tools / name).chmod(0o755)

    def install(self, hook):
        self.write(".pre-commit-config.yaml", SETTINGS.format(repository=self.hooks, hook=hook))
        self.shell("pre-commit install")

    def commit(self, status=0):
        return self.shell("git add . && git commit -qm change", status)

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new, 1))

    def test_from_a_baseline_to_a_fixed_leak(self):
        (self.tools / "gpulint").symlink_to(GPULINT)
        self.install("gpulint-system")
        self.assertRegex(self.shell("gpulint --write-baseline gpulint.baseline ."), "Recorded [1-9] findings")
        self.write(".gpulint.yaml", "version: 1\nbaseline: gpulint.baseline\n")
        # Every file with an old finding includes this header.
        self.edit("mlp/mlp.h", "\n", "\n\n")
        self.assertIn("Passed", self.commit())

        self.edit("mlp/layer.c", RELEASE, "")
        refusal = self.commit(status=1)
        self.assert_holds(refusal, "Failed", "warning[field-not-freed]", "layer->deltas", " in the baseline")
        self.assertEqual(refusal.count("warning["), 1)

        self.assertIn("Fixed 1 finding in 1 file", self.shell("gpulint --fix ."))
        self.assertIn(RELEASE, (self.root / "mlp/layer.c").read_text())
        self.edit("mlp/layer.c", "\n", "\n\n")
        self.assertIn("Passed", self.commit())

    def test_a_team_adopts_it_in_two_subprojects(self):
        (self.tools / "gpulint").symlink_to(GPULINT)
        self.shell("git rm -rq mlp leaky")
        settings = "version: 1\nflags: -DSIZE={}\nbaseline: known.yaml\nfail-on-stale: true\n"
        for name, size in (("train", 8), ("serve", 16)):
            self.write(f"{name}/.gpulint.yaml", settings.format(size))
            self.write(f"{name}/main.c", START + function("warm_up", "scratch") + function("load", "table"))
        self.install("gpulint-system")
        self.assertEqual(self.commit(status=1).count("known.yaml does not exist"), 1)
        self.assertEqual(self.shell("gpulint --update-baseline .").count("Recorded 2 findings"), 2)
        self.assertIn("Passed", self.commit())

        # A new leak is blocked, also in a file that only an include reaches.
        self.write("serve/more.inl", function("reply", "fresh"))
        self.edit("serve/main.c", START, START + '#include "more.inl"\n')
        refusal = self.commit(status=1)
        self.assert_holds(refusal, "`fresh` is never released (device buffer, 16 bytes)", "4 in the baseline")
        self.write("serve/more.inl", function("reply", "fresh", "cudaFree(fresh);"))
        self.assertIn("Passed", self.commit())

        # A function is renamed and moved.
        self.write("train/main.c", START + function("load", "table"))
        self.write("train/setup.c", START + function("prepare", "scratch"))
        self.assertIn("Passed", self.commit())

        # An old leak is fixed, and its entry must go with it.
        self.write("train/main.c", START + function("load", "table", "cudaFree(table);"))
        self.assertIn("1 baseline entry is stale, which fails the run", self.commit(status=1))
        self.assertIn("Dropped 1 stale entry from train/known.yaml", self.shell("gpulint --prune-baseline ."))
        self.assertIn("Passed", self.commit())
        self.assertEqual(self.shell("git show --name-only --format="), "train/known.yaml\ntrain/main.c\n")

        # Its return is blocked, although the other subproject still has its twin.
        self.write("train/main.c", START + function("load", "table"))
        self.assert_holds(self.commit(status=1), "`table` is never released (device buffer, 8 bytes)", "3 in the")

    def test_every_type_of_file_that_pre_commit_passes(self):
        (self.tools / "gpulint").symlink_to(GPULINT)
        self.install("gpulint-system")
        for suffix in "c cc cpp cxx cu cuh h hh hpp hxx inl ipp tpp ino mm m ixx cppm".split():
            self.write(f"more/empty.{suffix}", "// nothing\n")
        self.assertIn("Passed", self.commit())

    def test_the_hook_that_builds_itself(self):
        self.add_tool("cmake", CMAKE)
        self.add_tool("pkg-config", '#!/bin/sh\n[ "$2" != yaml-0.1 ]\n')
        self.add_tool("apt-get", '#!/bin/sh\ntouch "$HOME/installed"\n')
        self.install("gpulint")
        self.edit("mlp/main.c", "\n", "\n\n")
        self.assertIn("Debian names: libyaml-dev\n", self.commit(status=1))
        self.assertFalse((self.home / "installed").exists())

        # With no baseline: the old leaks have nothing to do with this file.
        (self.tools / "pkg-config").unlink()
        self.assertIn("Passed", self.commit())

        # What is staged counts, and not what is in the working tree.
        self.edit("mlp/data.c", "    CUDA_CHECK(cudaFree(batch->labels));\n", "")
        self.shell("git add . && git show HEAD:mlp/data.c >mlp/data.c")
        self.assertIn("batch->labels", self.shell("git commit -qm change", status=1))
        self.assertEqual(len((self.home / "builds").read_text().splitlines()), 1)


if __name__ == "__main__":
    unittest.main()
