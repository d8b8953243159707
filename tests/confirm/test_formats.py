"""Each output format, and that the user's text stays text in it."""

import json
import unittest
from html.parser import HTMLParser

import jsonschema

from confirming import MIB, REPOSITORY, ConfirmTest, claim, compile_cuda, confirm, line_of, simulate

LEAK = """#include <cuda_runtime_api.h>
int main(void) {
    void *p; // </pre><script>alert("&")</script> \x1b[2J
    return cudaMalloc(&p, 4096);
}
"""


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.ids, self.links, self.text = set(), set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.ids |= {value for name, value in attributes if name == "id"}
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


class Formats(ConfirmTest):
    def claims(self):
        return self.findings(claim("leak-in-loop", "activations"), claim("never-freed", "held"))

    def test_every_format_says_simulated(self):
        for name in ["text", "concise", "json", "sarif", "html", "github", "gitlab"]:
            with self.subTest(name):
                self.assertIn("simulated", self.expect(simulate("loop", "--format", name), 1, "simulated").stdout)

    def test_text(self):
        text = simulate("phases", "--format", "text", *self.claims()).stdout
        for phrase in ["warning[leak-in-loop]: `activations` is wrong\n", "device_bytes(bytes);",
                       "= confirmed (simulated): 30 device buffers (60 MiB) were never released",
                       "= grows by 6 MiB per iteration; the simulated device is full after",
                       "simulated device memory +", "not-exercised:\n", "live at `first`: 16 buffers, 38 MiB"]:
            self.assertIn(phrase, text)
        self.assertRegex(text, r"\ntrain +2 +10 ")

    def test_sarif_is_valid_and_can_be_confirmed_again(self):
        saved = self.folder / "confirmed.sarif"
        self.expect(simulate("phases", "--format", "sarif", "-o", saved, *self.claims()), 1)
        log = json.loads(saved.read_text())
        jsonschema.validate(log, json.loads((REPOSITORY / "tests/sarif/sarif-schema-2.1.0.json").read_text()))
        leak, unseen = [result["properties"]["runtime"] for result in log["runs"][0]["results"]]
        self.assertEqual([leak[key] for key in ("verdict", "bytes", "count", "simulated")],
                         ["confirmed", 60 * MIB, 30, True])
        self.assertIn("deviceDeltaBytes", leak)
        self.assertEqual(unseen["verdict"], "not-exercised")
        self.assertNotIn("deviceDeltaBytes", unseen)
        self.assertEqual(simulate("loop", "--findings", saved).seen(),
                         {line_of("activations"): ("leak-in-loop", 10, 40 * MIB)})

    def test_the_programs_output_does_not_mix_with_a_report_for_machines(self):
        self.assertTrue(self.expect(simulate("unsupported"), 0, "status 801").report["tracked"])
        self.assertIn("status 801", simulate("unsupported", "--format", "text").stdout)

    def test_the_page_is_self_contained_and_its_links_lead_somewhere(self):
        page = Page(simulate("phases", "--format", "html", *self.claims()).stdout)
        self.assertLessEqual({"svg", "rect", "path", "table", "pre"}, page.tags)
        self.assertFalse({"script", "link", "img"} & page.tags)
        self.assertGreaterEqual(len(page.links), 5)
        self.assertLessEqual({link.removeprefix("#") for link in page.links}, page.ids)
        self.assertIn("<b>validate</b>", page.text)

    def test_paths_and_source_stay_text(self):
        source = self.folder / "<img src=x> \"a&b\".c"
        source.write_text(LEAK)
        compile_cuda(self.folder, source)
        outputs = {name: confirm("--format", name, "--simulate", "--run", "./a.out", folder=self.folder).stdout
                   for name in ["html", "text", "json"]}
        page = Page(outputs["html"])
        self.assertFalse({"script", "img"} & page.tags)
        self.assertIn(source.name, page.text)
        self.assertIn('</pre><script>alert("&")</script>', page.text)
        self.assertEqual(json.loads(outputs["json"])["findings"][0]["file"], str(source))
        self.assertIn("alert", outputs["text"])
        self.assertNotIn("\x1b", "".join(outputs.values()))


if __name__ == "__main__":
    unittest.main()
