"""Waiting on a model for several things at once."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial

MAX_IN_FLIGHT = 16


def in_background[Result](work: Callable[[], Result]) -> Future[Result]:
    """The thread is a daemon, unlike an executor's, so that Ctrl-C does not wait minutes for a server's reply."""
    future = Future[Result]()

    def settle() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=settle, daemon=True).start()
    return future


def concurrently[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` on each item, in order. After an error nothing more is started, and what has started is awaited."""
    started: list[Future[Result]] = []
    running: set[Future[Result]] = set()
    for item in items:
        if len(running) == MAX_IN_FLIGHT:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            if any(future.exception() for future in done):
                break
        started.append(in_background(partial(work, item)))
        running.add(started[-1])
    wait(running)
    return [future.result() for future in started]
