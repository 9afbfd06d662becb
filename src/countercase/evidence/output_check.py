"""What can be held against an output with no checker: its format, and the determined parts of each test case."""

from collections.abc import Sequence
from functools import cached_property

from countercase.evidence.legs import Leg
from countercase.evidence.oracle import GIVE_A_REFERENCE, Answer
from countercase.inputs.origin import find_output_spec
from countercase.inputs.output_spec import OutputSpec, ParsedOutput
from countercase.judging.compare import differ_where_determined, difference
from countercase.problem.model import Data, Problem, read_data

WRITE_A_CHECKER = "give a checker with --checker (`countercase checker PROBLEM` writes all of one but its rule)"


class OutputCheck:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._is_refuted = False

    @property
    def spec(self) -> OutputSpec | None:
        """None once it has refused a right answer."""
        return None if self._is_refuted else self._read

    @property
    def splits_cases(self) -> bool:
        return self.spec is not None and not self.spec.is_guessed

    @cached_property
    def _read(self) -> OutputSpec | None:
        problem = self._problem
        is_plain = not (problem.checker or problem.interactor or problem.function)
        return find_output_spec(problem) if is_plain else None

    def vet(self, inputs: Sequence[bytes], answers: Sequence[Answer]) -> None:
        """Show it the right answers to legal inputs."""
        for input, answer in zip(inputs, answers, strict=True):
            if answer.trusted and (parsed := self._parsed(input, answer.output)) and parsed.fault:
                self._is_refuted = True

    def leg(self, input: bytes, answer: Answer, output: Data, *, is_legal: bool) -> Leg | None:
        """An answer that does not fit tells against the format if the input `is_legal`, else against the input."""
        spec, expected = self.spec, self._parsed(input, answer.output)
        if expected and expected.fault:
            self._is_refuted |= is_legal and answer.trusted
            return None
        if not spec or not (found := self._parsed(input, output)):
            return None
        if found.fault and not spec.is_guessed:
            where = f" in test case {len(found.answers)}" * (len(found.answers) > 1)
            reason = f"its output does not have the statement's format{where}: {found.fault}"
            if answer.trusted or spec.is_literal:
                return Leg("proven", reason)
            return Leg("weak", f"{reason}; but the statement may allow other forms", GIVE_A_REFERENCE)
        if not expected or not (differing := self._first_difference(expected, found)):
            return None
        reason = f"its output is not {answer.source}, in a part that the statement determines: {differing}"
        return Leg("weak", f"{reason}; but {answer.doubt}", GIVE_A_REFERENCE) if answer.doubt else Leg("proven", reason)

    def fault(self, input: bytes, output: Data) -> str:
        """How the output departs from a format that the statement gives in full."""
        return parsed.fault if self.splits_cases and (parsed := self._parsed(input, output)) else ""

    def agree(self, input: bytes, one: Data, other: Data) -> bool:
        """Whether two outputs have the same determined parts."""
        if differ_where_determined(one, other, self._problem.comparison):
            return False
        first, second = self._parsed(input, one), self._parsed(input, other)
        return not (first and second and self._first_difference(first, second))

    def _parsed(self, input: bytes, output: Data | None) -> ParsedOutput | None:
        return None if output is None or not (spec := self.spec) else spec.parse(input, read_data(output))

    def _first_difference(self, expected: ParsedOutput, found: ParsedOutput) -> str:
        comparison = self._problem.comparison
        pairs = () if expected.fault or found.fault else zip(expected.answers, found.answers, strict=True)
        for number, (answer, output) in enumerate(pairs, 1):
            if answer != output and differ_where_determined(answer, output, comparison):
                return f"test case {number}, {str(difference(answer, output, comparison)).removeprefix('line 1, ')}"
        return ""
