"""The program's SARIF passes the official schema, and keeps the rules that the schema cannot state."""

import json
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import jsonschema

from analysis import REPOSITORY, analyse, gpulint_under_test

SCHEMA = json.loads((REPOSITORY / "tests" / "sarif" / "sarif-schema-2.1.0.json").read_text(encoding="utf-8"))
ODD_NAME = "données et poids #1.c"
ODD_LINE = "    /* 損失 😀 */ cudaMalloc(&p, 64);"
ODD_SOURCE = f"#include <cuda_runtime_api.h>\r\nvoid f(void) {{\r\n    void *p;\r\n{ODD_LINE}\r\n}}\r\n"


def log_of(folder, *arguments):
    return analyse(gpulint_under_test(), Path(folder), ["--cuda-path", "none", *arguments]).log


def odd_log(source):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ".git").mkdir()
        Path(folder, ODD_NAME).write_bytes(source.encode())
        return log_of(folder, ODD_NAME)


class Sarif(unittest.TestCase):
    def checked_run(self, log):
        jsonschema.Draft4Validator(SCHEMA).validate(log)
        [run] = log["runs"]
        for result in run["results"]:
            self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], result["ruleId"])
            links = [int(number) for number in re.findall(r"[^\\]\]\((\d+)\)", result["message"]["text"])]
            self.assertEqual(links, [related["id"] for related in result.get("relatedLocations", [])])
            self.assertTrue(result["codeFlows"][0]["threadFlows"][0]["locations"])
            region = result["locations"][0]["physicalLocation"]["region"]
            self.assertLess((region["startLine"], region["startColumn"]), (region["endLine"], region["endColumn"]))
        fingerprints = [result["partialFingerprints"]["gpulint/v1"] for result in run["results"]]
        self.assertEqual(len(fingerprints), len(set(fingerprints)))
        return run

    def test_findings_and_gaps(self):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(REPOSITORY / "samples", Path(folder, "samples"), ignore=shutil.ignore_patterns("trainers"))
            Path(folder, "lacks.c").write_text('#include "absent.h"\n' + ODD_SOURCE, encoding="utf-8")
            Path(folder, "binary.c").write_bytes(bytes(range(256)))
            run = self.checked_run(log_of(folder, "--select", "advice", "samples", "lacks.c", "binary.c"))
        self.assertLessEqual({"note", "warning"}, {result["level"] for result in run["results"]})
        notifications = run["invocations"][0]["toolExecutionNotifications"]
        self.assertEqual({notice["descriptor"]["id"] for notice in notifications}, {"file-failed", "missing-header"})

    def test_known_suppressed_and_stale(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.c").write_text(ODD_SOURCE, encoding="utf-8")
            Path(folder, "gone.c").write_text(ODD_SOURCE.replace("64", "8"), encoding="utf-8")
            subprocess.run([gpulint_under_test(), "-q", "--no-cache", "--write-baseline", "known", "."], cwd=folder,
                           check=True)
            Path(folder, "gone.c").unlink()
            Path(folder, "b.c").write_text("// gpulint-ignore-file(leak): why\n" + ODD_SOURCE, encoding="utf-8")
            done = subprocess.run([gpulint_under_test(), "--no-cache", "--format", "sarif", "--show-suppressed",
                                   "--baseline", "known", "."], cwd=folder, check=True, capture_output=True)
        run = self.checked_run(json.loads(done.stdout))
        self.assertEqual([result["suppressions"][0]["kind"] for result in run["results"]], ["external", "inSource"])
        self.assertEqual(run["invocations"][0]["toolExecutionNotifications"][0]["descriptor"]["id"], "stale-entry")

    def test_no_findings(self):
        self.assertEqual(self.checked_run(odd_log("int x;\n"))["results"], [])

    def test_an_odd_path_and_a_line_that_is_not_ascii(self):
        [result] = self.checked_run(odd_log(ODD_SOURCE))["results"]
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "donn%C3%A9es%20et%20poids%20%231.c")
        region = place["region"]
        marked = ODD_LINE.encode("utf-16-le")[2 * (region["startColumn"] - 1):2 * (region["endColumn"] - 1)]
        self.assertEqual((region["startLine"], marked.decode("utf-16-le")), (4, "cudaMalloc(&p, 64)"))

    def test_a_fingerprint_survives_moved_lines_and_another_checkout(self):
        [before], [after] = (odd_log(text)["runs"][0]["results"] for text in (ODD_SOURCE, "\n\n" + ODD_SOURCE))
        self.assertEqual(before["partialFingerprints"], after["partialFingerprints"])


if __name__ == "__main__":
    unittest.main()
