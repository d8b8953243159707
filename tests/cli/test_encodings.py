"""A whole project saved as different editors save it gives the same findings."""

import os
import subprocess

from support import GPULINT, LEAKY, ProjectTest

# WORDS ends a comment or a string wherever it stands, since that is where a byte like a backslash does harm.
PROJECT = {
    "pool.h": """\
#pragma once
// WORDS
void *pool_get(unsigned long bytes);
#define CHECK(call) \\
    if (call) return
""",
    "train.c": """\
#include <cuda_runtime_api.h>
#include "pool.h"
const char *title(void) { return "WORDS"; }
// WORDS
#ifdef GPU
void step(void) {
    void *scratch, *freed, *ignored, *known; /* WORDS */
    CHECK(cudaMalloc(&scratch, 8));
    cudaMalloc(&freed, 8); // WORDS
    cudaFree(freed);
    // WORDS
    cudaMalloc(&ignored, 8); // gpulint-ignore(never-freed): WORDS
    cudaMalloc(&known, 8);
    void *block = pool_get(4);
}
#endif
""",
    "pool.yaml": """\
# WORDS
version: 1
families:
  block: {release: pool_put(%), acquired-by: pool_get, result: pointer, memory: True} # WORDS
""",
    "known.yaml": """\
version: 1 # WORDS
findings:
  - {file: "train.c", function: "step", rule: never-freed, buffer: "known", code: "00000000"}
""",
    ".gpulint.yaml": """\
# WORDS
version: 1
flags: -DGPU CHARSET
models: [pool.yaml]
baseline: known.yaml
strict: TRUE
""",
}
LINES = [8, 14]

SAVED_AS = {
    "UTF-8": lambda text: text.replace("WORDS", "café 表").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "Latin-1": lambda text: text.replace("WORDS", "naïve café").encode("latin-1"),
    # The first character is a YAML line end in UTF-8, and the last ends in a backslash.
    "GBK": lambda text: text.replace("WORDS", "聟 a: 内存診").encode("gbk"),
    "Shift-JIS": lambda text: text.replace("WORDS", "ﾒﾓﾘ 可能").encode("shift_jis"),
    "Shift-JIS and CRLF": lambda text: text.replace("WORDS", "表").replace("\n", "\r\n").encode("shift_jis"),
}
CHARSETS = {"GBK": "GBK", "Shift-JIS": "CP932", "Shift-JIS and CRLF": "CP932"}


class Saved(ProjectTest):
    def save(self, encode, suffixes=(".c", ".h", ".yaml"), charset=None):
        for name, text in PROJECT.items():
            text = text.replace(" CHARSET", f" -finput-charset={charset}" if charset else "")
            self.write(name, encode(text) if name.endswith(suffixes) else text)

    def assert_same_findings(self):
        done = self.gpulint("--cuda-path", "none", "--format", "concise", ".", status=1)
        self.assertEqual([int(line.split(":")[1]) for line in done.stdout.splitlines()], LINES, done.stdout)
        self.assertEqual(len(done.stderr.splitlines()), 1, done.stderr)

    def test_every_file(self):
        for name, encode in SAVED_AS.items():
            with self.subTest(name):
                self.save(encode, charset=CHARSETS.get(name))
                self.assert_same_findings()

    def test_tabs_in_sources(self):
        self.save(lambda text: text.replace("    ", "\t").replace("#ifdef ", "#\tifdef\t"), (".c", ".h"))
        self.assert_same_findings()

    def test_yaml_in_utf16(self):
        self.save(lambda text: text.encode("utf-16"), ".yaml")
        self.assert_same_findings()

    def test_a_compile_database_in_utf16_is_named(self):
        self.write("compile_commands.json", "[]".encode("utf-16"))
        self.assertIn("compile_commands.json:1: it is UTF-16", self.gpulint("a.c", status=2).stderr)

    def test_a_latin1_line_is_still_continued(self):
        self.write("a.c", "// café crème é\\\nnot code\n".encode("latin-1") + LEAKY.encode())
        self.assertIn("a.c:4:", self.gpulint("--strict", "a.c", status=1).stdout)

    def test_a_latin1_letter_before_an_escape(self):
        self.write("a.c", LEAKY.replace("void *p;", 'void *p; const char *s = "ß\\"";').encode("latin-1"))
        self.gpulint("--strict", "a.c", status=1)

    def test_a_trailing_backslash_byte_joins_lines_unless_the_flags_say_otherwise(self):
        header = "#include <cuda_runtime_api.h>\nstatic void end(void *p) { // 許\ncudaFree(p);\n}"
        self.write("end.h", header.encode("big5"))
        self.write("a.c", '#define END "end.h"\n#include END\nvoid f(void) { void *p; cudaMalloc(&p, 8); end(p); }\n')
        for _ in ("parsed", "from the cache"):
            self.gpulint("--strict", "a.c", status=1)
            self.gpulint("--strict", "a.c", "--", "-finput-charset=BIG5")

    def test_columns_count_the_saved_bytes(self):
        text = LEAKY.replace("void *p;", "/* größe */ void *p;")
        self.write("a.c", text.encode("latin-1"))
        plain = self.gpulint("--format", "concise", "a.c", status=1).stdout
        converted = self.gpulint("--format", "concise", "a.c", "--", "-finput-charset=latin1", status=1).stdout
        self.assertEqual(converted, plain)

    def test_a_wrong_encoding_is_named(self):
        self.write("a.c", b"// \x81\n")
        self.assertIn("a.c is not valid CP932", self.gpulint("a.c", "--", "-finput-charset=CP932", status=2).stderr)
        self.assertIn("no such encoding", self.gpulint("a.c", "--", "-finput-charset=runes", status=2).stderr)

    def test_the_project_behind_a_link_with_spaces_and_accents(self):
        real = self.root.rename(self.root.with_name("mes modèles (2)"))
        self.root.symlink_to(real)
        self.save(str.encode)
        self.assert_same_findings()

    def test_a_baseline_finds_its_files_again_whatever_their_names(self):
        names = ["mon modèle.c", 'a "b": #c.c', os.fsdecode(b"caf\xe9.c"), "empty.c"]
        for name in names:
            self.write(name, "" if name == "empty.c" else LEAKY)
        self.assertIn("3 findings", self.gpulint("--write-baseline", "known.yaml", ".").stderr)
        self.assertEqual(self.gpulint("--baseline", "known.yaml", ".").stdout, "")

    def test_a_pipe_is_read_but_not_waited_for(self):
        self.write("a.c", LEAKY)
        os.mkfifo(self.root / "idle.yaml")
        for option in ("--config", "--model", "--baseline"):
            self.assertIn("pipe that nothing writes to", self.gpulint(option, "idle.yaml", "a.c", status=2).stderr)
        subprocess.run(["bash", "-c", '"$0" --baseline <("$0" --write-baseline - a.c) a.c', GPULINT], cwd=self.root,
                       env=self.environment, capture_output=True, check=True)
