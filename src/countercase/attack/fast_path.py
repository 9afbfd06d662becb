"""Decides when a search may run its programs from their search builds."""

import threading
from collections.abc import Sequence
from contextlib import suppress

from countercase.errors import CountercaseError
from countercase.judging.judge import Judge
from countercase.judging.results import Run
from countercase.problem.model import Program, read_data

_BATCHES_BEFORE_BUILD = 2
_ONE_PLAIN_BATCH_IN = 12
_FAILURES_TO_SERVE = 4


class FastPath:
    """A served run may differ from a real one, so the path is dropped at the first sign that one does."""

    def __init__(self, judge: Judge, programs: Sequence[Program], *, waits: bool) -> None:
        """Unless it `waits`, the search goes on while the builds are made. The first program is the candidate."""
        self._judge, self._programs, self._waits = judge, programs, waits
        self._batches = self._failures = 0
        self.is_open = False

    def take_turn(self) -> bool:
        """Whether the next batch is to be served. Some never are, for faults that only the normal build has."""
        self._batches += 1
        # Many programs fall at once, and a build would only delay that.
        if self._batches == _BATCHES_BEFORE_BUILD:
            opening = threading.Thread(target=self._open, daemon=True)
            opening.start()
            if self._waits:
                opening.join()
        return self.is_open and self._batches % _ONE_PLAIN_BATCH_IN != 0

    def note(self, runs: Sequence[Run]) -> None:
        """A server that keeps making none of its runs only costs its start."""
        self._failures = 0 if any(run.coverage for run in runs) else self._failures + 1
        if self._failures == _FAILURES_TO_SERVE:
            self.close()

    def close(self) -> None:
        self.is_open = False

    def _open(self) -> None:
        # The search may end, and close the runner, before the compiler does.
        with suppress(CountercaseError):
            built = [program for program in self._programs if self._judge.build_for_search(program)]
            self.is_open = bool(built) and all(map(self._is_faithful, built))

    def _is_faithful(self, program: Program) -> bool:
        samples = [read_data(test.input) for test in self._judge.problem.samples] * 2
        plain, served = (self._judge.run_many(program, samples, served=served) for served in (False, True))
        return [run.output for run in plain] == [run.output for run in served]
