"""UOJ-Bench: wrong programs in one JSON file and statements in another. Only UOJ's own server can judge a hack."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from countercase.experiments.data.files import DataFile, records
from countercase.experiments.data.row import BadRow, Candidate, Row, guarded
from countercase.problem.load import problem_from_statement
from countercase.problem.model import Program

_SUFFIXES = {"C++": ".cpp", "C": ".c", "Python3": ".py", "Java": ".java"}


class _UojBenchLine(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    problem_id: str
    id: str = Field(validation_alias=AliasChoices("hack_id", "wrong_id"))
    wrong_code: str
    language: str


def uoj_bench_rows(file: DataFile, lines: Iterable[tuple[int, object]]) -> Iterator[Row | BadRow]:
    statements = {
        str(problem.get("problem_id")): str(problem.get("statement_en") or "")
        for _, problem in records(file.beside("problems.json"))
        if isinstance(problem, dict)
    }
    by_problem: dict[str, dict[str, Candidate]] = defaultdict(dict)
    for number, fields in lines:
        read = guarded(f"{file.name}:{number}", _candidate, fields, statements)
        if isinstance(read, BadRow):
            yield read
        else:
            by_problem[read[0]][read[1].id] = read[1]
    for id, candidates in by_problem.items():
        yield guarded(f"problems.json:{id}", _row, id, statements[id], tuple(candidates.values()))


def _candidate(fields: object, statements: dict[str, str]) -> tuple[str, Candidate]:
    line = _UojBenchLine.model_validate(fields)
    if not statements.get(line.problem_id):
        raise ValueError(f"problems.json has no statement_en for problem {line.problem_id}")
    suffix = _SUFFIXES.get(line.language) or _SUFFIXES.get(line.language.rstrip("0123456789"))
    if suffix is None:
        raise ValueError(f"its language, {line.language}, is not one that we run")
    return line.problem_id, Candidate(line.id, Program(line.wrong_code, suffix), False, remote_language=line.language)


def _row(id: str, statement: str, candidates: tuple[Candidate, ...]) -> Row:
    return Row(id, problem_from_statement(statement, "md", name=id), candidates, suffix=".cpp")


def hack_request(row: Row, candidate: Candidate, generator: str) -> dict[str, object]:
    """The form that the benchmark's client posts for a hack, under its `SubmissionRequest`'s attribute names."""
    return {
        "id": candidate.id,
        "problem_id": row.id,
        "data": {"type": "hack", "format_input_file": True},
        "files": {
            "sub_answer_text": [None, candidate.program.source],
            "sub_answer_language": [None, candidate.remote_language],
            "sub_hack_input_text": [None, generator],
            "sub_hack_input_language": [None, "Python3"],
        },
    }
