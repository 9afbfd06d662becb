"""One problem of a data set, with the programs that were judged on it."""

from collections.abc import Callable
from copy import replace
from dataclasses import dataclass

from pydantic import ValidationError

from countercase.errors import UserError
from countercase.problem.comparison import stated_comparison
from countercase.problem.model import Problem, Program, Test


@dataclass(frozen=True)
class Candidate:
    id: str
    """Unique within its row."""
    program: Program
    accepted: bool
    """The data set's own label."""
    passes_samples: bool | None = None
    """None where the data set does not say."""
    remote_language: str | None = None
    """Its language's name on the online judge that alone can rule on it."""


@dataclass(frozen=True)
class Row:
    id: str
    problem: Problem
    """Everything that is known, hidden tests and validators included. Its samples are the public tests."""
    candidates: tuple[Candidate, ...] = ()
    split: str = ""
    """The data set's own grouping, such as a difficulty."""
    suffix: str = ".py"
    """The language in which the data set asks for solutions."""
    left_out: int = 0
    """How many of its programs are not candidates, for want of a known language or of a clear label."""

    @property
    def public(self) -> Problem:
        """What a method under test may see: the statement, the public tests, the limits and any interactor."""
        return replace(
            self.problem,
            name="problem",
            tests=self.problem.samples,
            comparison=stated_comparison(self.problem.statement, self.problem.samples),
            checker=None,
            spec_source=None,
            validators=(),
            subtasks=(),
            submissions=(),
            folder=None,
            manifest=None,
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


def guarded[*Arguments, Read](place: str, read: Callable[[*Arguments], Read], *arguments: *Arguments) -> Read | BadRow:
    """What `read` returns, or why the data at this place could not be read."""
    try:
        return read(*arguments)
    except ValidationError as error:
        first = error.errors()[0]
        return BadRow(place, f"{'.'.join(map(str, first['loc'])) or 'the row'}: {first['msg']}")
    except (ValueError, RecursionError, UserError) as error:
        return BadRow(place, str(error))
