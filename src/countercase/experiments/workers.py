"""Where jobs run: threads on this machine, or a Ray cluster."""

import logging
import os
import socket
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, redirect_stdout
from copy import replace
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from urllib.parse import urlsplit

from countercase.commands.workspace import Options, open_runner
from countercase.errors import Fault, UserError
from countercase.experiments.jobs import ItemJob, run_job
from countercase.experiments.records import Failure, Record
from countercase.extras import require_extra
from countercase.judging.runner import Runner
from countercase.llm.parallel import in_background
from countercase.problem.model import read_data

type Lines = list[Record | Failure]

_RETRIES_AFTER_A_LOST_NODE = 5
_SECONDS_TO_CONNECT = 10


@dataclass(frozen=True)
class Workers:
    start: Callable[[ItemJob], Future[Lines]]
    room: Callable[[], int]
    """How many jobs to keep started."""

    def run(self, jobs: Iterable[ItemJob]) -> Iterator[tuple[ItemJob, Lines]]:
        """Results as they come. Jobs are drawn only as there is room, so a data set is never held whole."""
        started: dict[Future[Lines], ItemJob] = {}
        for job in jobs:
            started[self.start(job)] = job
            while len(started) >= self.room():
                yield from _first_results(started)
        while started:
            yield from _first_results(started)


def _first_results(started: dict[Future[Lines], ItemJob]) -> Iterator[tuple[ItemJob, Lines]]:
    for future in wait(started, return_when=FIRST_COMPLETED).done:
        job, error = started.pop(future), future.exception()
        yield job, job.failures(error) if error else future.result()


@contextmanager
def local_workers(options: Options, parallel: int) -> Iterator[Workers]:
    with open_runner(options) as runner:
        yield Workers(lambda job: in_background(partial(run_job, job, runner)), lambda: parallel)


@contextmanager
def ray_workers(address: str, options: Options, parallel: int | None) -> Iterator[Workers]:
    """Jobs carry their tests and results carry everything back, so only this machine needs the data and the run."""
    require_extra("ray", "--ray")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    cores, sandbox, ours = options.get("jobs") or 1, options.get("sandbox") is not False, version("countercase")
    task = ray.remote(num_cpus=cores, max_retries=_RETRIES_AFTER_A_LOST_NODE)(_run_on_node)

    def start(job: ItemJob) -> Future[Lines]:
        future: Future[Lines] = task.remote(_with_its_tests(job), cores, sandbox, ours).future()
        return future

    def room() -> int:
        # Twice the cores, so that a node never idles while a result is being written.
        return parallel or max(1, 2 * int(ray.cluster_resources().get("CPU", 0)) // cores)

    with _connected(address):
        yield Workers(start, room)


@contextmanager
def _connected(address: str) -> Iterator[None]:
    import ray

    if ray.is_initialized():
        yield
        return
    try:
        # Ray itself would retry a wrong address for many minutes.
        place = urlsplit(address if "//" in address else f"//{address}")
        if place.port:
            socket.create_connection((place.hostname, place.port), _SECONDS_TO_CONNECT).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise UserError(f"no Ray cluster answers at {address}: {' '.join(str(error).split())}") from error
    # Ray prints the loss of a node to standard output, which belongs to the result.
    with redirect_stdout(sys.stderr):
        try:
            yield
        finally:
            ray.shutdown()


def _with_its_tests(job: ItemJob) -> ItemJob:
    row = job.item.row
    tests = tuple(
        replace(test, input=read_data(test.input), answer=None if test.answer is None else read_data(test.answer))
        for test in row.problem.tests
    )
    problem = replace(row.problem, tests=tests, folder=None)
    return replace(job, item=replace(job.item, row=replace(row, problem=problem)))


def _run_on_node(job: ItemJob, cores: int, sandbox: bool, wanted_version: str) -> Lines:
    if (found := version("countercase")) != wanted_version:
        return job.failures(Fault(f"a node has countercase {found}, not {wanted_version}"))
    return run_job(job, _node_runner(cores, sandbox))


@cache
def _node_runner(cores: int, sandbox: bool) -> Runner:
    """Ray reuses its worker processes, so the sandbox's workers last from one job to the next."""
    return Runner(jobs=cores, sandbox=sandbox)
