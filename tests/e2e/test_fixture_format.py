"""The fixture runner must fail for each kind of wrong answer, or its passes mean nothing."""

import re
import tempfile
import unittest
from pathlib import Path

from analysis import REPOSITORY, Analysis, Finding, Gap, NotFollowed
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


def fixed_twin(text):
    return programs(text + "\nbug; // expect: never-freed //-")[1]


def entry(line=1, buffer="p", reason="it is among the variable arguments of a function"):
    return NotFollowed(buffer, "a.c", line, reason)


def judge(program, *findings, gaps=(), listed=()):
    return faults(program, Analysis(list(findings), list(gaps), {}, list(listed)))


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
        self.assertEqual(judge(fixed_twin("x;"), note), [])
        self.assertTrue(judge(fixed_twin("x;"), finding("churn-in-loop", "note", 1)))
        self.assertTrue(judge(fixed_twin("x; // notes: none"), note))
        buggy, fixed = programs("x; // expect-note: never-freed //-\ny;")
        self.assertEqual(judge(buggy, note), [])
        self.assertTrue(judge(buggy, finding(line=1)))
        self.assertTrue(judge(fixed, note))

    def test_gaps_must_be_the_expected_ones(self):
        gaps = [Gap("lost-code", "message")]
        self.assertTrue(judge(fixed_twin("x;"), gaps=gaps))
        program = fixed_twin("// expect-gap: lost-code")
        self.assertEqual(judge(program, gaps=gaps), [])
        self.assertTrue(judge(program))

    def test_a_fixture_must_have_a_bug(self):
        for text in ("x;", "x; //-\n//+ y;", "x; // not-followed: no body //-", "// expect-gap: lost-code"):
            with self.assertRaisesRegex(BadFixture, "only silence", msg=text):
                programs(text)

    def test_a_listed_buffer_needs_a_marker_on_its_line_with_its_reason(self):
        self.assertIn("a.c:1: `p` is not followed", judge(fixed_twin("x;"), listed=[entry()])[0])
        program = fixed_twin("x; // not-followed: variable arguments")
        self.assertEqual(judge(program, listed=[entry(), entry(buffer="q")]), [])
        self.assertIn("nothing is listed", judge(program)[0])
        for wrong in (entry(line=2), entry(reason="it is too large")):
            self.assertEqual(len(judge(program, listed=[wrong])), 2)

    def test_a_marker_may_be_for_one_twin(self):
        for suffix, counts in (("", [1, 1]), ("-buggy", [1, 0]), ("-fixed", [0, 1])):
            twins = programs(f"x; // not-followed{suffix}: a // known-false-alarm{suffix}: overwritten\n{LEAK}")
            self.assertEqual([len(twin.listings) for twin in twins], counts)
            self.assertEqual([len(twin.false_alarms) for twin in twins], counts)

    def test_a_known_miss_fails_once_it_is_found_or_listed(self):
        buggy, _ = programs("x; // known-miss: never-freed, unlisted\n//+ y;")
        self.assertEqual(judge(buggy), [])
        self.assertIn("a.c:1: the known miss is found: mark it with `expect`", judge(buggy, finding(line=1)))
        self.assertTrue(judge(buggy, listed=[entry()]))

    def test_a_listed_miss_must_be_listed_by_that_name(self):
        buggy, _ = programs("x; // known-miss: never-freed, listed as `p` // not-followed: variable\n//+ y;")
        self.assertEqual(judge(buggy, listed=[entry()]), [])
        self.assertEqual(judge(buggy, listed=[entry(buffer="q")]), ["a.c:1: the known miss is not listed as `p`"])

    def test_a_known_false_alarm_fails_once_it_is_gone(self):
        program = fixed_twin("x; // known-false-alarm: never-freed")
        self.assertEqual(judge(program, finding(line=1)), [])
        self.assertEqual(judge(program), ["a.c:1: no longer gives the false alarm never-freed"])

    def test_senseless_markers_are_errors(self):
        for text in ("x; // expect: never-freed", "x; // known-miss: never-freed, unlisted"):
            with self.assertRaisesRegex(BadFixture, "no fixed twin", msg=text):
                programs(text)
        for marker in ("says: lost", "expect-nothing: a", "expect:", "known-miss: never-freed", "not-followed:"):
            with self.assertRaisesRegex(BadFixture, "cannot use", msg=marker):
                programs(f"x; // {marker} //-")


class Coverage(unittest.TestCase):
    def test_each_reason_is_given_in_some_fixture(self):
        table = (REPOSITORY / "analyzer/report/not_followed.c").read_text()
        reasons = dict(re.findall(r'\[(REASON_\w+)\] =\s*{"([^"]+)"', table))
        declared = set(re.findall(r"REASON_\w+", (REPOSITORY / "analyzer/base/not_followed.h").read_text()))
        self.assertEqual(set(reasons), declared - {"REASON_NONE", "REASON_COUNT"})
        fixtures = [path for path in REPOSITORY.glob("tests/fixtures/*/*") if path.is_dir() or ".c" in path.suffix]
        marked = {listing.words for path in fixtures for twin in read_programs(path) for listing in twin.listings}
        self.assertEqual([name for name, text in reasons.items() if not any(words in text for words in marked)], [])


if __name__ == "__main__":
    unittest.main()
