"""Spread many calls of one program over all the workers."""

import heapq
import math
import threading
import time
from collections.abc import Callable

from countercase.judging.results import Run

_BATCH_SECONDS = 0.1
_FIRST_BATCH, _LARGEST_BATCH = 16, 256


class Spread:
    """Threads take the lowest indices that are left, so the finished runs form a prefix but for those in flight."""

    def __init__(
        self, count: int, jobs: int, run: Callable[[range], list[Run]], until_failure: bool, bold: bool = False
    ) -> None:
        """`run` makes the first runs of a range, and none once the deadline has passed. `bold` skips trial sizes."""
        self._run, self._jobs, self._until_failure = run, min(jobs, count), until_failure
        self._changed = threading.Condition()
        self._in_flight = 0
        self._left = list(range(count))
        self._end = count
        self._size = _LARGEST_BATCH if bold else _FIRST_BATCH
        self._runs: dict[int, Run] = {}
        self._error: BaseException | None = None

    def runs(self) -> list[Run]:
        helpers = [threading.Thread(target=self._help, daemon=True) for _ in range(self._jobs - 1)]
        try:
            for helper in helpers:
                helper.start()
            self._work()
            for helper in helpers:
                helper.join()
        except BaseException:
            self._end = 0
            raise
        if self._error:
            raise self._error
        finished = next((index for index in range(self._end) if index not in self._runs), self._end)
        return [self._runs[index] for index in range(finished)]

    def _help(self) -> None:
        try:
            self._work()
        except BaseException as error:
            self._error, self._end = error, 0

    def _work(self) -> None:
        while indices := self._take():
            started = time.monotonic()
            runs: list[Run] = []
            try:
                runs = self._run(indices)
            finally:
                self._record(indices, runs, time.monotonic() - started)

    def _take(self) -> range:
        with self._changed:
            # A batch that turns out slow comes back unfinished, so there may yet be work for an idle thread.
            self._changed.wait_for(lambda: self._has_work() or not self._in_flight)
            if not self._has_work():
                return range(0)
            self._in_flight += 1
            share = math.ceil(len(self._left) / self._jobs)
            first = last = heapq.heappop(self._left)
            stop = min(first + min(self._size, share), self._end)
            while self._left and self._left[0] == last + 1 < stop:
                last = heapq.heappop(self._left)
            return range(first, last + 1)

    def _has_work(self) -> bool:
        return bool(self._left) and self._left[0] < self._end

    def _record(self, indices: range, runs: list[Run], seconds: float) -> None:
        with self._changed:
            self._in_flight -= 1
            self._changed.notify_all()
            if not runs:
                self._end = min(self._end, indices.start)
            self._runs.update(zip(indices, runs, strict=False))
            for index in indices[len(runs) :]:
                heapq.heappush(self._left, index)
            self._size = max(1, min(_LARGEST_BATCH, int(_BATCH_SECONDS * len(runs) / seconds)))
            if self._until_failure:
                failed = (index + 1 for index, run in zip(indices, runs, strict=False) if run.failure)
                self._end = min(self._end, next(failed, self._end))
