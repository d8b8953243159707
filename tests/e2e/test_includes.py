"""The check of includes must fail for each kind of wrong include."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from analysis import REPOSITORY

SOUND = {
    "analyzer/base/arena.h": [],
    "analyzer/frontend/parse.h": ["<clang-c/Index.h>", '"base/arena.h"'],
    "analyzer/frontend/lower/lower.h": ['"frontend/lower/syntax/loops.h"'],
    "analyzer/frontend/lower/syntax/loops.h": ['"frontend/lower/tree/unit.h"'],
    "analyzer/frontend/lower/tree/unit.h": [],
    "analyzer/engine/engine.h": ['"engine/state/frame.h"'],
    "analyzer/engine/logic/term.h": ["<stdint.h>"],
    "analyzer/engine/state/frame.h": ['"engine/logic/term.h"'],
    "analyzer/engine/state/frame.c": ['"engine/state/frame.h"', '"engine/state/track.h"'],
    "analyzer/engine/state/track.h": [],
    "analyzer/confirm/judge/verdict.h": [],
    "rules/rule.h": ['"engine/engine.h"'],
}


def check(files):
    with tempfile.TemporaryDirectory() as root:
        for name, includes in files.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text("".join(f"#include {include}\n" for include in includes))
        command = [sys.executable, REPOSITORY / "scripts" / "check_includes.py", root]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.returncode, done.stderr


class Includes(unittest.TestCase):
    def assert_refused(self, name, include, words):
        status, errors = check({**SOUND, f"analyzer/{name}": [include]})
        self.assertEqual(status, 1, name)
        self.assertIn(words, errors)

    def test_downward_includes_pass(self):
        self.assertEqual(check(SOUND), (0, ""))

    def test_upward_includes_fail_at_each_level(self):
        for name, target in (
            ("base/new.c", "engine/engine.h"),
            ("engine/new.c", "rules/rule.h"),
            ("engine/logic/new.c", "engine/state/frame.h"),
            ("engine/checks/new.c", "engine/engine.h"),
            ("frontend/lower/tree/new.c", "frontend/lower/syntax/loops.h"),
            ("frontend/lower/syntax/new.c", "frontend/lower/lower.h"),
            ("confirm/traces/new.c", "confirm/judge/verdict.h"),
        ):
            self.assert_refused(name, f'"{target}"', f"analyzer/{name}:1: includes {target}, which is above")

    def test_other_spellings_are_seen_through(self):
        for include in ('"../state/frame.h"', "<engine/state/frame.h>", '"analyzer/engine/state/frame.h"'):
            self.assert_refused("engine/logic/new.c", include, "includes engine/state/frame.h, which is above")

    def test_only_the_frontend_includes_libclang(self):
        self.assert_refused("fix/new.c", "<clang-c/Index.h>", "only the frontend")

    def test_a_circle_of_modules_fails_although_the_headers_have_none(self):
        self.assert_refused("engine/state/track.c", '"engine/state/frame.h"', "in a circle")

    def test_a_new_folder_needs_a_place(self):
        self.assert_refused("engine/extra/new.c", "<stdint.h>", "engine/extra has no place")

    def test_no_sources_is_no_pass(self):
        self.assertEqual(check({})[0], 2)


if __name__ == "__main__":
    unittest.main()
