"""Runs of a search build, which starts once and forks for each input. `judging/search_stub.c` is the other side.

The server is the program's own process, so nothing that it says is trusted: its runs only nominate inputs. It reports
a run only if that ends cleanly and soon, and lasts for one job. Any other run is made again in the ordinary way.
"""

import _socket
import os
import select
import struct
import time

from . import kernel
from .protocol import COVERAGE_BYTES, Job, RunFacts
from .watch import Watch, end_all

_REPORT = struct.Struct("3q")
_LONGEST_RUN_MS = 40
_SECONDS_BETWEEN_LOOKS = 0.02
_NO_COVERAGE = bytes(COVERAGE_BYTES)


class ForkServer:
    def __init__(self, job: Job, host: int) -> None:
        self._job = job
        self._control, self._theirs = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        self._control.setblocking(False)
        self._ready = select.poll()
        self._ready.register(self._control, select.POLLIN)
        self.stdin, self.stdout, self.stderr, self.coverage = (kernel.memory_file() for _ in range(4))
        self._watch = Watch(job, host, self.stdout, self.stderr)
        self._looked = time.monotonic()
        self.clear()

    @property
    def descriptors(self) -> tuple[int, ...]:
        """For the program, from 0 on."""
        return self.stdin, self.stdout, self.stderr, self._theirs.fileno(), self.coverage

    def reaches_first_read(self) -> bool:
        self._theirs.close()
        # What it printed before would be missing from each run's output.
        return (
            not self._watch.wait(self._control.fileno()) and bool(self._report()) and not os.fstat(self.stdout).st_size
        )

    def clear(self) -> None:
        for descriptor in (self.stdin, self.stdout, self.stderr):
            os.ftruncate(descriptor, 0)
            os.lseek(descriptor, 0, os.SEEK_SET)
        os.pwrite(self.coverage, _NO_COVERAGE, 0)

    def run(self) -> RunFacts | None:
        """On the input that is in `stdin`."""
        try:
            self._control.send(b".", _socket.MSG_NOSIGNAL)
        except OSError:
            return None
        if not self._ready.poll(_LONGEST_RUN_MS) or not (report := self._report()):
            return None
        status, seconds, memory, now = report[0], report[1] / 1e6, report[2] << 10, time.monotonic()
        if status or self._watch.passed_limit(seconds, memory):
            return None
        if now - self._looked > _SECONDS_BETWEEN_LOOKS:
            self._looked = now
            # The time of all its runs together says nothing of one.
            if self._watch.look(0, 0) not in (None, "time"):
                return None
        return RunFacts(status=0, exceeded=None, time=seconds, memory=memory, ended=now)

    def close(self) -> None:
        end_all()
        self._control.close()
        self._theirs.close()
        for descriptor in (self.stdin, self.stdout, self.stderr, self.coverage):
            os.close(descriptor)

    def _report(self) -> tuple[int, ...] | None:
        try:
            message = self._control.recv(_REPORT.size)
        except OSError:
            return None
        return _REPORT.unpack(message) if len(message) == _REPORT.size else None
