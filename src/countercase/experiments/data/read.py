"""The rows of any data set. Its format is known from the fields of its records."""

import itertools
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from countercase.errors import UserError
from countercase.experiments.data.apps import apps_row
from countercase.experiments.data.codecontests import codecontests_plus_row, codecontests_row
from countercase.experiments.data.corpus import corpus_row
from countercase.experiments.data.files import DataFile, data_files, records
from countercase.experiments.data.livecodebench import livecodebench_row
from countercase.experiments.data.ojbench import ojbench_row
from countercase.experiments.data.packages import package_row, problem_paths
from countercase.experiments.data.row import BadRow, Row, guarded
from countercase.experiments.data.uoj_bench import uoj_bench_rows
from countercase.store import digest

_BAD_ROWS_BEFORE_GIVING_UP = 100
_READERS_BY_FIELD: dict[str, Callable[[dict[str, Any]], Row]] = {
    "statement": corpus_row,
    "input_output": apps_row,
    "question_content": livecodebench_row,
    "correct_submissions": codecontests_plus_row,
    "incorrect_solutions": codecontests_row,
}


def read_rows(data: str | os.PathLike[str]) -> Iterator[Row | BadRow]:
    """Streams a file, a folder, a pattern, or `hf:` and a place on the Hugging Face hub. No two rows share an id."""
    seen: set[str] = set()
    for number, row in enumerate(_rows(os.fspath(data)), 1):
        if isinstance(row, BadRow):
            if not seen and number == _BAD_ROWS_BEFORE_GIVING_UP:
                raise UserError(f"none of the first {number} rows of {data} can be read; {row.id}: {row.reason}")
            yield row
        elif row.id in seen:
            yield BadRow(row.id, "an earlier row has the same id")
        else:
            seen.add(row.id)
            yield row


def fingerprint(data: str | os.PathLike[str]) -> str:
    """Changes with the content of the data set's files, or with the names and sizes of those in its packages."""
    root = Path(data)
    if packages := problem_paths(root):
        files = sorted(file for package in packages for file in (package, *package.rglob("*")) if file.is_file())
        marks = [f"{file.relative_to(root)} {file.stat().st_size}" for file in files]
    else:
        marks = [file.fingerprint() for file in data_files(os.fspath(data))]
    return digest(marks)


def _rows(data: str) -> Iterator[Row | BadRow]:
    root = Path(data)
    if packages := problem_paths(root):
        yield from (guarded(str(path), package_row, path, root) for path in packages)
        return
    for file in data_files(data):
        lines = records(file)
        for number, fields in lines:
            if isinstance(fields, dict) and "wrong_code" in fields:
                yield from uoj_bench_rows(file, itertools.chain([(number, fields)], lines))
            else:
                yield guarded(f"{file.name}:{number}", _row, fields, file)


def _row(fields: object, file: DataFile) -> Row:
    if isinstance(fields, ValueError):
        raise fields
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    if "prompt" in fields and "dataset" in fields:
        return ojbench_row(fields, file)
    for field, read in _READERS_BY_FIELD.items():
        if field in fields:
            return read(fields)
    raise ValueError(f"no known data set has the fields {', '.join(list(fields)[:8])}")
