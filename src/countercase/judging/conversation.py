"""Two programs, each in its own sandbox, joined by pipes."""

import fcntl
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import groupby
from operator import itemgetter

from countercase.judging.execution import Call, CallBatch, Launch
from countercase.judging.results import Run
from countercase.sandbox.pool import Seat

_PIPE_BYTES = 1 << 20
_DIALOGUE_BYTES = 1 << 18


class Dialogue:
    """Stands in both pipes, and keeps the beginning of what passes."""

    def __init__(self) -> None:
        self._said: list[tuple[bytes, bytes]] = []
        self._room = _DIALOGUE_BYTES

    @property
    def text(self) -> bytes:
        turns = ((who, b"".join(data for _, data in said)) for who, said in groupby(self._said, itemgetter(0)))
        return b"".join(who + line + b"\n" for who, data in turns for line in data.splitlines())

    def relay(self, speaker: bytes, source: int, threads: ExitStack) -> int:
        """A pipe that has all that comes from `source`, which it closes."""
        reading, writing = os.pipe()

        def copy() -> None:
            with suppress(BrokenPipeError), open(source, "rb", 0) as heard, open(writing, "wb") as passed_on:
                while data := heard.read(_PIPE_BYTES):
                    self._said += [(speaker, data[: self._room])] if self._room > 0 else []
                    self._room -= len(data)
                    passed_on.write(data)
                    passed_on.flush()

        threads.enter_context(ThreadPoolExecutor(1)).submit(copy)
        return reading


def converse(
    seat: Seat, launches: Sequence[Launch], calls: Sequence[Call], dialogue: Dialogue | None = None
) -> list[Run]:
    """The runs of a program and of its interactor, which come in that order."""
    workers = (launches[0].worker(seat), launches[1].worker(seat, partner=True))
    batches = [CallBatch(launch, [call]) for launch, call in zip(launches, calls, strict=True)]
    with ExitStack() as relays, ExitStack() as until_the_end:
        with ExitStack() as until_started:
            hear, reply = _pipe(until_the_end, until_started)
            listen, say = _pipe(until_started, until_started)
            if dialogue:
                hear = dialogue.relay(b"judge:   ", os.dup(hear), relays)
                listen = dialogue.relay(b"program: ", os.dup(listen), relays)
                until_the_end.callback(os.close, hear)
                until_started.callback(os.close, listen)
            wait_for_program = until_the_end.enter_context(batches[0].submitted(workers[0], pipes=(hear, say)))
            wait_for_interactor = until_the_end.enter_context(batches[1].submitted(workers[1], pipes=(listen, reply)))
        runs = wait_for_program()
        # The interactor's last words must not fail because the program has gone.
        while os.read(hear, _PIPE_BYTES):
            pass
        return runs + wait_for_interactor()


def _pipe(closes_reading_end: ExitStack, closes_writing_end: ExitStack) -> tuple[int, int]:
    reading, writing = os.pipe()
    closes_reading_end.callback(os.close, reading)
    closes_writing_end.callback(os.close, writing)
    with suppress(OSError):  # The user's allowance for pipes may be used up.
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return reading, writing
