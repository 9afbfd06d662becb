"""Decides when a search may have its runs served."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from countercase.judging.judge import Judge
from countercase.judging.results import Run
from countercase.problem.model import Program

_RUNS_BETWEEN_CHECKS = 300
_LONGEST_SERVED = 200_000


class FastPath:
    """A served run may differ from a real one, so the path is closed at the first sign that one does."""

    def __init__(self, judge: Judge, programs: Sequence[Program]) -> None:
        """The first program is the candidate."""
        self._judge, self._programs = judge, programs
        self._unchecked = _RUNS_BETWEEN_CHECKS
        self.is_open = False

    def open(self) -> None:
        with ThreadPoolExecutor() as pool:
            self.is_open = any(list(pool.map(self._judge.build_for_search, self._programs)))

    def takes(self, inputs: Sequence[bytes]) -> bool:
        """On a long input, counting the steps costs more than starting the program."""
        return self.is_open and max(map(len, inputs), default=0) < _LONGEST_SERVED

    def check(self, inputs: Sequence[bytes], runs: Sequence[Run], deadline: float | None) -> bool:
        """Whether the candidate's runs can be believed. Now and then one is compared with an ordinary run."""
        served = [(data, run) for data, run in zip(inputs, runs, strict=False) if run.trace]
        self._unchecked += len(served)
        for data, run in served[-1:] if self._unchecked >= _RUNS_BETWEEN_CHECKS else ():
            self._unchecked = 0
            for plain in self._judge.run_many(self._programs[0], [data], deadline=deadline):
                self.is_open &= not plain.failure and self._judge.same(plain.output, run.output)
        return self.is_open
