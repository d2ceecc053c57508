"""An editor, as far as tests and benchmarks of the language server need one."""

import json
import re
import subprocess
import sys
import threading
import time
from itertools import count

PATIENCE = 60  # seconds
_LINE_END = re.compile(r"\r\n|\r|\n")
ERROR, WARNING, INFORMATION, HINT = 1, 2, 3, 4


def position(text, offset):
    """In UTF-16, as the protocol has it unless both sides agree otherwise."""
    lines = _LINE_END.split(text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset_of(text, place):
    starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
    start = starts[place["line"]]
    return start + len(
        text[start:].encode("utf-16-le")[: 2 * place["character"]].decode("utf-16-le")
    )


def covered(text, span):
    return text[offset_of(text, span["start"]) : offset_of(text, span["end"])]


def edited(text, edit):
    start, end = (offset_of(text, edit["range"][side]) for side in ("start", "end"))
    return text[:start] + edit["newText"] + text[end:]


class Editor:
    def __init__(self, folder, capabilities=None):
        command = [sys.executable, "-m", "chalkproof", "server"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder
        )
        self.texts, self.versions, self.published = {}, {}, {}
        self.history = []  # of (uri, version, diagnostics)
        self.times = []  # when each of those came
        self._replies, self._numbers, self._news = {}, count(), threading.Condition()
        self._writing = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()
        start = {"processId": None, "rootUri": folder.as_uri(), "capabilities": capabilities or {}}
        self.server = self.request("initialize", start)["capabilities"]
        self.notify("initialized", {})

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        with self._writing:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            self.process.stdin.flush()

    def _listen(self):
        output = self.process.stdout
        while header := output.readline():
            while output.readline().strip():
                pass
            message = json.loads(output.read(int(header.split(b":")[1])))
            with self._news:
                if "method" not in message:
                    self._replies[message["id"]] = message
                elif "id" in message:
                    self._send(id=message["id"], result=None)
                elif message["method"] == "textDocument/publishDiagnostics":
                    said = message["params"]
                    self.published[said["uri"]] = said
                    self.times.append(time.perf_counter())
                    self.history.append((said["uri"], said.get("version"), said["diagnostics"]))
                self._news.notify_all()

    def notify(self, method, params):
        self._send(method=method, params=params)

    def request(self, method, params):
        self._send(id=(number := next(self._numbers)), method=method, params=params)
        with self._news:
            assert self._news.wait_for(lambda: number in self._replies, PATIENCE), method
        reply = self._replies.pop(number)
        assert "error" not in reply, reply
        return reply["result"]

    def item(self, uri, text, language="markdown"):
        self.texts[uri], self.versions[uri] = text, 1
        self.published.pop(uri, None)
        return {"uri": uri, "languageId": language, "version": 1, "text": text}

    def open(self, uri, text, language="markdown"):
        self.notify("textDocument/didOpen", {"textDocument": self.item(uri, text, language)})
        return uri

    def change(self, uri, start, end, new):
        """The buffer's name and the change, to be sent."""
        text = self.texts[uri]
        span = {"start": position(text, start), "end": position(text, end)}
        self.texts[uri] = text[:start] + new + text[end:]
        self.versions[uri] += 1
        return {"uri": uri, "version": self.versions[uri]}, [{"range": span, "text": new}]

    def type(self, uri, start, end, new):
        name, changes = self.change(uri, start, end, new)
        self.notify("textDocument/didChange", {"textDocument": name, "contentChanges": changes})

    def replace(self, uri, old, new):
        start = self.texts[uri].index(old)
        self.type(uri, start, start + len(old), new)

    def diagnostics(self, uri, until=lambda _: True, patience=PATIENCE):
        """The first for the present version that meet the condition."""

        def has_come():
            said = self.published.get(uri, {})
            return said.get("version") == self.versions[uri] and until(said["diagnostics"])

        with self._news:
            assert self._news.wait_for(has_come, patience), self.published.get(uri)
            return self.published[uri]["diagnostics"]

    def ask(self, method, uri, words, skip=0):
        """About the place where the words begin, or so many characters after."""
        place = self.place(uri, self.texts[uri].index(words) + skip)
        return self.request(f"textDocument/{method}", place)

    def place(self, uri, offset):
        at = position(self.texts[uri], offset)
        params = {"position": at, "range": {"start": at, "end": at}, "context": {"diagnostics": []}}
        return {"textDocument": {"uri": uri}, **params}

    def hints(self, uri):
        text = self.texts[uri]
        whole = {"start": position(text, 0), "end": position(text, len(text))}
        return self.request(
            "textDocument/inlayHint", {"textDocument": {"uri": uri}, "range": whole}
        )

    def close(self):
        self.request("shutdown", None)
        self.notify("exit", None)
        self.process.stdin.close()
        return self.process.wait(PATIENCE)
