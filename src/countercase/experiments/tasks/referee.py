"""The hidden side of an experiment. It rules by the data set's tests, validator and accepted programs alone."""

from enum import StrEnum
from itertools import islice

from countercase.agents.generators import BadGenerator, generated_input
from countercase.commands.arena import arena_with
from countercase.errors import UserError
from countercase.evidence.rules import Rules
from countercase.experiments.data.row import Row
from countercase.judging.judge import Judge
from countercase.judging.results import Run
from countercase.judging.runner import Runner
from countercase.problem.model import Program, Test, Verdict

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
        found = self._rules(without=candidate).rule(candidate, input)
        # With no validator the figure is reported as unvalidated, so the input is taken as it is.
        if found.status == "broken" or (found.proven_wrong and not self._row.problem.validators):
            return Hack.HACKED
        if found.compared and not found.wrong:
            return Hack.HARMLESS
        differs = found.answer.trusted and not found.compared and not found.run.failure
        return Hack.OTHER_ANSWER if differs else Hack.UNDECIDED

    def is_valid_label(self, input: bytes, expected: bytes) -> bool | None:
        """Whether the input is legal and the output right. None where nothing here can tell."""
        if self._judge.validate([input])[0]:
            return False
        rules = self._rules()
        [found] = rules.glance([input], [Run(None, expected)], rules.oracle.answers([input], rules.patience))
        return not found.wrong if found.compared else None

    def _passes(self, program: Program, tests: tuple[Test, ...]) -> bool:
        rulings = self._judge.test(program, tests, until_failure=True) if tests else []
        return all(ruling.verdict == Verdict.AC for ruling in rulings)

    def _rules(self, without: Program | None = None) -> Rules:
        """Accepted programs are sometimes wrong, so several must agree."""
        accepted = (candidate.program for candidate in self._row.accepted if candidate.program != without)
        return arena_with(self._judge, list(islice(filter(self._builds, accepted), _JURORS))).rules

    def _builds(self, program: Program) -> bool:
        try:
            return self._judge.build(program).error is None
        except UserError:
            return False
