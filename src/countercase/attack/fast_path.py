"""Decides when a search may have its runs served."""

import itertools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from countercase.judging.judge import Judge
from countercase.judging.results import Run
from countercase.problem.model import Program

_RUNS_BETWEEN_CHECKS = 300
_RUNS_TO_TIME, _SECONDS_TO_START = 3, 0.001
_LONGEST_SERVED = 200_000


class FastPath:
    """A served run may differ from a real one, so the path is closed at the first sign that one does."""

    def __init__(self, judge: Judge, programs: Sequence[Program]) -> None:
        """The first program is the candidate."""
        self._judge, self._programs = judge, programs
        self._unchecked = _RUNS_BETWEEN_CHECKS
        self.served: list[Program] = []

    def open(self, *, is_timed: bool) -> None:
        """Where time is the budget, a program is served only if that is the quicker way."""

        def gains(program: Program) -> bool:
            return self._judge.build_for_search(program) and not (is_timed and self._is_slowed(program))

        with ThreadPoolExecutor() as pool:
            self.served = list(itertools.compress(self._programs, pool.map(gains, self._programs)))

    def close(self) -> None:
        self.served = []

    def _is_slowed(self, program: Program) -> bool:
        """The hooks multiply the cost of a loop that clears a large table for each input."""
        inputs = [test.input for test in self._judge.problem.samples[:1]] * _RUNS_TO_TIME
        served, plain = (
            min((run.time for run in self._judge.run_many(program, inputs, served=way)), default=0.0)
            for way in (True, False)
        )
        return served > 1.2 * plain + _SECONDS_TO_START

    def takes(self, inputs: Sequence[bytes]) -> bool:
        """On a long input, counting the steps costs more than starting the program."""
        return bool(self.served) and max(map(len, inputs), default=0) < _LONGEST_SERVED

    def check(self, inputs: Sequence[bytes], runs: Sequence[Run], deadline: float | None) -> bool:
        """Whether the candidate's runs can be believed. Now and then one is compared with an ordinary run."""
        served = [(data, run) for data, run in zip(inputs, runs, strict=False) if run.trace]
        self._unchecked += len(served)
        for data, run in served[-1:] if self._unchecked >= _RUNS_BETWEEN_CHECKS else ():
            self._unchecked = 0
            for plain in self._judge.run_many(self._programs[0], [data], deadline=deadline):
                if plain.failure or not self._judge.same(plain.output, run.output):
                    self.close()
        return bool(self.served)
