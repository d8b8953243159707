"""The fixture runner must fail for each kind of wrong answer, or its passes mean nothing."""

import tempfile
import unittest
from pathlib import Path

from analysis import Analysis, Finding, Gap
from fixture import BadFixture, faults, read_programs

LEAK = """\
// options: --model host -- -DGPU
//+ int only_when_fixed;
p = get(); // expect: never-freed|leak-in-loop // says: 4 KiB
// says: `put(p)`
forget(p); //-
"""


def programs(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.c")
        path.write_text(text)
        return read_programs(path)


def finding(rule="never-freed", level="warning", line=2, text="4 KiB; call `put(p)`"):
    return Finding(rule, level, rule == "churn-in-loop", "a.c", line, "message", text)


def judge(program, *findings, gaps=()):
    return faults(program, Analysis(list(findings), list(gaps), {}))


class FixtureFormat(unittest.TestCase):
    def test_twins_lose_their_markers(self):
        buggy, fixed = programs(LEAK)
        self.assertEqual(buggy.files, {"a.c": ["", "p = get();", "", "forget(p);"]})
        self.assertEqual(fixed.files, {"a.c": ["", " int only_when_fixed;", "p = get();", ""]})
        self.assertEqual(fixed.arguments(), ["--model", "host", "a.c", "--", "-DGPU"])

    def test_either_rule_passes_and_the_twin_must_be_quiet(self):
        buggy, fixed = programs(LEAK)
        self.assertEqual(judge(buggy, finding()), [])
        self.assertEqual(judge(buggy, finding("leak-in-loop")), [])
        self.assertEqual(judge(fixed), [])
        self.assertEqual(judge(fixed, finding(line=3)), ["a.c:3: unexpected warning never-freed: message"])

    def test_wrong_answers_fail(self):
        buggy, _ = programs(LEAK)
        for wrong in ([], [finding("overwritten")], [finding(line=4)], [finding(level="note")]):
            self.assertIn("a.c:3: missed never-freed|leak-in-loop", judge(buggy, *wrong))
        self.assertIn("unexpected", judge(buggy, finding(), finding())[0])
        self.assertIn("does not say '`put(p)`'", judge(buggy, finding(text="4 KiB"))[0])

    def test_notes_count_where_the_fixture_speaks_of_them(self):
        note = finding(level="note", line=1)
        self.assertEqual(judge(programs("x;")[0], note), [])
        self.assertTrue(judge(programs("x;")[0], finding("churn-in-loop", "note", 1)))
        self.assertTrue(judge(programs("x; // notes: none")[0], note))
        buggy, fixed = programs("x; // expect-note: never-freed //-\ny;")
        self.assertEqual(judge(buggy, note), [])
        self.assertTrue(judge(buggy, finding(line=1)))
        self.assertTrue(judge(fixed, note))

    def test_gaps_must_be_the_expected_ones(self):
        gaps = [Gap("lost-code", "message")]
        self.assertTrue(judge(programs("x;")[0], gaps=gaps))
        [program] = programs("// expect-gap: lost-code")
        self.assertEqual(judge(program, gaps=gaps), [])
        self.assertTrue(judge(program))

    def test_senseless_markers_are_errors(self):
        for text in ("x; // expect: never-freed", "x; // says: lost", "x; // expect-nothing: a //-", "// expect: //-"):
            with self.assertRaises(BadFixture, msg=text):
                programs(text)


if __name__ == "__main__":
    unittest.main()
