"""The reply cache, which lets a run be repeated or resumed without paying twice."""

import threading
from collections import Counter
from copy import replace
from math import inf
from pathlib import Path

from countercase import store
from countercase.cache import cache_folder, keep
from countercase.llm.model import Model, Reply, Request, Usage
from countercase.llm.replies import read_reply

FORMAT = 1


class Replayed:
    """The k-th reply to a request is the same in every run, so asking again within a run still draws a new one."""

    def __init__(self, model: Model) -> None:
        self.name = model.name
        self._model = model
        self._drawn: Counter[str] = Counter()
        self._lock = threading.Lock()

    def sample(self, request: Request) -> list[Reply]:
        paths = self._next_paths(request)
        replies = {path: reply for path in paths if (reply := _recall(path, request))}
        if missing := [path for path in paths if path not in replies]:
            for path, reply in zip(missing, self._model.sample(replace(request, count=len(missing))), strict=True):
                replies[path] = reply
                if not reply.prompt_cut:
                    _remember(path, request, reply)
        return [replies[path] for path in paths]

    def _next_paths(self, request: Request) -> list[Path]:
        # Not `max_tokens`: it shrinks with the run's limit, and raising that limit must not discard what was paid for.
        asked = request.messages, request.tools, request.temperature, request.logprobs, request.seed
        key = store.digest(FORMAT, self.name, *asked)
        with self._lock:
            first = self._drawn[key]
            self._drawn[key] += request.count
        folder = cache_folder("replies")
        return [folder / f"{key}-{draw}.json" for draw in range(first, first + request.count)]


def _remember(path: Path, request: Request, reply: Reply) -> None:
    record = {"message": reply.message, "usage": reply.usage, "truncated": reply.truncated, "logprob": reply.logprob}
    keep(path, record | {"max_tokens": request.max_tokens})


def _recall(path: Path, request: Request) -> Reply | None:
    record = store.load(path)
    if record is None or (record["truncated"] and (record["max_tokens"] or inf) < (request.max_tokens or inf)):
        return None
    usage = replace(Usage(**record["usage"]), cached_calls=1)
    return read_reply(record["message"], usage, truncated=record["truncated"], logprob=record["logprob"])
