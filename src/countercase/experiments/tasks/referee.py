"""The hidden side of an experiment. It rules by the data set's tests, validator and accepted programs alone."""

from enum import StrEnum
from itertools import islice

from countercase.agents.generators import BadGenerator, generated_input
from countercase.errors import UserError
from countercase.experiments.data.row import Row
from countercase.judging.judge import Judge
from countercase.judging.results import Ruling, Run
from countercase.judging.runner import Runner
from countercase.problem.model import Data, Program, Test, Verdict

_JURORS = 5


class Hack(StrEnum):
    """What a method's input really does."""

    HACKED = "hacked"
    NO_INPUT = "no input"
    BAD_GENERATOR = "bad generator"
    ILLEGAL = "illegal input"
    HARMLESS = "harmless input"
    OTHER_ANSWER = "another answer may be right"
    UNDECIDED = "undecided"


class Referee:
    def __init__(self, row: Row, runner: Runner) -> None:
        self._row = row
        self._judge = Judge(row.problem, runner)
        self._accepted: dict[Program, bool] = {}

    def accepts(self, program: Program) -> bool:
        if program not in self._accepted:
            self._accepted[program] = self._passes(program, self._row.hidden_tests)
        return self._accepted[program]

    def passes_samples(self, program: Program) -> bool:
        return self._passes(program, self._row.problem.samples)

    def pass_rate(self, program: Program | None) -> float:
        if program is None:
            return 0.0
        if self._accepted.get(program):
            return 1.0
        tests = self._row.hidden_tests
        passed = sum(ruling.verdict == Verdict.AC for ruling in self._judge.test(program, tests))
        self._accepted[program] = passed == len(tests)
        return passed / len(tests)

    def rule_on_hack(self, candidate: Program, generator: str | None) -> Hack:
        if not generator:
            return Hack.NO_INPUT
        try:
            input = generated_input(self._judge.runner, generator)
        except BadGenerator:
            return Hack.BAD_GENERATOR
        if self._judge.validate([input])[0]:
            return Hack.ILLEGAL
        rulings = self._rulings(input, self._judge.confirm(candidate, input), without=candidate)
        failures = [ruling for ruling in rulings if ruling.verdict != Verdict.AC]
        if rulings and not failures:
            return Hack.HARMLESS
        if not all(ruling.certain for ruling in failures):
            return Hack.OTHER_ANSWER
        return Hack.HACKED if 2 * len(failures) > len(rulings) else Hack.UNDECIDED

    def is_valid_label(self, input: bytes, expected: bytes) -> bool | None:
        """Whether the input is legal and the output right. None where nothing here can tell."""
        if self._judge.validate([input])[0]:
            return False
        certain = [ruling for ruling in self._rulings(input, Run(None, expected)) if ruling.certain]
        return 2 * sum(ruling.verdict == Verdict.AC for ruling in certain) > len(certain) if certain else None

    def _passes(self, program: Program, tests: tuple[Test, ...]) -> bool:
        rulings = self._judge.test(program, tests, until_failure=True) if tests else []
        return all(ruling.verdict == Verdict.AC for ruling in rulings)

    def _rulings(self, input: bytes, run: Run, without: Program | None = None) -> list[Ruling]:
        """The run against each juror's answer. Accepted programs are sometimes wrong, so one is not enough."""
        accepted = (candidate.program for candidate in self._row.accepted if candidate.program != without)
        runs = [self._judge.run(juror, input) for juror in islice(filter(self._builds, accepted), _JURORS)]
        answers: list[Data] = [juror_run.output for juror_run in runs if not juror_run.failure]
        return [self._judge.rule(input, answer, run) for answer in answers]

    def _builds(self, program: Program) -> bool:
        try:
            return self._judge.build(program).error is None
        except UserError:
            return False
