"""Each sample trainer gives no warning, and gpulint finds the bugs that its bugs.toml plants."""

import re
import shutil
import tempfile
import tomllib
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from analysis import CORES, REPOSITORY, analyse, gpulint_under_test

TRAINERS = {path.parent: tomllib.loads(path.read_text())
            for path in sorted(REPOSITORY.glob("samples/trainers/*/bugs.toml"))}
STALE_RULES = {"double-free", "use-after-free", "use-after-move", "escape-dangling"}


def analyse_edited(trainer, flags, edits=()):
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(shutil.copytree(trainer, Path(folder, trainer.name), ignore=shutil.ignore_patterns("*.o", "train")))
        for file, old, new in edits:
            text = (tree / file).read_text()
            if text.count(old) != 1:
                raise ValueError(f"{trainer.name}/{file} has {old!r} {text.count(old)} times")
            (tree / file).write_text(text.replace(old, new))
        return analyse(gpulint_under_test(), tree, ["--cuda-path", "none", ".", "--", *flags.split()])


def warnings_of(analysis):
    return [finding for finding in analysis.findings if finding.level != "note"]


def described(findings):
    return [f"{finding.file}:{finding.line}: {finding.message} [{finding.rule}]" for finding in findings]


def has_name(expressions, bug):
    return any(re.search(rf"\b{name}\b", expression) for name in bug["names"] for expression in expressions)


def is_about(finding, bug):
    headline = finding.message.split(". ")[0]  # the rest is advice, which may name anything
    is_of_its_kind = (finding.rule in STALE_RULES) == bug.get("stale", False)
    return is_of_its_kind and has_name(re.findall(r"`([^`]*)`", headline), bug)


class Trainers(unittest.TestCase):
    maxDiff = None

    def test_there_are_trainers_with_twenty_bugs_each(self):
        self.assertTrue(TRAINERS)
        for spec in TRAINERS.values():
            self.assertGreaterEqual(len(spec["bug"]), 20)

    def test_each_build_has_no_warning_and_lists_only_what_its_file_names(self):
        for trainer, spec in TRAINERS.items():
            macros = re.findall(r"-D(\w+)", " ".join(spec["builds"]))
            other_builds = tuple(f"GPU code that depends on `{sign}{macro}` " for macro in macros for sign in ("", "!"))
            for flags in spec["builds"]:
                with self.subTest(trainer=trainer.name, flags=flags):
                    analysis = analyse_edited(trainer, flags)
                    self.assertEqual([gap for gap in analysis.gaps if not gap.message.startswith(other_builds)], [])
                    self.assertEqual(described(warnings_of(analysis)), [])
                    self.assertEqual(sorted({entry.buffer for entry in analysis.not_followed}), spec["not-followed"])

    def test_each_planted_bug_is_found_or_marked_as_missed(self):
        """The builds take turns, so each bug costs one analysis."""
        plans = [(trainer, spec["builds"][number % len(spec["builds"])], bug) for trainer, spec in TRAINERS.items()
                 for number, bug in enumerate(spec["bug"]) if bug.get("static", True)]
        with ThreadPoolExecutor(CORES) as pool:
            runs = [pool.submit(analyse_edited, trainer, flags, bug["edits"]) for trainer, flags, bug in plans]
        for (trainer, flags, bug), run in zip(plans, runs):
            with self.subTest(bug["name"], trainer=trainer.name, flags=flags):
                (self.check_missed if bug.get("missed") else self.check_found)(bug, run.result())

    def check_found(self, bug, analysis):
        warnings = warnings_of(analysis)
        self.assertTrue(any(is_about(warning, bug) for warning in warnings),
                        f"no warning of the bug's kind names one of {bug['names']}: {described(warnings)}")

    def check_missed(self, bug, analysis):
        self.assertEqual(described(warnings_of(analysis)), [], "if one of these is the bug, remove its `missed`")
        listed = [entry.buffer for entry in analysis.not_followed]
        if bug["missed"] == "unlisted":
            self.assertFalse(has_name(listed, bug), "it is listed now, so make its `missed` true")
        else:
            self.assertTrue(has_name(listed, bug), f"missed in silence: none of {bug['names']} is among {listed}")


if __name__ == "__main__":
    unittest.main()
