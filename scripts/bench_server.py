"""An editor's side of `gpulint server`, for timing the way from an edit to its findings."""

from __future__ import annotations

import json
import queue
import subprocess
import threading
import time
from pathlib import Path
from typing import Any


class Editor:
    """Has one document open in a folder."""

    def __init__(self, command: list[str], folder: Path, document: Path) -> None:
        self.process = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri, self.version = document.as_uri(), 1
        self.inbox: queue.Queue[Any] = queue.Queue()
        threading.Thread(target=self.read, daemon=True).start()  # or both sides could wait on a full pipe
        self.send("initialize", {"rootUri": folder.as_uri(), "capabilities": {}}, id=1)
        self.send("initialized", {})
        self.send("textDocument/didOpen",
                  {"textDocument": {"uri": self.uri, "version": 1, "text": document.read_text(errors="replace")}})
        self.await_findings()

    def send(self, method: str, params: object, **more: object) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def read(self) -> None:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            self.inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        self.inbox.put({"method": "window/showMessage", "params": {"message": "the server ended"}})

    def await_findings(self) -> None:
        while True:
            message = self.inbox.get()
            params = message.get("params", {})
            if message.get("method") == "window/showMessage":
                raise SystemExit(f"error: {params['message']}")
            if (params.get("uri"), params.get("version")) == (self.uri, self.version):
                return

    def edit(self, text: str) -> float:
        """Returns the seconds until the document's findings came."""
        self.version += 1
        started = time.monotonic()
        self.send("textDocument/didChange",
                  {"textDocument": {"uri": self.uri, "version": self.version}, "contentChanges": [{"text": text}]})
        self.await_findings()
        return time.monotonic() - started

    def megabytes(self) -> float:
        """Of the server itself. Each analysis is a process of its own."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) * 1024 / 1e6

    def close(self) -> None:
        self.send("shutdown", None, id=2)
        self.send("exit", None)
        self.process.wait()
