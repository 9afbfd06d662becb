"""CodeContests, and CodeContests+, which adds validators and checkers."""

from collections.abc import Sequence
from copy import replace
from typing import Any

from pydantic import BaseModel

from countercase.experiments.data.parts import (
    Pair,
    TextTest,
    problem_with_stated_samples,
    short_id,
    shuffled_candidates,
    split_tests,
    with_stated_limits,
)
from countercase.experiments.data.row import Row
from countercase.problem.load import problem_from_statement
from countercase.problem.model import Problem, Program, Tool
from countercase.problem.programs import with_testlib

# CodeContests numbers its languages and CodeContests+ names them. Python 2 (1, `py2`) is absent on purpose: read as
# Python 3, its accepted programs would look wrong.
_SUFFIXES = {"2": ".cpp", "3": ".py", "4": ".java", "cpp": ".cpp", "py3": ".py", "java": ".java"}


class _Tests(BaseModel):
    input: list[str]
    output: list[str]

    @property
    def pairs(self) -> list[Pair]:
        return [(one.encode(), answer.encode()) for one, answer in zip(self.input, self.output, strict=True)]


class _Submission(BaseModel):
    language: int | str
    code: str


class _Solutions(BaseModel):
    language: list[int]
    solution: list[str]

    @property
    def submissions(self) -> list[_Submission]:
        return [_Submission(language=one, code=code) for one, code in zip(self.language, self.solution, strict=True)]


class _Duration(BaseModel):
    seconds: int
    nanos: int


class _CodeContestsLine(BaseModel):
    name: str
    description: str
    public_tests: _Tests
    private_tests: _Tests
    solutions: _Solutions
    incorrect_solutions: _Solutions
    time_limit: _Duration | None = None
    memory_limit_bytes: int = 0
    input_file: str = ""


class _PlusLine(BaseModel):
    source: str
    id: str
    description: str
    time_limit: int
    memory_limit: int
    validator: str | None = None
    checker: str | None = None
    test_cases: list[TextTest] = []
    correct_submissions: list[_Submission]
    incorrect_submissions: list[_Submission]


def codecontests_row(fields: dict[str, Any]) -> Row:
    """Its generated tests are left out, since some are illegal and nothing in the row can tell which."""
    line = _CodeContestsLine.model_validate(fields)
    if line.input_file:
        raise ValueError(f"its programs read the file {line.input_file}, not standard input")
    name = f"{line.name}-{short_id(line.description)}"  # Names repeat between its sources.
    tests = split_tests([*line.public_tests.pairs, *line.private_tests.pairs], len(line.public_tests.input))
    problem = problem_from_statement(line.description, "txt", name=name, tests=tests)
    seconds = line.time_limit.seconds + line.time_limit.nanos / 1e9 if line.time_limit else None
    problem = with_stated_limits(problem, seconds, line.memory_limit_bytes // 10**6)
    return _row(problem, line.solutions.submissions, line.incorrect_solutions.submissions)


def codecontests_plus_row(fields: dict[str, Any]) -> Row:
    line = _PlusLine.model_validate(fields)
    pairs = [test.pair for test in line.test_cases]
    problem = problem_with_stated_samples(line.description, f"{line.source}-{line.id}", pairs)
    problem = replace(
        with_stated_limits(problem, line.time_limit / 1000, line.memory_limit),
        validators=(_testlib(line.validator, "validator"),) if line.validator else (),
        checker=_testlib(line.checker, "checker") if line.checker else None,
    )
    return _row(problem, line.correct_submissions, line.incorrect_submissions)


def _testlib(source: str, name: str) -> Tool:
    return Tool(with_testlib(Program(source, ".cpp", name)), "testlib")


def _row(problem: Problem, right: Sequence[_Submission], wrong: Sequence[_Submission]) -> Row:
    labelled = [
        (Program(submission.code, suffix), accepted)
        for accepted, submissions in ((True, right), (False, wrong))
        for submission in submissions
        if (suffix := _SUFFIXES.get(str(submission.language).lower()))
    ]
    return Row(problem.name, problem, shuffled_candidates(labelled), left_out=len(right) + len(wrong) - len(labelled))
