"""Where candidates for training come from, and how one problem or program is known again in another source."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from countercase.errors import UserError
from countercase.experiments.data.read import read_rows
from countercase.experiments.data.row import BadRow, Row
from countercase.experiments.folder import RunFolder
from countercase.problem.model import Problem, Program, read_data
from countercase.serial import as_text
from countercase.store import digest

type Source = str | os.PathLike[str]

_TELLING_SAMPLE_CHARACTERS = 16


@dataclass(frozen=True)
class Offer:
    row: Row
    programs: dict[Program, bool | None]
    """With the data set's label. One that a model wrote in a run has none."""


def read_offers(sources: Sequence[Source]) -> Iterator[Offer | BadRow]:
    """A run of `bench` stands for its data set with the run's programs added."""
    written: dict[str, dict[str, list[Program]]] = {}
    for source in sources:
        run = RunFolder(source)
        data = run.header().data if run.exists() else os.fspath(source)
        by_row = written.setdefault(os.path.realpath(data) if os.path.exists(data) else data, defaultdict(list))
        for record in run.records() if run.exists() else ():
            by_row[record.row] += [Program(program.source, program.suffix) for program in record.programs]
    for data, by_row in written.items():
        for row in read_rows(data):
            yield row if isinstance(row, BadRow) else _offer(row, by_row.get(row.id, []))


def fingerprints(problem: Problem) -> set[str]:
    """Two problems that share one are taken for the same. Data sets retype statements, so the samples count too."""
    words = "".join(filter(str.isalnum, problem.statement.text.lower()))
    samples = [
        " ".join(as_text(read_data(test.input) + b" | " + read_data(test.answer or b"")).split())
        for test in problem.samples
    ]
    telling = [text for text in (*samples[:1], " | ".join(samples)) if len(text) >= _TELLING_SAMPLE_CHARACTERS]
    return {digest(text) for text in (words, *telling) if text}


def program_name(program: Program) -> str:
    """The same for programs that differ only in line endings, trailing spaces and blank lines."""
    lines = [line.rstrip() for line in program.source.splitlines() if line.strip()]
    return digest(lines, program.suffix, program.language, program.files)


def _offer(row: Row, written: list[Program]) -> Offer:
    # Passing the samples says too little to stand in for a label.
    unlabelled = dict.fromkeys([*written, *_solved(row.problem)] if row.hidden_tests else [])
    return Offer(row, unlabelled | {candidate.program: candidate.accepted for candidate in row.candidates})


def _solved(problem: Problem) -> Iterator[Program]:
    """The programs in any output of `solve --json` that is saved in the problem's folder."""
    for path in sorted(problem.folder.glob("solve*.json")) if problem.folder else ():
        try:
            result = json.loads(path.read_bytes())
            yield from (Program(attempt["source"], result["suffix"]) for attempt in result["programs"])
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{path} is not the output of `solve --json`") from error
