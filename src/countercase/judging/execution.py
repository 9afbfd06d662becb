"""Give runs to workers in batches, and read what they did as `Run`s."""

import os
import re
import signal
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from countercase import cache
from countercase.errors import Fault, UserError
from countercase.judging.results import Run
from countercase.problem.model import Data, Limits, Verdict
from countercase.sandbox import kernel, system
from countercase.sandbox.parcels import Packing, Unpacking
from countercase.sandbox.pool import Pool, Seat
from countercase.sandbox.protocol import MAX_TASKS, Job, RunFacts, Task
from countercase.sandbox.worker import Worker, WorkerLost

_SMALL_MODULES = frozenset(
    {"__future__", "array", "bisect", "collections", "functools", "heapq", "itertools", "math", "operator"}
)
_ATTEMPTS = 3
_BATCH_BYTES = 16 << 20
ASLEEP = "passed the wall-clock limit, asleep or waiting"

_LEAST_IDLE_SECONDS = 0.5
_LONGEST_SECONDS, _MOST_MEGABYTES = 1e6, 1 << 24


@dataclass(frozen=True, slots=True)
class Call:
    """One run's input, command-line arguments, and files for its working folder. A name that ends in / is a folder."""

    input: Data = b""
    arguments: Sequence[str] = ()
    files: Mapping[str, Data] = field(default_factory=dict)


@dataclass(frozen=True)
class Launch:
    """How to start a program. The fields that `Job` also has are described there."""

    command: tuple[str, ...]
    limits: Limits
    start: Literal["spawn", "exec", "warm", "compile"] = "exec"
    environment: Mapping[str, str] = field(default_factory=dict)
    mounts: tuple[str, ...] = ()
    """Its toolchain's folders."""
    cached: tuple[str, ...] = ()
    """Folders of the build cache that it may read."""
    files: Mapping[str, Data] = field(default_factory=dict)
    folder: str | None = None
    server: tuple[str, ...] = ()
    digest: str = ""
    preload: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    idle: float | None = None
    extra_memory: int = 0
    out_of_memory: str = ""
    thread_crash: str = ""
    alone: bool = False

    def worker(self, seat: Seat, *, partner: bool = False) -> Worker:
        # A supervisor forks more slowly the more it holds, and adds its size to each run's memory.
        size = "numpy" if "numpy" in self.preload else "bare" if _SMALL_MODULES.issuperset(self.preload) else "library"
        if self.server:
            return seat.worker(f"{size} server {seat.place_of_server((self.server, self.digest))}", self.mounts)
        return seat.worker(f"{size} partner" if partner else size, self.mounts)


class CallBatch:
    """The first of some calls, as many as fit, on their way to a worker and back."""

    def __init__(self, launch: Launch, calls: Sequence[Call]) -> None:
        self._launch, self._packing = launch, Packing()
        self._tasks: list[Task] = []
        for call in calls:
            files = [(inside(name), self._packing.add(data)) for name, data in {**call.files, **launch.files}.items()]
            self._tasks.append((tuple(call.arguments), self._packing.add(call.input), files))
            if self._packing.size > _BATCH_BYTES:
                break

    @contextmanager
    def submitted(
        self, worker: Worker, *, pipes: tuple[int, ...] = (), deadline: float | None = None, until_failure: bool = False
    ) -> Iterator[Callable[[], list[Run]]]:
        """Start the runs, and yield the function that waits for them."""
        inputs, outputs = kernel.memory_file(), kernel.memory_file()
        try:
            self._packing.write(inputs)
            worker.submit(self._job(worker, deadline, until_failure), (inputs, outputs, *pipes))
            yield lambda: self._read(worker, outputs)
        finally:
            os.close(inputs)
            os.close(outputs)

    def _job(self, worker: Worker, deadline: float | None, until_failure: bool) -> Job:
        launch, limits = self._launch, self._launch.limits
        seconds = min(limits.time, _LONGEST_SECONDS)
        return Job(
            command=launch.command,
            environment=system.environment() | dict(launch.environment),
            readable=(*system.readable(), *launch.mounts, *launch.cached),
            folder=launch.folder,
            start=launch.start,
            server=launch.server,
            core=worker.core,
            digest=launch.digest,
            preload=launch.preload,
            time=seconds,
            idle=min(launch.idle or max(seconds, _LEAST_IDLE_SECONDS), _LONGEST_SECONDS),
            memory=int(min(limits.memory + launch.extra_memory, _MOST_MEGABYTES)) << 20,
            output=int(min(limits.output, _MOST_MEGABYTES)) << 20,
            keep=tuple(map(inside, launch.keep)),
            deadline=deadline,
            until_failure=until_failure,
            tasks=self._tasks,
        )

    def _read(self, worker: Worker, outputs: int) -> list[Run]:
        reported = worker.collect()
        parcel = Unpacking(outputs)
        return [self._run(facts, parcel, worker.scratch) for facts in reported]

    def _run(self, facts: RunFacts, parcel: Unpacking, scratch: str) -> Run:
        stderr = parcel.read(facts.stderr).decode(errors="replace")
        if stderr:
            for folder in (self._launch.folder or scratch, *self._launch.cached):
                stderr = stderr.replace(f"{folder}/", "")
        failure, detail = _failure(facts, stderr, self._launch)
        files = {name: parcel.take(span) for name, span in facts.files}
        output = parcel.take(facts.output)
        used, crashed = (facts.time, facts.memory / 2**20), bool(stderr) and _shows(self._launch.thread_crash, stderr)
        trace = parcel.read(facts.trace)
        return Run(failure, output, stderr, detail, *used, facts.status, files, facts.ended, crashed, trace)


