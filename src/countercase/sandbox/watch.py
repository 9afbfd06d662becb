"""Watch a run's processes, end them at a limit, and leave none behind."""

import os
import select
import time

from . import folders, kernel
from .protocol import MAX_TASKS, SIGKILL, Job, RunFacts

_FIRST_PAUSE, _LONGEST_PAUSE = 0.005, 0.02
_STDERR_HELD = 8 << 20
_SPARE_DISK = 256 << 20
_COUNTING_ERROR = 1 << 20
_BUSY_STATES = (b"R", b"D")


class Abandoned(Exception):
    """The job's deadline passed, or the host went away."""


class Watch:
    def __init__(self, job: Job, host: int, stdout: int, stderr: int) -> None:
        self._job, self._host, self._stdout, self._stderr = job, host, stdout, stderr
        self._idle = 0.0
        self.time = 0.0
        self._memory = 0
        self.processes = 0

    def follow(self, pid: int) -> RunFacts:
        try:
            exceeded = self._wait_for_end(pid)
        except BaseException:
            os.kill(pid, SIGKILL)
            end_all()
            raise
        ended = time.monotonic()
        if exceeded:
            os.kill(pid, SIGKILL)
        _, status, usage = os.wait4(pid, 0)
        seconds = max(self.time, usage.ru_utime + usage.ru_stime + end_all())
        memory = max(self._memory, usage.ru_maxrss << 10)
        if self._job.memory < memory <= _own_peak_memory():
            # The kernel starts a child's peak at its parent's, which only matters under a tiny limit.
            memory = self._memory
        exceeded = exceeded or self._passed_limit(seconds, memory)
        status = os.waitstatus_to_exitcode(status)
        return RunFacts(status=status, exceeded=exceeded, time=seconds, memory=memory, ended=ended)

    def wait(self, descriptor: int) -> str | None:
        """Wait until the descriptor can be read, or name the limit that the run passed."""
        events = select.poll()
        events.register(descriptor, select.POLLIN)
        events.register(self._host, select.POLLIN)
        started = looked = time.monotonic()
        pause = _FIRST_PAUSE
        while not (ready := events.poll(pause * 1000)):
            now = time.monotonic()
            if self._job.deadline is not None and now >= self._job.deadline:
                raise Abandoned
            # A look that came late says nothing about the time in between.
            if exceeded := self.look(min(now - looked, 2 * pause), now - started):
                return exceeded
            looked, pause = now, max(_FIRST_PAUSE, min(2 * pause, _LONGEST_PAUSE, self._job.time - self.time))
        if any(descriptor == self._host for descriptor, _ in ready):
            raise Abandoned
        return None

    def _wait_for_end(self, pid: int) -> str | None:
        process = kernel.process_descriptor(pid)
        try:
            return self.wait(process)
        finally:
            os.close(process)

    def look(self, interval: float, elapsed: float) -> str | None:
        job = self._job
        processes = _processes()
        self.processes = len(processes)
        self.time = max(self.time, sum(process.time for process in processes))
        self._memory = max(self._memory, _memory_of(processes, job.memory))
        # Waiting for a core is not the program's doing, so only sleep counts towards the wall-clock limit.
        if not any(process.is_busy() for process in processes):
            self._idle += interval
        if os.fstat(self._stderr).st_size > _STDERR_HELD:
            os.ftruncate(self._stderr, 0)
            os.lseek(self._stderr, 0, os.SEEK_SET)
        if sum(process.threads for process in processes) > MAX_TASKS:
            return "tasks"
        if self._idle > job.idle or elapsed > 30 * (job.time + job.idle):
            return "idle"
        if folders.holds_more_than(".", job.output + _SPARE_DISK):
            return "disk"
        return self._passed_limit(self.time, self._memory)

    def _passed_limit(self, seconds: float, memory: int) -> str | None:
        if memory > self._job.memory:
            return "memory"
        if os.fstat(self._stdout).st_size > self._job.output:
            return "output"
        return "time" if seconds > self._job.time else None


class _Process:
    def __init__(self, pid: int, stat: list[bytes]) -> None:
        self.pid, self.state, self.threads = pid, stat[0], int(stat[17])
        self.time = sum(map(int, stat[11:15])) / os.sysconf("SC_CLK_TCK")
        self.memory = int(stat[21]) * os.sysconf("SC_PAGE_SIZE")
        if self.state == b"Z" and self.threads > 1:  # Its first thread has ended, and reports no memory.
            self.memory = max((int(stat[21]) for stat in self._thread_stats()), default=0) * os.sysconf("SC_PAGE_SIZE")

    def is_busy(self) -> bool:
        if self.state in _BUSY_STATES:
            return True
        return self.threads > 1 and any(stat[0] in _BUSY_STATES for stat in self._thread_stats())

    def has_ended(self) -> bool:
        return self.state == b"Z" and self.threads == 1

    def share_of_memory(self) -> int:
        after_name = _read(f"/proc/{self.pid}/smaps_rollup").partition(b"\nPss:")[2]
        if after_name:
            return int(after_name.split()[0]) << 10
        # It hides its pages, or has just let go of them.
        return _Process(self.pid, stat).memory if (stat := _stat(f"/proc/{self.pid}/stat")) else 0

    def _thread_stats(self) -> list[list[bytes]]:
        try:
            threads = os.listdir(f"/proc/{self.pid}/task")
        except OSError:
            return []
        return [stat for thread in threads if (stat := _stat(f"/proc/{self.pid}/task/{thread}/stat"))]


def _memory_of(processes: list[_Process], limit: int) -> int:
    total = sum(process.memory for process in processes)
    if len(processes) < 2:
        return total
    # Forks share pages. Counting each once is slow, so it is done only where it decides.
    if total > limit:
        return sum(process.share_of_memory() for process in processes)
    return max(process.memory for process in processes)


def _own_peak_memory() -> int:
    return (int(_read("/proc/self/status").partition(b"VmHWM:")[2].split()[0]) << 10) + _COUNTING_ERROR


def _processes() -> list[_Process]:
    """The other members of the supervisor's process group, which no program can leave."""
    own, group, found = os.getpid(), os.getpgrp(), []
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        try:
            if pid != own and os.getpgid(pid) == group and (stat := _stat(f"/proc/{pid}/stat")):
                found.append(_Process(pid, stat))
        except OSError:
            continue
    return found


def end_all() -> float:
    """Kill and collect all that a run left behind. Returns their CPU time."""
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return 0.0
    seconds = 0.0
    while processes := _processes():
        # The dead keep their places under the limit on processes, so a fork loop cannot outrun this.
        if living := [process for process in processes if not process.has_ended()]:
            for process in living:
                _kill(process.pid)
            time.sleep(0.0005)
        else:
            seconds += _collect()
    return seconds + _collect()


def _collect() -> float:
    seconds = 0.0
    try:
        while (ended := os.wait4(-1, os.WNOHANG))[0]:
            seconds += ended[2].ru_utime + ended[2].ru_stime
    except ChildProcessError:
        pass
    return seconds


def _kill(pid: int) -> None:
    try:
        os.kill(pid, SIGKILL)
    except ProcessLookupError:
        return


def _stat(path: str) -> list[bytes]:
    """The fields after the process's name, which may hold any character."""
    return _read(path).rpartition(b")")[2].split()


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(4096)
    except OSError:
        return b""
