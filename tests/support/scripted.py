"""A model whose replies the test writes."""

import json
import threading
from itertools import count
from uuid import uuid4

from countercase.llm.model import Reply, Usage, estimate_tokens
from countercase.llm.replies import read_reply

_call_numbers = count()


def fenced(source, label="python"):
    return f"```{label}\n{source}\n```"


def calling(tool, /, **arguments):
    """An assistant's turn that calls one tool."""
    function = {"name": tool, "arguments": json.dumps(arguments)}
    call = {"id": f"call-{next(_call_numbers)}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def text_of(request):
    return "\n".join(message.get("content") or "" for message in request.messages)


class ScriptedModel:
    """`script` is a list of replies in order, or a function from a `Request` to one reply.

    A reply is a text, a message (see `calling`), a `Reply`, or an exception to raise.
    """

    def __init__(self, script, name=None):
        self.name = name or f"scripted-{uuid4()}"  # Written tools are kept under the name.
        self.requests = []
        self._script = script if callable(script) else list(script)
        self._lock = threading.Lock()

    @property
    def prompts(self):
        return [text_of(request) for request in self.requests]

    def sample(self, request):
        with self._lock:
            self.requests.append(request)
            return [self._reply(request) for _ in range(request.count)]

    def _reply(self, request):
        assert self._script, "the script has no more replies"
        turn = self._script(request) if callable(self._script) else self._script.pop(0)
        if isinstance(turn, BaseException):
            raise turn
        if isinstance(turn, Reply):
            return turn
        message = {"role": "assistant", "content": turn} if isinstance(turn, str) else turn
        return read_reply(message, Usage(1, estimate_tokens(text_of(request)), estimate_tokens(json.dumps(turn))))
