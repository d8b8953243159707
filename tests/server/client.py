"""A scratch project, and a client of the server that runs in it."""

from __future__ import annotations

import json
import queue
import subprocess
import threading
from pathlib import Path
from typing import Any, Callable

from support import GPULINT, ProjectTest

START = "#include <cuda_runtime_api.h>\n#include <stdlib.h>\n"
PATIENCE = 120  # seconds


def function(name: str, end: str = "") -> str:
    return f"void {name}(void) {{\n    void *p;\n    cudaMalloc(&p, 2048);\n{end}}}\n"


def framed(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def applied(text: str, edits: list[Any]) -> str:
    lines = text.splitlines(keepends=True) + [""]

    def offset(position: dict[str, int]) -> int:
        start = lines[position["line"]].encode("utf-16-le")[:2 * position["character"]].decode("utf-16-le")
        return len("".join(lines[:position["line"]]) + start)

    for edit in reversed(edits):
        text = text[:offset(edit["range"]["start"])] + edit["newText"] + text[offset(edit["range"]["end"]):]
    return text


class ServerTest(ProjectTest):
    def spawn(self, *arguments: str) -> None:
        self.process = subprocess.Popen([GPULINT, "server", *arguments], cwd=self.temporary, env=self.environment,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.to_server, self.from_server = self.process.stdin, self.process.stdout
        self.inbox: queue.Queue[Any] = queue.Queue()
        self.diagnostics: dict[str, list[Any]] = {}
        self.complaints: list[str] = []
        self.responses: dict[object, Any] = {}
        self.count = 0
        self.reader = threading.Thread(target=self.read)
        self.reader.start()
        self.addCleanup(self.end)

    def start(self, *arguments: str, root: Path | None = None) -> None:
        self.spawn(*arguments)
        self.request("initialize", {"rootUri": (root or self.root).as_uri(), "capabilities": {}})
        self.notify("initialized", {})

    def end(self) -> int:
        self.to_server.close()
        status = self.process.wait(PATIENCE)
        self.reader.join()
        self.from_server.close()
        self.assertEqual(list(self.temporary.iterdir()), [], "temporary files were left behind")
        return status

    def read(self) -> None:
        while header := self.from_server.readline():
            self.from_server.readline()
            self.inbox.put(json.loads(self.from_server.read(int(header.split(b":")[1]))))

    def send_bytes(self, data: bytes) -> None:
        self.to_server.write(data)
        self.to_server.flush()

    def notify(self, method: str, params: object, **more: object) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        self.send_bytes(framed(json.dumps(message, ensure_ascii=False).encode()))

    def wait_until(self, holds: Callable[[], object]) -> None:
        while not holds():
            message = self.inbox.get(timeout=PATIENCE)
            if "id" in message:
                self.responses[message["id"]] = message
            elif message["method"] == "window/showMessage":
                self.complaints.append(message["params"]["message"])
            else:
                self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]

    def ask(self, method: str, params: object) -> int:
        self.count += 1
        self.notify(method, params, id=self.count)
        return self.count

    def response(self, number: object) -> Any:
        self.wait_until(lambda: number in self.responses)
        return self.responses.pop(number)

    def request(self, method: str, params: object) -> Any:
        return self.response(self.ask(method, params))["result"]

    def uri(self, name: str) -> str:
        return (self.root / name).as_uri()

    def open(self, name: str, text: str | None = None) -> None:
        text = (self.root / name).read_bytes().decode() if text is None else text
        self.notify("textDocument/didOpen", {"textDocument": {"uri": self.uri(name), "version": 1, "text": text}})

    def change(self, name: str, text: str) -> None:
        self.notify("textDocument/didChange",
                    {"textDocument": {"uri": self.uri(name), "version": 2}, "contentChanges": [{"text": text}]})

    def place(self, name: str, line: int = 0, character: int = 0) -> dict[str, Any]:
        return {"textDocument": {"uri": self.uri(name)}, "position": {"line": line, "character": character}}

    def codes(self) -> dict[str, list[str]]:
        """The rules reported in each file so far."""
        return {uri.removeprefix(self.root.as_uri() + "/"): [diagnostic["code"] for diagnostic in found]
                for uri, found in self.diagnostics.items() if found}

    def settled(self) -> dict[str, list[str]]:
        """The same once all edits are analysed, which is when a request is answered."""
        self.request("textDocument/hover", self.place("none.c"))
        return self.codes()
