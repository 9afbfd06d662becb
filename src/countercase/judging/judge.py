"""Run programs on a problem's inputs and give verdicts."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import replace
from functools import cached_property, partial

from countercase.errors import Fault, UserError
from countercase.judging import checkers, compare, functions, interaction, validators
from countercase.judging.builds import Build
from countercase.judging.checker_trials import tried
from countercase.judging.conversation import Dialogue
from countercase.judging.results import Ruling, Run
from countercase.judging.runner import Runner
from countercase.problem.model import (
    UNNAMED_TOOLCHAIN,
    Comparison,
    Data,
    Limits,
    Problem,
    Program,
    Test,
    Tool,
    Verdict,
    read_data,
)

_NEAR_LIMIT = 0.9
"""A warm interpreter hides start-up costs, so a run that used this share of a limit is repeated in a fresh process."""
_LAST_DIGITS = "only the last digits of a real number differ, which may be a matter of rounding"


class Judge:
    """A problem's rules for running and ruling. Cheap to make, and safe to share between threads."""

    def __init__(self, problem: Problem, runner: Runner) -> None:
        self.problem = problem
        self.runner = runner
        self._harnessed: dict[Program, Program] = {}

    def build(self, program: Program, *, checked: bool = False) -> Build:
        """As `Runner.build`. A function-call solution need not compile without its harness."""
        return self.runner.build(self._runnable(program), checked=checked)

    def build_for_search(self, program: Program) -> bool:
        return self.problem.interactor is None and self.runner.build_for_search(self._runnable(program))

    def run(
        self,
        program: Program,
        input: Data,
        *,
        limits: Limits | None = None,
        checked: bool = False,
        fresh: bool = False,
        alone: bool = False,
    ) -> Run:
        """As `Runner.run`, through the function-call harness or the interactor when the problem has one."""
        limits = limits or self.problem.limits
        program = self._runnable(program)
        if interactor := self._interactor:
            answer = self._official_answers.get(read_data(input), b"")
            return interaction.interact(
                self.runner, program, limits, interactor, input, answer, checked=checked, fresh=fresh, alone=alone
            )
        return self.runner.run(program, input, limits, checked=checked, fresh=fresh, alone=alone)

    def run_many(
        self,
        program: Program,
        inputs: Sequence[Data],
        *,
        limits: Limits | None = None,
        checked: bool = False,
        fresh: bool = False,
        deadline: float | None = None,
        until_failure: bool = False,
        served: bool = False,
    ) -> list[Run]:
        """As `run`, in input order. It stops at the deadline or, if asked, at a failure, and confirms nothing."""
        limits = limits or self.problem.limits
        if self.problem.interactor is None:
            program = self._runnable(program)
            return self.runner.run_many(
                program,
                inputs,
                limits,
                checked=checked,
                fresh=fresh,
                deadline=deadline,
                until_failure=until_failure,
                served=served,
            )
        runs = []
        seconds = None if deadline is None or deadline == math.inf else deadline - time.monotonic()
        pool = ThreadPoolExecutor(self.runner.jobs)
        try:
            with suppress(TimeoutError):
                run_one = partial(self.run, program, limits=limits, checked=checked, fresh=fresh)
                for run in pool.map(run_one, inputs, timeout=seconds, buffersize=2 * self.runner.jobs):
                    runs.append(run)
                    if until_failure and run.failure:
                        break
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return runs

    def dialogue(self, program: Program, input: Data) -> bytes:
        """What the program and the interactor say to each other, in a run of its own."""
        assert self._interactor
        dialogue, answer = Dialogue(), self._official_answers.get(read_data(input), b"")
        with suppress(Fault):
            runnable, limits = self._runnable(program), self.problem.limits
            interaction.interact(self.runner, runnable, limits, self._interactor, input, answer, dialogue=dialogue)
        return dialogue.text

    @cached_property
    def checker_verifies(self) -> bool:
        """Whether the checker looks at a solution itself, rather than only compares it with the answer."""
        samples = self.problem.samples
        return bool(self.problem.checker and tried(self._checker, samples, self.runner, as_answers=True).rejected)

    def confirm(self, program: Program, input: Data) -> Run:
        """A run that a verdict may rest on: in a fresh process on the normal build, and repeated alone if too slow."""
        run = self.run(program, input, fresh=True)
        return self._settled(program, input, run) if run.failure == Verdict.TLE else run

    def same(self, answer: Data, output: Data) -> bool:
        """Whether the output matches the answer, leaving aside any checker."""
        if answer == output:
            return True
        if self.problem.function:
            return self._difference(answer, output, self.problem.comparison) is None
        return compare.same(answer, output, self.problem.comparison)

    def rule(self, input: Data, answer: Data | None, run: Run) -> Ruling:
        """The run's failure, else the checker's ruling, else the comparison's. With none of them, an uncertain AC."""
        return self.rule_many([input], [answer], [run])[0]

    def rule_many(self, inputs: Sequence[Data], answers: Sequence[Data | None], runs: Sequence[Run]) -> list[Ruling]:
        """As `rule`, for each run. There may be fewer runs than inputs, as `run_many` may stop early."""
        if self.problem.checker is None:
            return list(map(self._rule_unchecked, answers, runs, strict=False))
        # With no answer the output stands in for it. If the checker still objects, the output cannot be right.
        cases = {
            index: checkers.Question(input, run.output if answer is None else answer, run)
            for index, (input, answer, run) in enumerate(zip(inputs, answers, runs, strict=False))
            if not run.failure and (answer is not None or self._answers_are_outputs)
        }
        checked = dict(zip(cases, checkers.check(self._checker, list(cases.values()), self.runner), strict=True))
        return [
            _believed(checked[index], answer, run) if index in checked else self._rule_unchecked(answer, run)
            for index, (answer, run) in enumerate(zip(answers, runs, strict=False))
        ]

    def test(
        self, program: Program, tests: Sequence[Test] | None = None, *, until_failure: bool = False
    ) -> list[Ruling]:
        """Confirmed rulings on these tests, by default all of the problem's."""
        tests = self.problem.tests if tests is None else tests
        if not tests:
            raise UserError(f"{self.problem.name} has no tests: put them in test/NAME.in and test/NAME.out")
        rulings: list[Ruling] = []
        while len(rulings) < len(tests):
            # A wrong answer shows only after its batch, so batches start small when the first failure ends the work.
            batch = tests[len(rulings) :][: max(self.runner.jobs, len(rulings)) if until_failure else None]
            inputs = [test.input for test in batch]
            runs = self.run_many(program, inputs, until_failure=until_failure)
            runs = [self._settled(program, input, run) for input, run in zip(inputs, runs, strict=False)]
            for ruling in self.rule_many(inputs, [test.answer for test in batch], runs):
                rulings.append(ruling)
                if until_failure and ruling.verdict != Verdict.AC:
                    return rulings
        return rulings

    def validate(self, inputs: Sequence[Data]) -> list[str | None]:
        """For each input, None if the problem's validators accept it, else why one does not.

        Raises `UserError` if a validator cannot be built or accepts no official test, and `Fault` if it crashes.
        """
        return validators.validate(self._validators, inputs, self.runner)

    def screen(self, inputs: Sequence[bytes]) -> list[bool]:
        """As `validate`, for a search's own inputs: one on which a validator fails counts as illegal."""
        return validators.screen(self._validators, inputs, self.runner)

    def on_toolchain(self, program: Program) -> Program:
        """The solution on the judge's toolchain, unless it has been given one of its own."""
        toolchain = self.problem.toolchain
        is_open = program.toolchain == UNNAMED_TOOLCHAIN != toolchain
        return replace(program, toolchain=toolchain) if is_open else program

    def _runnable(self, program: Program) -> Program:
        interaction.require_interactor(self.problem)
        program = self.on_toolchain(program)
        if self.problem.function is None:
            return program
        if program not in self._harnessed:
            # In its harness, a Python solution's syntax error would be RE. Run bare, it is CE.
            unparsable = program.suffix == ".py" and self.runner.build(program).error
            self._harnessed[program] = program if unparsable else functions.harnessed(program, self.problem.function)
        return self._harnessed[program]

    def _settled(self, program: Program, input: Data, run: Run) -> Run:
        """The run, or its repetition if it came close to a limit or passed one."""
        limits = self.problem.limits
        if run.failure == Verdict.TLE:
            return self.run(program, input, fresh=True, alone=True)
        if run.failure == Verdict.MLE or max(run.time / limits.time, run.memory / limits.memory) > _NEAR_LIMIT:
            return self.confirm(program, input)
        return run

    def _rule_unchecked(self, answer: Data | None, run: Run) -> Ruling:
        if isinstance(run, interaction.ScoredRun):
            decided = run.failure is not None or self.problem.checker is None
            return Ruling(run.failure or Verdict.AC, run, run.detail, decided, run.score, run.points)
        if run.failure:
            return Ruling(run.failure, run, run.detail)
        if answer is None:
            return Ruling(Verdict.AC, run, certain=False)
        if answer != run.output and (message := self._difference(answer, run.output, self.problem.comparison)):
            return self._rule_difference(answer, run, message)
        return Ruling(Verdict.AC, run)

    def _rule_difference(self, answer: Data, run: Run, message: str) -> Ruling:
        """A WA that is as certain as the statement makes it."""
        comparison = self.problem.comparison
        if not comparison.determined:
            if not self.problem.function and compare.differ_where_determined(answer, run.output, comparison):
                return Ruling(Verdict.WA, run, message)
            doubt = "" if comparison.many_answers else comparison.unplaced
            return Ruling(Verdict.WA, run, message, certain=False, doubt=doubt)
        if comparison.doubtful_error is None:
            return Ruling(Verdict.WA, run, message)
        if beyond_doubt := self._difference(answer, run.output, compare.forgiving_last_digits(comparison)):
            return Ruling(Verdict.WA, run, beyond_doubt)
        return Ruling(Verdict.WA, run, message, certain=False, doubt=_LAST_DIGITS)

    def _difference(self, answer: Data, output: Data, comparison: Comparison) -> str | None:
        difference = functions.difference if self.problem.function else compare.difference
        return difference(answer, output, comparison)

    @cached_property
    def _validators(self) -> list[Tool]:
        return [validators.ready(tool, self.problem.tests, self.runner) for tool in self.problem.validators]

    @cached_property
    def _checker(self) -> Tool:
        assert self.problem.checker is not None
        return checkers.ready(self.problem.checker, self.problem.tests, self.runner)

    @cached_property
    def _interactor(self) -> Tool | None:
        return self.problem.interactor and interaction.ready(self.problem.interactor, self.runner)

    @cached_property
    def _answers_are_outputs(self) -> bool:
        """Some packages keep other data for the checker in their answer files."""
        return checkers.complaint_about_answer(self._checker, self.problem.tests, self.runner) is None

    @cached_property
    def _official_answers(self) -> dict[bytes, Data]:
        """By input, for interactors that read the answer file."""
        return {read_data(test.input): test.answer for test in self.problem.tests if test.answer is not None}


def _believed(checked: Ruling | Fault, answer: Data | None, run: Run) -> Ruling:
    """Without a true answer, a checker's rejection counts, but neither its acceptance nor its failure does."""
    if isinstance(checked, Ruling):
        return replace(checked, certain=False) if answer is None and checked.verdict == Verdict.AC else checked
    if answer is None:
        return Ruling(Verdict.AC, run, certain=False)
    raise checked
