"""Diagnostics follow the editor's texts, the files and the settings."""

import json
import random
import tomllib
from pathlib import Path
from urllib.parse import unquote, urlparse

from client import START, ServerTest, function
from edits import CODE_SUFFIXES, history
from support import EXPLODING

LEAKY = START + function("f")
CLEAN = START + function("f", "    cudaFree(p);\n")
LEAK = ["never-freed"]


class Findings(ServerTest):
    def test_the_whole_project_with_traces_and_pages(self):
        self.write("lib/grab.c", START + "void *grab(void) { void *p; if (cudaMalloc(&p, 8)) abort(); return p; }\n")
        self.write("é a.c", "void *grab(void);\nvoid f(void) { /*😀*/ void *p = grab(); }\n")
        self.start()
        self.settled()
        [found] = self.diagnostics[self.uri("é a.c")]
        self.assertEqual((found["severity"], found["code"], found["range"]["start"]),
                         (2, "never-freed", {"line": 1, "character": 32}))
        self.assertIn(self.uri("lib/grab.c"), [step["location"]["uri"] for step in found["relatedInformation"]])
        page = Path(unquote(urlparse(found["codeDescription"]["href"]).path))
        self.assertTrue(page.read_text().startswith("# never-freed"))

    def test_unsaved_text_counts_until_it_is_closed(self):
        self.write("a.c", CLEAN)
        self.start()
        self.open("a.c", LEAKY)
        self.assertEqual(self.settled(), {"a.c": LEAK})
        self.change("a.c", "// gpulint-ignore-file(leak)\n" + LEAKY)
        self.assertEqual(self.settled(), {})
        self.change("a.c", LEAKY)
        self.notify("textDocument/didClose", self.place("a.c"))
        self.assertEqual(self.settled(), {})
        self.assertEqual((self.root / "a.c").read_text(), CLEAN)

    def test_an_unsaved_header_changes_a_file_that_is_not_open(self):
        self.write("include/drop.h", "#define DROP(p) cudaFree(p)\n")
        self.write("a.c", START + '#include "drop.h"\n' + function("f", "DROP(p);"))
        self.start()
        self.open("include/drop.h")
        self.assertEqual(self.settled(), {})
        self.change("include/drop.h", "#define DROP(p) (void)p\n")
        self.assertEqual(self.settled(), {"a.c": LEAK})

    def test_a_known_finding_stays_known_while_its_function_is_renamed(self):
        self.write("a.c", LEAKY)
        self.gpulint("--write-baseline", "known", ".")
        self.start("--baseline", "known")
        self.open("a.c", "\n\n" + START + function("g"))
        self.assertEqual(self.settled(), {})
        self.change("a.c", CLEAN)
        self.assertEqual(self.settled(), {"known": ["stale-entry"]})

    def test_changes_on_disk_are_noticed_unannounced(self):
        self.write("src/a.c", CLEAN)
        self.start()
        self.settled()
        for name, text, codes in (("src/a.c", LEAKY, {"src/a.c": LEAK}),
                                  ("new/b.c", START + function("g"), {"src/a.c": LEAK, "new/b.c": LEAK}),
                                  ("src/.gpulint.yaml", "version: 1\nignore: [leak]\n", {"new/b.c": LEAK})):
            self.write(name, text)
            self.wait_until(lambda: self.codes() == codes)
        (self.root / "new/b.c").unlink()
        self.wait_until(lambda: not self.codes())

    def test_a_mistake_in_the_settings_keeps_the_old_findings(self):
        self.write("a.c", LEAKY)
        self.start()
        self.settled()
        self.write(".gpulint.yaml", "version: 1\nignor: [leak]\n")
        self.wait_until(lambda: self.complaints)
        self.assertEqual(self.settled(), {"a.c": LEAK})
        self.write(".gpulint.yaml", "version: 1\nignore: [leak]\n")
        self.wait_until(lambda: not self.codes())
        [complaint] = self.complaints
        self.assertIn(".gpulint.yaml:2: unknown key `ignor`", complaint)

    def test_what_was_not_analysed_is_marked(self):
        self.write("a.c", LEAKY)
        self.write("b.c", START)
        self.start("--time-limit", "5", "--memory-limit", "300")
        self.open("b.c", START + "void g(void) { void *q; cudaMalloc(&q, 8); cudaFree(q; }\n")
        self.assertEqual(self.settled(), {"a.c": LEAK, "b.c": ["lost-code"]})
        self.change("b.c", EXPLODING)
        self.assertEqual(self.settled(), {"a.c": LEAK, "b.c": ["file-failed"]})

    def test_a_workspace_behind_a_link_keeps_its_spelling(self):
        self.write("a.c", LEAKY)
        link = self.root.with_name("link")
        link.symlink_to(self.root)
        self.start(root=link)
        self.assertEqual(self.settled(), {(link / "a.c").as_uri(): LEAK})

    def test_with_no_workspace_an_open_file_brings_its_project(self):
        self.write("src/a.c", START)
        self.write("b.c", LEAKY)
        self.spawn()
        self.request("initialize", {"rootUri": None, "capabilities": {}})
        self.notify("initialized", {})
        self.assertEqual(self.settled(), {})
        self.open("src/a.c")
        self.assertEqual(self.settled(), {"b.c": LEAK})

    def test_random_edits_give_what_a_cold_run_gives(self):
        choices = {
            "drop.h": [START + f"#define DROP(p) {body}\nvoid *grab(void);\n" for body in ("cudaFree(p)", "free(p)")],
            "grab.c": [f'#include "drop.h"\nvoid *grab(void) {{ void *p = 0; {body} return p; }}\n'
                       for body in ("", "cudaMalloc(&p, 8);", "cudaMalloc(&p, 8); cudaMalloc(&p, 9);")],
            "use.c": [f'#include "drop.h"\n\nvoid use(int n) {{ void *p = grab(); {body} }}\n'
                      for body in ("", "DROP(p);", "if (n) DROP(p);", "DROP(p); DROP(p);")],
        }
        texts = {name: options[0] for name, options in choices.items()}
        for name, text in texts.items():
            self.write(name, text)
        self.start()
        for name in texts:
            self.open(name)
        generator, seen = random.Random(1), set()
        for _ in range(12):
            for name in generator.sample(sorted(texts), 2):
                texts[name] = "\n" * generator.randrange(3) + generator.choice(choices[name])
                self.change(name, texts[name])
            self.settled()
            shown = sorted((uri.rpartition("/")[2], item["range"]["start"]["line"] + 1, item["message"].split("\n")[0])
                           for uri, found in self.diagnostics.items() for item in found)
            self.assertEqual(shown, self.cold_run(texts))
            seen.update(code for codes in self.codes().values() for code in codes)
        self.assertGreaterEqual(len(seen), 4)

    def test_random_edits_of_a_trainer_give_what_a_cold_run_gives(self):
        trainer = Path(__file__).resolve().parents[2] / "samples/trainers/graph"
        files = {path.name: path.read_text() for path in trainer.iterdir() if path.suffix in CODE_SUFFIXES}
        for name, text in files.items():
            self.write(name, text)
        self.start("--cuda-path", "none", "--notes")
        for name in files:
            self.open(name)
        bugs = tomllib.loads((trainer / "bugs.toml").read_text())["bug"]
        edits = [edit for bug in bugs[:2] for edit in bug["edits"]]
        planted = [{**files, name: files[name].replace(old, new)} for name, old, new in edits]
        seen = set()
        for texts in history(random.Random(1), planted, 4):
            for name in texts:
                self.change(name, texts[name])
            self.settled()
            shown = sorted((uri.rpartition("/")[2], item["range"]["start"]["line"] + 1, item["message"].split("\n")[0])
                           for uri, found in self.diagnostics.items() for item in found if "relatedInformation" in item)
            self.assertEqual(shown, self.cold_run(texts, "--cuda-path", "none", "--notes"))
            seen.add(tuple(shown))
        self.assertGreater(len(seen), 1)

    def cold_run(self, texts, *options):
        for name, text in texts.items():
            self.write(f"../cold/{name}", text)
        output = self.gpulint("--no-cache", "--no-fixes", "--exit-zero", "-j1", "--format", "json", *options, ".",
                              folder="../cold").stdout
        return sorted((item["file"], item["line"], item["message"]) for item in json.loads(output)["findings"])
