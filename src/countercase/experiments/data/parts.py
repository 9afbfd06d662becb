"""What the readers of data sets share: naming tests and programs, and splitting public tests from hidden ones."""

from collections.abc import Iterable, Sequence
from copy import replace

from pydantic import BaseModel

from countercase.experiments.data.row import Candidate
from countercase.problem.limits import limits_from
from countercase.problem.load import problem_from_statement
from countercase.problem.model import Problem, Program, Test
from countercase.store import digest

type Pair = tuple[bytes, bytes]
"""An input and its answer."""

MOST_PUBLIC_TESTS = 5


class TextTest(BaseModel):
    input: str
    output: str

    @property
    def pair(self) -> Pair:
        return with_unix_lines(self.input), with_unix_lines(self.output)


def with_unix_lines(text: str) -> bytes:
    """Scraped tests often keep a CR that the judge's programs never saw."""
    return text.replace("\r\n", "\n").encode()


def short_id(text: str) -> str:
    return digest(text)[:10]


def named_tests(public: Sequence[Pair], hidden: Sequence[Pair]) -> list[Test]:
    return [
        *(Test(f"sample-{number}", *pair, sample=True) for number, pair in enumerate(public, 1)),
        *(Test(f"hidden-{number}", *pair) for number, pair in enumerate(hidden, 1)),
    ]


def split_tests(pairs: Sequence[Pair], public: int | None = None) -> list[Test]:
    """The first `public` tests, or else the first half, are public, up to five. The rest are hidden."""
    count = min(MOST_PUBLIC_TESTS, len(pairs) // 2 if public is None else public)
    return named_tests(pairs[:count], pairs[count:])


def problem_with_stated_samples(text: str, name: str, pairs: Sequence[Pair]) -> Problem:
    """For a data set of large tests that marks none as public: the statement's samples are, where it has any."""
    problem = problem_from_statement(text, "md", name=name, tests=named_tests([], pairs))
    return problem if problem.samples else replace(problem, tests=tuple(split_tests(pairs)))


def with_stated_limits(problem: Problem, seconds: float | None, megabytes: float | None) -> Problem:
    """Limits from a data set's own fields, which are zero or null where unknown."""
    return replace(problem, limits=limits_from(seconds, megabytes, problem.limits))


def shuffled_candidates(labelled: Iterable[tuple[Program, bool]]) -> tuple[Candidate, ...]:
    """Each distinct program once, in the order of its hash, so that its place says nothing of its label."""
    by_id = {short_id(program.source): (program, accepted) for program, accepted in labelled}
    return tuple(Candidate(id, *by_id[id]) for id in sorted(by_id))
