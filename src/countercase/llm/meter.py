"""Counting what a model spends, and stopping it at a limit."""

import threading
from copy import replace

from countercase.llm.model import LimitReached, Model, Reply, Request, Usage


class Metered:
    """A model with an account of its own. Meters nest: one for the run, one for each item.

    The limit on calls is never passed. The one on tokens stops new requests, so those in flight may pass it.
    Cached replies count too, which makes a replay stop where the first run did.
    """

    def __init__(self, model: Model, *, max_tokens: int | None = None, max_calls: int | None = None) -> None:
        self.name = model.name
        self.usage = Usage()
        self._model = model
        self._max_tokens = max_tokens
        self._max_calls = max_calls
        self._calls_in_flight = 0
        self._lock = threading.Lock()

    def sample(self, request: Request) -> list[Reply]:
        with self._lock:
            request = self._admitted(request)
            self._calls_in_flight += request.count
        replies: list[Reply] = []
        try:
            replies = self._model.sample(request)
            return replies
        finally:
            with self._lock:
                self._calls_in_flight -= request.count
                self.usage = sum((reply.usage for reply in replies), self.usage)

    def _admitted(self, request: Request) -> Request:
        calls = self.usage.calls + self._calls_in_flight + request.count
        if self._max_calls is not None and calls > self._max_calls:
            raise LimitReached(f"the limit of {self._max_calls} model calls is reached: raise --max-calls")
        if self._max_tokens is None:
            return request
        left = self._max_tokens - self.usage.tokens
        if left <= 0:
            raise LimitReached(f"the limit of {self._max_tokens} tokens is reached: raise --max-tokens")
        share = max(left // request.count, 1)
        return replace(request, max_tokens=min(share, request.max_tokens or share))
