"""The rules' pages: their form, their examples, and the docs and the program that show them."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from analysis import REPOSITORY, analyse, gpulint_under_test

PAGES = {path.stem: path.read_text() for path in sorted((REPOSITORY / "rules").glob("*.md"))}
INDEX = (REPOSITORY / "docs" / "rules.md").read_text()
INDEX_ROW = re.compile(r"^\| \[([\w-]+)\]\(\.\./rules/\1\.md\) \| (\w+) \| (.*) \|$", re.M)
SECTIONS = ["What it finds", "Why it hurts", "Example", "Fix"]
GITHUB_DESCRIPTION_LIMIT = 1024


def analyse_code(code, with_advice):
    options = ["--cuda-path", "none", *(["--select", "advice"] if with_advice else [])]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "example.c").write_text(code)
        return analyse(gpulint_under_test(), Path(folder), [*options, "example.c"])


def indexed_rules():
    """Maps each id in docs/rules.md to its group, level and summary."""
    return {
        rule: (group, level, summary)
        for group, section in re.findall(r"^## .* \(group `(\w+)`\)\n((?:\n|\|.*\n)+)", INDEX, re.M)
        for rule, level, summary in INDEX_ROW.findall(section)
    }


class Pages(unittest.TestCase):
    def test_each_page_has_the_form_that_the_program_reads(self):
        for rule, page in PAGES.items():
            with self.subTest(rule):
                title, summary, _, description = page.split("\n\n")[:4]
                self.assertEqual(title, f"# {rule}")
                self.assertRegex(summary, r"\A[^\n]+\.\Z")
                self.assertLessEqual(len(description), GITHUB_DESCRIPTION_LIMIT)
                self.assertEqual(re.findall("^## (.*)", page, re.M), SECTIONS)

    def test_the_index_the_pages_and_the_program_agree(self):
        described = analyse_code("int x;\n", with_advice=True).log["runs"][0]["tool"]["driver"]["rules"]
        in_program = {
            rule["id"]: (
                rule["properties"]["tags"][1],
                rule["defaultConfiguration"]["level"],
                rule["shortDescription"]["text"],
            )
            for rule in described
        }
        self.assertEqual(indexed_rules(), in_program)
        self.assertEqual({rule["id"]: rule["help"]["markdown"] for rule in described}, PAGES)

    def test_explain_prints_the_page(self):
        for rule, page in PAGES.items():
            shown = subprocess.run([gpulint_under_test(), "explain", rule], capture_output=True, text=True, check=True)
            for line in page.splitlines():
                if not line.startswith(("#", "```")):
                    self.assertIn(line, shown.stdout)

    def test_each_example_gives_its_rule_and_each_fix_nothing(self):
        for rule, page in PAGES.items():
            with self.subTest(rule):
                example, fix = re.findall(r"```c\n(.*?)```", page, re.S)
                line = example[: example.index("// reported here")].count("\n") + 1
                is_advice = indexed_rules()[rule][0] == "advice"
                before, after = analyse_code(example, is_advice), analyse_code(fix, is_advice)
                # Only a run meets a runtime rule, so its example must be one that the analysis is quiet about.
                expected = [] if rule.startswith("runtime-") else [(rule, line)]
                self.assertEqual([(finding.rule, finding.line) for finding in before.findings], expected)
                self.assertEqual(after.findings + before.gaps + after.gaps, [])

    def test_links_in_the_docs_lead_somewhere(self):
        for pattern in ("*.md", "docs/*.md", "samples/*.md", "tests/*.md"):
            for doc in REPOSITORY.glob(pattern):
                prose = re.sub(r"```.*?```|`[^`\n]*`", "", doc.read_text(), flags=re.S)
                for target in re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", prose):
                    self.assertTrue((doc.parent / target).exists(), f"{doc} links to {target}")


if __name__ == "__main__":
    unittest.main()
