"""A fixed number of seats, each with its lasting workers, shared fairly between any number of threads."""

import os
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue

from countercase.errors import Fault
from countercase.sandbox.worker import Worker, WorkerLost, has_bubblewrap

_SECONDS_TO_CLOSE = 3
_SERVERS_KEPT = 3
"""A candidate, its reference and the spec."""


class Seat:
    """The right to keep one core busy."""

    def __init__(self, pool: Pool, core: int | None) -> None:
        self._pool, self._core = pool, core
        self._workers: dict[str, Worker] = {}
        self._servers: dict[object, int] = {}

    def place_of_server(self, identity: object) -> int:
        """A worker holds one server, so each of the latest few has a worker of its own."""
        servers = self._servers
        if identity not in servers:
            servers[identity] = len(servers) if len(servers) < _SERVERS_KEPT else servers.pop(next(iter(servers)))
        servers[identity] = servers.pop(identity)
        return servers[identity]

    def worker(self, role: str, mounts: tuple[str, ...]) -> Worker:
        """This seat's worker for a role, started again if its jail lacks one of the mounts."""
        worker = self._workers.get(role)
        if worker and worker.jail and not set(mounts) <= set(worker.mounts):
            mounts = tuple({*mounts, *worker.mounts})
            self._pool.stop(self._workers.pop(role))
        if role not in self._workers:
            self._workers[role] = self._pool.start(mounts)
            self._workers[role].core = self._core
        return self._workers[role]

    def clear(self) -> None:
        while self._workers:
            self._pool.stop(self._workers.popitem()[1])


class Pool:
    def __init__(self, size: int, *, isolate: bool, shared_folder: str) -> None:
        self.isolate = isolate
        self.jail = isolate and has_bubblewrap()
        self.jail_failure: str | None = None
        self._jail_has_worked = False
        self._size, self._shared_folder = size, shared_folder
        self._closed = False
        self._start_empty()

    def _start_empty(self) -> None:
        self._owner = os.getpid()
        self._lock = threading.Lock()
        # Where cores are to spare, other programs may be using any of them.
        cores = sorted(os.sched_getaffinity(0))
        takes_all = self._size >= len(cores)
        self._free = [Seat(self, cores[number % len(cores)] if takes_all else None) for number in range(self._size)]
        self._waiting: deque[SimpleQueue[Seat]] = deque()
        self._running: set[Worker] = set()

    def _leave_parents_workers(self) -> None:
        """A fork of the host must not talk to, or stop, the workers that it inherited."""
        if self._owner != os.getpid():
            self._start_empty()

    @contextmanager
    def seat(self, *, alone: bool = False) -> Iterator[Seat]:
        """Wait for a seat, first come first served. `alone` also holds all the others empty."""
        self._leave_parents_workers()
        seats = self._take(self._size if alone else 1)
        try:
            yield seats[0]
            self._refuse_if_closed()
        except BaseException:
            # Its workers may be in the middle of a job.
            seats[0].clear()
            raise
        finally:
            for seat in reversed(seats):
                self._give_back(seat)

    def _take(self, count: int) -> list[Seat]:
        turn: SimpleQueue[Seat] = SimpleQueue()
        with self._lock:
            seats = [self._free.pop() for _ in range(min(count, len(self._free)))]
            self._waiting += [turn] * (count - len(seats))
        try:
            while len(seats) < count:
                seats.append(turn.get())
        except BaseException:
            with self._lock:
                self._waiting = deque(other for other in self._waiting if other is not turn)
            for seat in seats + [turn.get() for _ in range(turn.qsize())]:
                self._give_back(seat)
            raise
        return seats

    def _give_back(self, seat: Seat) -> None:
        with self._lock:
            if self._closed:
                seat.clear()
            if self._waiting:
                self._waiting.popleft().put(seat)
            else:
                self._free.append(seat)

    def start(self, mounts: tuple[str, ...], writable: tuple[str, ...] = ()) -> Worker:
        self._refuse_if_closed()
        mounts, jail = tuple(sorted(mounts)), self.jail
        try:
            worker = Worker(isolate=self.isolate, jail=jail, mounts=mounts, writable=(self._shared_folder, *writable))
        except WorkerLost as error:
            if not jail or self._jail_has_worked:
                raise
            # Bubblewrap is often installed where it may not make namespaces.
            self.jail, self.jail_failure = False, str(error)
            return self.start(mounts, writable)
        self._jail_has_worked |= jail
        self._running.add(worker)
        if self._closed:
            worker.hang_up()
        return worker

    def stop(self, worker: Worker) -> None:
        worker.stop()
        self._running.discard(worker)

    def workers(self) -> list[Worker]:
        return list(self._running)

    def close(self) -> None:
        """End every run and worker. Threads that are in a run get a `Fault`."""
        self._leave_parents_workers()
        self._closed = True
        for worker in self.workers():
            worker.hang_up()
        with self._lock:
            for seat in self._free:
                seat.clear()
        patience = time.monotonic() + _SECONDS_TO_CLOSE
        while self._running and time.monotonic() < patience:
            time.sleep(0.002)

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise Fault("the runner is closed")
