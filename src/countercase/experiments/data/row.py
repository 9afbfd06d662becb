"""One problem of a data set, with the programs that were judged on it."""

from dataclasses import dataclass, replace

from countercase.problem.model import Comparison, Problem, Program, Test


@dataclass(frozen=True)
class Candidate:
    id: str
    """Unique within its row."""
    program: Program
    accepted: bool
    """The data set's own label."""
    passes_samples: bool | None = None
    """None where the data set does not say."""


@dataclass(frozen=True)
class Row:
    id: str
    problem: Problem
    """Everything that is known, hidden tests and validators included. Its samples are the public tests."""
    candidates: tuple[Candidate, ...] = ()
    split: str = ""
    """The data set's own grouping, such as a difficulty."""
    stated_comparison: Comparison | None = None
    """What the statement alone says about comparing outputs, where the data set labels that apart."""

    @property
    def public(self) -> Problem:
        """What a method under test may see: the statement, the public tests, the limits and how outputs are judged."""
        return replace(
            self.problem,
            name="problem",
            tests=self.problem.samples,
            comparison=self.stated_comparison or self.problem.comparison,
            validators=(),
            subtasks=(),
            submissions=(),
            folder=None,
        )

    @property
    def hidden_tests(self) -> tuple[Test, ...]:
        return tuple(test for test in self.problem.tests if not test.sample)

    @property
    def accepted(self) -> tuple[Candidate, ...]:
        return tuple(candidate for candidate in self.candidates if candidate.accepted)


@dataclass(frozen=True)
class BadRow:
    """A row that could not be read."""

    id: str
    """Its file and position."""
    reason: str
