"""The real client of the Hugging Face hub, against a server on loopback that holds one data set."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import datasets

CONTENT = "".join(json.dumps(datasets.line(id)) + "\n" for id in "ab").encode()
SCRIPT = """
from countercase.errors import CountercaseError
from countercase.experiments.data.read import fingerprint, read_rows
for name in ["hf:team/set", "hf://datasets/team/set/te*.jsonl", "hf:team/absent", "hf:team/failing"]:
    try:
        print(*[row.id for row in read_rows(name)], len(fingerprint(name)))
    except CountercaseError as error:
        print(type(error).__name__)
"""


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        entry = {"type": "file", "path": "test.jsonl", "size": len(CONTENT), "oid": "1234"}
        if "team/set" not in self.path:
            self.answer(400 if "failing" in self.path else 404, b"{}")
        elif "/resolve/" in self.path:
            first, last = self.headers.get("Range", f"bytes=0-{len(CONTENT)}").removeprefix("bytes=").split("-")
            self.answer(206, CONTENT[int(first) : int(last) + 1])
        else:
            listing = "/tree/" in self.path or "/paths-info/" in self.path
            self.answer(200, json.dumps([entry] if listing else {"id": "team/set", "sha": "0" * 40}).encode())

    do_POST = do_GET

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if status == 404:
            self.send_header("X-Error-Code", "RepoNotFound")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_rows_are_streamed_from_the_hub(hub, tmp_path):
    environment = {"PATH": os.environ["PATH"], "HF_ENDPOINT": hub, "HF_HOME": str(tmp_path)}
    environment["HF_HUB_DISABLE_TELEMETRY"] = "1"
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True, timeout=120)
    assert done.stdout.splitlines() == ["a b 24", "a b 24", "UserError", "Fault"], done.stderr
    assert not list(tmp_path.rglob("*.jsonl"))
