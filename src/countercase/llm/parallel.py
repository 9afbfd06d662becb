"""Waiting on a model for several things at once."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_IN_FLIGHT = 16


def concurrently(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` on each item, in order. After an error nothing more is started, and what has started is awaited.

    The threads are daemons, unlike an executor's, so that Ctrl-C does not wait minutes for a server's replies.
    """
    jobs: list[tuple[Item, Future[Result]]] = [(item, Future()) for item in items]
    waiting: SimpleQueue[tuple[Item, Future[Result]]] = SimpleQueue()
    for job in jobs:
        waiting.put(job)
    stopped = threading.Event()

    def serve() -> None:
        while not stopped.is_set():
            try:
                item, future = waiting.get_nowait()
            except Empty:
                return
            try:
                future.set_result(work(item))
            except BaseException as error:
                stopped.set()
                future.set_exception(error)

    threads = [threading.Thread(target=serve, daemon=True) for _ in jobs[:MAX_IN_FLIGHT]]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        stopped.set()
    return [future.result() for _, future in jobs]
