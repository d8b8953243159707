"""The samples give the findings that their README promises, and compile with the toolkit."""

import os
import re
import subprocess
import tempfile
import tomllib
import unittest
from pathlib import Path

from analysis import REPOSITORY, analyse, gpulint_under_test

SAMPLES = REPOSITORY / "samples"
TRAINER = sorted(SAMPLES.glob("mlp/*.c"))
TRAINERS_BUGS = sorted(SAMPLES.glob("trainers/*/bugs.toml"))
PROMISED_RULES = dict(re.findall(r"^\| `(\S+\.c)` \|.*\| `([\w-]+)` \|$", (SAMPLES / "README.md").read_text(), re.M))
FAULTY_LINES = {
    "leaky/adam_state.c": "moments->variance = device_zeros(layer_param_count(layer));",
    "leaky/best_checkpoint.c": "best->params = device_zeros(count);",
    "leaky/early_stopping.c": "Model *model = model_new(16, fold);",
    "leaky/model_per_fold.c": "model = model_new(16, fold);",
    "leaky/predict_scratch.c": "float *inputs = device_copy_of(point, FEATURES * BATCH);",
    "stories/cleanup_helper.c": "clear_model(model);",
    "stories/dropped_move.c": "tensor_to_device(batch);",
    "stories/leak_moves_to_host.c": "tensor_move_to_host(model);",
    "stories/loss_history.c": "remember(loss);",
    "stories/loss_holds_embeddings.c": "Variable *loss = train_step();",
    "stories/offload_keeps_device_copy.c": "weights = tensor_to_host(weights);",
    "stories/trim_every_step.c": "cudaMemPoolTrimTo(pool, 0);",
}


def programs():
    """Maps the file with each program's main function to all of that program's files."""
    library = [path for path in TRAINER if path.name != "main.c"]
    found = {path: [path, *library] for path in [SAMPLES / "mlp/main.c", *sorted(SAMPLES.glob("leaky/*.c"))]}
    found.update({path: [path] for path in sorted(SAMPLES.glob("stories/*.c"))})
    return {path.relative_to(SAMPLES).as_posix(): files for path, files in found.items()}


def promised(name):
    return [(f"samples/{name}", PROMISED_RULES[name], FAULTY_LINES[name])] if name in PROMISED_RULES else []


def described(finding):
    path = Path(finding.file.removeprefix("file://"))
    line = path.read_text().splitlines()[finding.line - 1]
    return path.relative_to(REPOSITORY).as_posix(), finding.rule, line.strip()


class Findings(unittest.TestCase):
    maxDiff = None

    def findings(self, *arguments, other_builds=()):
        """Only the code that depends on a macro in `other_builds` may be left out."""
        with tempfile.TemporaryDirectory() as folder:
            analysis = analyse(gpulint_under_test(), Path(folder), ["--cuda-path", "none", *map(str, arguments)])
        excused = tuple(f"GPU code that depends on `{macro}` " for macro in other_builds)
        self.assertEqual([gap for gap in analysis.gaps if not gap.message.startswith(excused)], [])
        return [described(finding) for finding in analysis.findings]

    def test_the_readme_lists_each_faulty_sample_and_each_story_has_its_fix(self):
        fixes = {name.replace(".c", "_fixed.c") for name in PROMISED_RULES if name.startswith("stories/")}
        self.assertEqual(set(programs()), {"mlp/main.c", *PROMISED_RULES, *fixes})

    def test_each_program_alone(self):
        for name, files in programs().items():
            with self.subTest(name):
                options = ["--select", "advice"] if name.startswith("stories/trim_every_step") else []
                self.assertEqual(self.findings(*options, *files), promised(name))

    def test_all_programs_together(self):
        expected = [finding for name in sorted(PROMISED_RULES) for finding in promised(name)]
        builds = [flags for bugs in TRAINERS_BUGS for flags in tomllib.loads(bugs.read_text())["builds"]]
        everything = self.findings(SAMPLES, other_builds=re.findall(r"-D(\w+)", " ".join(builds)))
        apart = ("samples/opencl/", "samples/trainers/")
        found = [finding for finding in everything if not finding[0].startswith(apart)]
        self.assertEqual(found, [finding for finding in expected if finding[1] != "churn-in-loop"])


class Compilation(unittest.TestCase):
    def test_each_program_compiles_and_links(self):
        toolkit = Path(os.environ["GPULINT_TEST_TOOLKIT"])
        # The clean-up helper's bug is one that the compiler hints at.
        flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", "-Wno-unused-but-set-parameter"]
        link_flags = [f"-L{toolkit}/lib64", f"-L{toolkit}/lib", "-lcublas", "-lcudart", "-Wl,--allow-shlib-undefined"]
        with tempfile.TemporaryDirectory() as folder:
            sources = sorted({path for files in programs().values() for path in files})
            subprocess.run(["cc", *flags, f"-isystem{toolkit}/include", "-c", *sources], cwd=folder, check=True)
            for files in programs().values():
                subprocess.run(["cc", *(f"{path.stem}.o" for path in files), *link_flags], cwd=folder, check=True)

    def test_each_trainer_compiles_under_each_build(self):
        toolkit = Path(os.environ["GPULINT_TEST_TOOLKIT"])
        options = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-isystem{toolkit}/include"]
        for bugs in TRAINERS_BUGS:
            in_c, in_cxx = sorted(bugs.parent.glob("*.c")), sorted(bugs.parent.glob("*.cpp"))
            command = ["c++", "-std=c++17", *in_cxx] if in_cxx else ["cc", "-std=c11", *in_c]
            for flags in tomllib.loads(bugs.read_text())["builds"]:
                subprocess.run([*command, *options, *flags.split()], check=True)


if __name__ == "__main__":
    unittest.main()
