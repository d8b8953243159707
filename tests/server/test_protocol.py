"""The protocol's lifecycle, bad messages, and analyses that are superseded or crash."""

import os
import re
import signal
import time
from pathlib import Path

from client import PATIENCE, START, ServerTest, framed, function

LEAKY = START + function("f")


class Protocol(ServerTest):
    def setUp(self):
        super().setUp()
        self.write("a.c", LEAKY)

    def error(self, number):
        return self.response(number)["error"]["code"]

    def analyst(self):
        children = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children")
        deadline = time.monotonic() + PATIENCE
        while not (found := children.read_text().split()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        return int(found[0])

    def stall(self):
        """Makes the parser wait for ever."""
        os.mkfifo(self.root / "pipe")
        self.open("a.c", '#include "pipe"\n')

    def test_the_lifecycle(self):
        self.spawn("--stdio")
        self.assertEqual(self.error(self.ask("textDocument/hover", {})), -32002)
        self.assertTrue(self.request("initialize", {"capabilities": {}})["capabilities"]["hoverProvider"])
        self.assertEqual(self.error(self.ask("textDocument/rename", {})), -32601)
        self.assertIsNone(self.request("shutdown", None))
        self.assertEqual(self.error(self.ask("textDocument/hover", {})), -32600)
        self.notify("exit", None)
        self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_with_no_editor_it_is_no_clean_run(self):
        self.write("server/a.c", LEAKY)
        for arguments in ((), (".",)):
            self.assertIn("`gpulint ./server`", self.gpulint("server", *arguments, status=2).stderr)

    def test_a_bad_message_costs_only_itself(self):
        self.start()
        for data, code in ((framed(b'{"id": '), -32700), (framed(b"[" * 5000), -32700), (framed(b"[]"), -32600),
                           (b"Content-Length: many\r\n\r\n{}", -32700), (b"Content-Length: -1\r\n\r\n", -32700)):
            self.send_bytes(b"stray\0bytes" + data)
            self.assertEqual(self.error(None), code)
        for params in (None, 3, {"textDocument": []}, {"textDocument": {"uri": "untitled:1", "text": "x"}},
                       self.place("a.c", -1, 1e99), self.place("a.c", 99999, "x")):
            for method in ("didOpen", "didChange", "didClose"):
                self.notify(f"textDocument/{method}", params)
            for method in ("hover", "codeAction"):
                self.assertFalse(self.request(f"textDocument/{method}", params))
        for byte in b"content-type: x\r\n" + framed(b'{"id": "s", "method": "unknown"}').lower():
            self.send_bytes(bytes([byte]))
        self.assertEqual(self.error("s"), -32601)
        self.assertEqual(self.settled(), {"a.c": ["never-freed"]})

    def test_an_edit_drops_the_work_before_it(self):
        self.start("--time-limit", "100000")
        self.settled()
        self.stall()
        cancelled, waiting = (self.ask("textDocument/hover", self.place("a.c")) for _ in range(2))
        self.notify("$/cancelRequest", {"id": cancelled})
        self.assertEqual(self.error(cancelled), -32800)
        stalled = self.analyst()
        self.assertEqual(self.codes(), {"a.c": ["never-freed"]})
        self.change("a.c", START)
        self.assertEqual(self.error(waiting), -32801)
        self.assertEqual(self.settled(), {})
        self.assertFalse(Path(f"/proc/{stalled}").exists())

    def test_it_outlives_an_analysis_that_crashes(self):
        self.start()
        self.open("a.c")
        self.settled()
        os.kill(self.analyst(), signal.SIGKILL)
        self.wait_until(lambda: self.complaints)
        self.assertEqual(self.settled(), {"a.c": ["never-freed"]})
        self.change("a.c", START)
        self.assertEqual(self.settled(), {})

    def test_an_editor_that_vanishes_leaves_no_process(self):
        self.start("--time-limit", "100000")
        self.stall()
        stalled = self.analyst()
        self.assertEqual(self.end(), 1)
        self.assertFalse(Path(f"/proc/{stalled}").exists())

    def test_it_does_not_grow(self):
        # The sanitizer holds freed memory back.
        self.environment["ASAN_OPTIONS"] = "quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
        self.start()
        self.open("a.c")
        sizes = []
        for edit in range(1100):
            self.change("a.c", f"// {edit:010000}\n" + START + "".join(function(f"f{i}") for i in range(edit % 7)))
            if edit % 100 == 99:
                self.settled()
                status = Path(f"/proc/{self.process.pid}/status").read_text()
                sizes.append(int(re.search(r"RssAnon:\s*(\d+) kB", status)[1]))
        self.assertLess(sizes[-1] - sizes[0], 3000)
