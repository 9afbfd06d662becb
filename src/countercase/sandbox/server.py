"""Runs by a program that starts once and then takes input after input.

The other side is `judging/search_stub.c`, `judging/search_stub.java` or `script_server.py`. It lives in the program's
own process, so nothing that it says is trusted: its runs only nominate inputs. A run is reported only if it ends
cleanly and within the limits. Any other is made again in the ordinary way.
"""

import _socket
import os
import select
import time

from . import kernel
from .protocol import REPORT, TRACE_BYTES, Job, RunFacts, Span, copy
from .watch import Abandoned, Watch, end_all

_SECONDS_BETWEEN_LOOKS = 0.02
_ORDER_BYTES = 128
"""An order to run is a mask of the cores to run on, which only a forking server heeds."""
_SLOWDOWN_WHEN_TRACED = 6
"""Tables that a program fills before its first read are worth waiting for, once."""
_SECONDS_KEPT_IDLE = 5
_CPU_SECONDS_WHILE_IDLE = 0.5
"""A JVM goes on compiling for a moment."""


class Server:
    def __init__(self, job: Job, host: int, identity: object) -> None:
        self.identity, self._host = identity, host
        self._control, self._theirs = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        self._control.setblocking(False)
        self._ready = select.poll()
        self._ready.register(self._control, select.POLLIN)
        self._stdin, self.stdout, self.stderr, self.trace = (kernel.memory_file() for _ in range(4))
        os.ftruncate(self.trace, TRACE_BYTES)
        self._cores, self._order = os.sched_getaffinity(0), b""
        self.take_up(job)

    @property
    def descriptors(self) -> tuple[int, ...]:
        """For the program, from 0 on."""
        return self._stdin, self.stdout, self.stderr, self._theirs.fileno(), self.trace

    def take_up(self, job: Job) -> None:
        self._job, self._looked = job, time.monotonic()
        self._watch = Watch(job, self._host, self.stdout, self.stderr)

    def stay_on_one_core(self) -> None:
        """The two sides take turns, and each move to another core has the kernel interrupt both."""
        core = self._job.core if self._job.core in self._cores else kernel.current_core()
        os.sched_setaffinity(0, [core])
        self._order = (1 << core % (8 * _ORDER_BYTES)).to_bytes(_ORDER_BYTES, "little")

    def leave_the_core(self) -> None:
        os.sched_setaffinity(0, self._cores)

    def gets_ready(self) -> bool:
        self._theirs.close()
        starting = Job(**vars(self._job) | {"time": _SLOWDOWN_WHEN_TRACED * self._job.time})
        if Watch(starting, self._host, self.stdout, self.stderr).wait(self._control.fileno()):
            return False
        # What it printed before would be missing from each run's output.
        return bool(self._report()) and not os.fstat(self.stdout).st_size

    def run(self, parcel: int, input: Span) -> tuple[RunFacts, int, int] | None:
        """The facts, and how much it wrote to `stdout` and to `stderr`."""
        # Writing over the last run's pages is much cheaper than freeing them.
        for descriptor in (self._stdin, self.stdout, self.stderr):
            os.lseek(descriptor, 0, os.SEEK_SET)
        os.ftruncate(self._stdin, copy(parcel, input, self._stdin))
        os.lseek(self._stdin, 0, os.SEEK_SET)
        try:
            self._control.send(self._order, _socket.MSG_NOSIGNAL)
        except OSError:
            return None
        if not self._ends_in_time() or not (report := self._report()):
            return None
        job, (status, microseconds, kibibytes) = self._job, report
        printed, complained = os.lseek(self.stdout, 0, os.SEEK_CUR), os.lseek(self.stderr, 0, os.SEEK_CUR)
        seconds, memory = microseconds / 1e6, kibibytes << 10
        if status or not (0 <= seconds <= job.time and 0 <= memory <= job.memory and printed <= job.output):
            return None
        return (
            RunFacts(status=0, exceeded=None, time=seconds, memory=memory, ended=time.monotonic()),
            printed,
            complained,
        )

    def lasts_until_next_job(self) -> bool:
        """Keeps watch on it meanwhile."""
        host = select.poll()
        host.register(self._host, select.POLLIN)
        ends, spent = time.monotonic() + _SECONDS_KEPT_IDLE, None
        while self._is_within_limits() and self._watch.processes == 1 and time.monotonic() < ends:
            spent = self._watch.time if spent is None else spent
            if self._watch.time > spent + _CPU_SECONDS_WHILE_IDLE:
                break
            if host.poll(1000 * _SECONDS_BETWEEN_LOOKS):
                return True
        return False

    def close(self) -> None:
        end_all()
        self._control.close()
        self._theirs.close()
        for descriptor in (self._stdin, self.stdout, self.stderr, self.trace):
            os.close(descriptor)

    def _ends_in_time(self) -> bool:
        job, began = self._job, time.monotonic()
        while True:
            has_ended, now = self._ready.poll(1000 * _SECONDS_BETWEEN_LOOKS), time.monotonic()
            if now - self._looked >= _SECONDS_BETWEEN_LOOKS and not self._is_within_limits():
                return False
            if has_ended or now - began > job.time:
                return bool(has_ended)
            if job.deadline is not None and now >= job.deadline:
                raise Abandoned

    def _is_within_limits(self) -> bool:
        self._looked = time.monotonic()
        # The time of all its runs together says nothing of one.
        return self._watch.look(0, 0) in (None, "time")

    def _report(self) -> tuple[int, ...] | None:
        try:
            message = self._control.recv(REPORT.size)
        except OSError:
            return None
        return REPORT.unpack(message) if len(message) == REPORT.size else None
