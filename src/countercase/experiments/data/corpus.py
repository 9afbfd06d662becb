"""Our own JSON Lines form: a statement, tests, a validator and labelled programs on each line."""

from copy import replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt

from countercase.experiments.data.parts import TextTest, named_tests
from countercase.experiments.data.row import Candidate, Row
from countercase.problem.load import problem_from_statement
from countercase.problem.model import Comparison, Limits, Program, Tool

_SUFFIXES = {"python": ".py", "cpp": ".cpp", "c": ".c", "java": ".java", "rust": ".rs"}


class _Program(BaseModel):
    id: str
    language: Literal["python", "cpp", "c", "java", "rust"]
    source: str
    accepted: bool
    passes_samples: bool | None = None


class _CorpusLine(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    id: str
    statement: str
    statement_format: Literal["md", "txt", "html", "tex"]
    time_limit_s: PositiveFloat
    memory_limit_mb: PositiveInt
    samples: list[TextTest]
    tests: list[TextTest] = []
    validator: str | None = None
    many_answers: bool = False
    any_case: bool = False
    float_tolerance: float | None = None
    programs: list[_Program] = []
    split: str = ""


def corpus_row(fields: dict[str, Any]) -> Row:
    line = _CorpusLine.model_validate(fields)
    hidden = [test for test in line.tests if test not in line.samples]
    tests = named_tests([test.pair for test in line.samples], [test.pair for test in hidden])
    stated = problem_from_statement(line.statement, line.statement_format, name=line.id, tests=tests)
    tolerance = line.float_tolerance
    problem = replace(
        stated,
        limits=Limits(line.time_limit_s, line.memory_limit_mb),
        comparison=Comparison(tolerance, tolerance, line.any_case, many_answers=line.many_answers),
        validators=(Tool(Program(line.validator, ".py", "validator"), "icpc"),) if line.validator else (),
    )
    candidates = tuple(
        Candidate(one.id, Program(one.source, _SUFFIXES[one.language], one.id), one.accepted, one.passes_samples)
        for one in line.programs
    )
    return Row(line.id, problem, candidates, line.split)