def _shows(pattern: str, stderr: str) -> bool:
    return bool(pattern and re.search(pattern, stderr, re.MULTILINE))


def _failure(facts: RunFacts, stderr: str, launch: Launch) -> tuple[Verdict | None, str]:
    limits = launch.limits
    if facts.exceeded:
        return {
            "time": (Verdict.TLE, f"used more than {limits.time:g} s of CPU time"),
            "idle": (Verdict.TLE, ASLEEP),
            "memory": (Verdict.MLE, f"used more than {limits.memory} MiB"),
            "output": (Verdict.WA, f"printed more than {limits.output} MiB"),
            "disk": (Verdict.RE, "wrote too much to its working folder"),
            "tasks": (Verdict.RE, f"started more than {MAX_TASKS} processes and threads"),
        }[facts.exceeded]
    if not facts.status:
        in_thread = stderr and _shows(launch.thread_crash, stderr) and _shows(launch.out_of_memory, stderr)
        return (Verdict.MLE, "ran out of memory") if in_thread else (None, "")
    if not facts.compiled:
        return Verdict.CE, "does not compile"
    if _shows(launch.out_of_memory, stderr):
        return Verdict.MLE, "ran out of memory"
    if facts.status > 0:
        return Verdict.RE, f"exited with status {facts.status}"
    names = {number.value: number.name for number in signal.Signals}
    return Verdict.RE, f"killed by {names.get(-facts.status, f'signal {-facts.status}')}"


def inside(name: str) -> str:
    """The name, once it is known to stay inside a folder."""
    if name.startswith("/") or ".." in name.split("/") or not name.strip("./") or "\0" in name:
        raise UserError(f"the file name {name!r} leads outside the program's folder")
    return name


def on_a_seat[Result](pool: Pool, work: Callable[[Seat], Result], *, alone: bool) -> Result:
    """Do the work, and again with new workers if one of them dies."""
    for _ in range(_ATTEMPTS):
        try:
            with pool.seat(alone=alone) as seat:
                return work(seat)
        except WorkerLost as error:
            lost = error
    raise Fault(str(lost))


def run_batch(
    pool: Pool, launch: Launch, calls: Sequence[Call], *, deadline: float | None = None, until_failure: bool = False
) -> list[Run]:
    """Runs of the first calls, on one worker: at least one, unless the deadline passes."""
    batch = CallBatch(launch, calls)

    def work(seat: Seat) -> list[Run]:
        if deadline is not None and time.monotonic() >= deadline:
            return []
        for folder in launch.cached:
            cache.touch(Path(folder))
        with batch.submitted(launch.worker(seat), deadline=deadline, until_failure=until_failure) as wait:
            return wait()

    return on_a_seat(pool, work, alone=launch.alone)
