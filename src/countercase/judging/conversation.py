"""Two programs, each in its own sandbox, joined by pipes."""

import fcntl
import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from countercase.judging.execution import Call, CallBatch, Launch
from countercase.judging.results import Run
from countercase.sandbox.pool import Seat

_PIPE_BYTES = 1 << 20


def converse(seat: Seat, launches: Sequence[Launch], calls: Sequence[Call]) -> list[Run]:
    """The runs of a program and of its interactor, which come in that order."""
    workers = (launches[0].worker(seat), launches[1].worker(seat, partner=True))
    batches = [CallBatch(launch, [call]) for launch, call in zip(launches, calls, strict=True)]
    with ExitStack() as until_the_end:
        with ExitStack() as until_started:
            hear, reply = _pipe(until_the_end, until_started)
            listen, say = _pipe(until_started, until_started)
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
