"""A chat server on loopback whose answers the test writes."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4


@dataclass
class Answer:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(*turns, finish="stop", usage=None, logprobs=()):
    """Each turn is a text or an assistant's message."""
    choices = [
        {
            "index": index,
            "finish_reason": finish,
            "message": {"role": "assistant", "content": turn} if isinstance(turn, str) else turn,
            "logprobs": {"content": [{"token": "x", "logprob": logprobs[index]}]} if logprobs else None,
        }
        for index, turn in enumerate(turns)
    ]
    return Answer({"object": "chat.completion", "choices": choices, "usage": usage})


def refusal(status, message, code=None, **headers):
    return Answer({"error": {"message": message, "code": code}}, status, headers)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.bodies.append(body)
        self.server.keys.append(self.headers["authorization"])
        script = self.server.script
        answer = script(body) if callable(script) else script.pop(0)
        answer = answer if isinstance(answer, Answer) else completion(answer)
        content = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        with suppress(ConnectionError):
            self.send_response(answer.status)
            headers = {"content-type": "application/json", "content-length": len(content), **answer.headers}
            for name, value in headers.items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def chat_server(script):
    """`script` is a list of answers in order, or a function from a request's body to one.

    An answer is an `Answer` or an assistant's turn. The server has `url`, and the `bodies` and `keys` it received.
    """
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.script, server.bodies, server.keys = script, [], []
        # A port may be used again, and replies are cached by address.
        server.url = f"http://127.0.0.1:{server.server_port}/{uuid4().hex[:8]}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
