"""The examples in the pages on configuration and integrations work as they are printed."""

import json
import re
from pathlib import Path

from support import LEAKY, ProjectTest

DOCS = Path(__file__).resolve().parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.S | re.M)


class Examples(ProjectTest):
    def test_the_problem_matcher_reads_what_its_task_prints(self):
        [task] = json.loads(examples("integrations.md", "json")[0])["tasks"]
        self.write("src/é: a.c", LEAKY)
        [line] = self.gpulint(*task["args"]).stdout.splitlines()
        pattern = task["problemMatcher"]["pattern"]
        match = re.match(pattern["regexp"], line)
        self.assertEqual([match[pattern[part]] for part in ("file", "line", "column", "severity", "code")],
                         ["src/é: a.c", "2", "29", "warning", "never-freed"])

    def test_the_settings_the_baseline_and_the_comments(self):
        settings, baseline = examples("configuration.md", "yaml")
        self.write(".gpulint.yaml", settings)
        self.write("gpulint.baseline", baseline)
        self.write("tests/a.c", LEAKY)
        self.write("3rdparty/b.c", LEAKY)
        [comments] = examples("configuration.md", "c")
        self.write("c.c", f"#include <cuda_runtime_api.h>\nvoid f(int bytes) {{\nvoid *arena, *shared;\n{comments}}}\n")
        self.assert_holds(self.gpulint(".").stderr, "Analysed 2 files", "2 suppressed", "`l.loss_gpu`")
