"""Where right answers come from: the problem's tests, the user's references, or brute forces that agree."""

import time
from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from countercase.errors import UserError
from countercase.judging.installations import version_of
from countercase.judging.judge import Judge
from countercase.judging.results import Run
from countercase.judging.toolchains import language_of
from countercase.judging.tools import compiler_complaint, own_error
from countercase.problem.model import Data, Program, Test, Verdict, read_data

_TIMEOUTS_PER_BATCH = 2


@dataclass(frozen=True, slots=True)
class Answer:
    output: Data | None = None
    source: str = ""
    """Whose answer it is, as it reads in a sentence."""
    trusted: bool = True
    failure: Verdict | None = None
    """Why there is no answer, when the programs that should give one all failed."""
    error: str = ""
    """How the first of them failed."""


NO_ANSWER = Answer()


class Oracle:
    def __init__(self, judge: Judge, references: Sequence[Program], brute_forces: Sequence[Program]) -> None:
        self._judge = judge
        self.programs = tuple(references or brute_forces)
        self._written = not references

    def test_with(self, data: bytes) -> Test | None:
        return next((test for test in self._tests_by_size.get(len(data), ()) if read_data(test.input) == data), None)

    @cached_property
    def sample_time(self) -> float:
        """The slowest time on a sample that was answered. Raises `UserError` if a reference fails a sample."""
        slowest, samples = 0.0, self._judge.problem.samples
        for program in self.programs:
            if not self._written and (error := self._judge.build(program).error) is not None:
                raise UserError(
                    f"the reference {program.name} does not compile{self._on(program)}: {compiler_complaint(error)}"
                )
            inputs = [test.input for test in samples]
            runs = self._judge.run_many(program, inputs, until_failure=True)
            rulings = self._judge.rule_many(inputs, [test.answer for test in samples], runs)
            for test, ruling in zip(samples, rulings, strict=False):
                crashed = ruling.verdict == Verdict.RE or ruling.run.thread_crashed
                if not self._written and (crashed or (ruling.verdict == Verdict.WA and ruling.certain)):
                    why = own_error(ruling.run) if crashed else ruling.message
                    raise UserError(f"the reference {program.name} fails {test.name}{self._on(program)}: {why}")
                slowest = max(slowest, 0.0 if ruling.run.failure else ruling.run.time)
        return slowest

    def _on(self, program: Program) -> str:
        return f" on {version_of(language_of(self._judge.on_toolchain(program)))}"

    def answers(
        self, inputs: Sequence[bytes], seconds: float, deadline: float | None = None, *, fresh: bool = False
    ) -> list[Answer]:
        """One for each input. Put the likeliest to be quick first: after a few timeouts the rest go unanswered."""
        stored = [self._stored(data) for data in inputs]
        open_inputs = [data for data, answer in zip(inputs, stored, strict=True) if answer is None]
        columns = [self._runs(program, open_inputs, seconds, deadline, fresh) for program in self.programs]
        computed = (
            self._agreed(
                data,
                [
                    (program, column[index])
                    for program, column in zip(self.programs, columns, strict=True)
                    if index < len(column)
                ],
            )
            for index, data in enumerate(open_inputs)
        )
        return [answer or next(computed) for answer in stored]

    @cached_property
    def _tests_by_size(self) -> dict[int, list[Test]]:
        by_size: dict[int, list[Test]] = {}
        for test in self._judge.problem.tests:
            size = test.input.stat().st_size if isinstance(test.input, Path) else len(test.input)
            by_size.setdefault(size, []).append(test)
        return by_size

    def _stored(self, data: bytes) -> Answer | None:
        test = self.test_with(data)
        return Answer(test.answer, f"the answer of {test.name}") if test and test.answer is not None else None

    def _runs(
        self, program: Program, inputs: list[bytes], seconds: float, deadline: float | None, fresh: bool
    ) -> list[Run]:
        limits = self._judge.problem.limits
        # A brute force may be wasteful and still right.
        limits = replace(limits, time=seconds, memory=max(limits.memory, 2048))
        runs: list[Run] = []
        while len(runs) < len(inputs) and sum(run.failure == Verdict.TLE for run in runs) < _TIMEOUTS_PER_BATCH:
            runs += self._judge.run_many(
                program, inputs[len(runs) :], limits=limits, fresh=fresh, deadline=deadline, until_failure=True
            )
            if deadline is not None and time.monotonic() >= deadline:
                break
        return runs

    def _agreed(self, data: bytes, runs: list[tuple[Program, Run]]) -> Answer:
        if len(runs) < len(self.programs):
            return NO_ANSWER  # One that was never asked might have disagreed.
        finished = [(program, run) for program, run in runs if not (run.failure or run.thread_crashed)]
        if not finished:
            if not runs:
                return NO_ANSWER
            program, run = runs[0]
            return Answer(failure=run.failure or Verdict.RE, error=f"{program.name}: {own_error(run)}")
        (program, first), *others = finished
        for _, other in others:
            ruling = self._judge.rule(data, first.output, other)
            if ruling.verdict != Verdict.AC and ruling.certain:
                return NO_ANSWER
        if not self._written:
            return Answer(first.output, f"the answer of the reference {program.name}")
        if others:
            return Answer(first.output, f"the answer on which {len(finished)} written brute forces agree")
        return Answer(first.output, "the answer of a single written brute force", trusted=False)
