"""The ways in: a problem or a program from a path."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import replace
from importlib import import_module
from pathlib import Path

from countercase.errors import UserError
from countercase.problem import formats
from countercase.problem.files import MAX_BYTES, as_judged, checked_size, confined_to, listed, read_test_file, read_text
from countercase.problem.formats.folder import SETTINGS_FILE, tests_in
from countercase.problem.formats.plain import read_plain
from countercase.problem.model import Problem, Program, read_data
from countercase.problem.programs import read_program
from countercase.problem.statement import HOW_TO_SAVE, MARKUPS, problem_from_file, problem_from_statement

__all__ = ["is_problem", "load_input", "load_problem", "load_program", "problem_from_statement"]

_PACKAGE_MARKS = {
    "problem.xml": "polygon",
    "problem.yaml": "icpc",
    "problem_statement": "icpc",
    "data/secret": "icpc",
    "problem.conf": "uoj",
}


def load_problem(path: str | os.PathLike[str]) -> Problem:
    """From a statement, a plain folder, a package, a zip file of either, or a cph file."""
    if re.match(r"https?:/|www\.", os.fspath(path)) and not os.path.exists(path):
        raise UserError(f"countercase fetches no URL: in a new folder, {HOW_TO_SAVE}")
    with _reading(path, "problem_from_statement(text, markup)") as found:
        return _read_folder(found) if found.is_dir() else _read_file(found)


def load_program(path: str | os.PathLike[str]) -> Program:
    """From a source file, or a folder of them."""
    with _reading(path, 'Program(text, ".py")') as found:
        return read_program(found, os.fspath(path))


def load_input(path: str | os.PathLike[str]) -> bytes:
    """A user's input file, as a judge would have it. `-` is standard input."""
    if path == "-":
        return as_judged(sys.stdin.buffer.read(MAX_BYTES["test"]))
    with _reading(path, "bytes") as found:
        return read_data(read_test_file(found))


def is_problem(folder: Path) -> bool:
    """Whether a folder is a package or a plain problem folder."""
    return bool(_package_format(folder) or (folder / SETTINGS_FILE).exists() or any(folder.glob("statement.*")))


@contextmanager
def _reading(path: str | os.PathLike[str], form_for_text: str) -> Iterator[Path]:
    if "\n" in os.fspath(path) and not os.path.exists(path):
        raise UserError(f"a string is taken for a path: give text as {form_for_text}")
    try:
        yield Path(path)
    except OSError as error:
        raise UserError(f"cannot read {error.filename or path}: {error.strerror}") from error


def _package_format(folder: Path) -> str | None:
    return next((format for mark, format in _PACKAGE_MARKS.items() if (folder / mark).exists()), None)


def _read_folder(folder: Path) -> Problem:
    if format := _package_format(folder):
        # Each reader brings its own parsers, which take longer to import than a plain folder takes to read.
        read: Callable[[Path], Problem] = getattr(import_module(f"{formats.__name__}.{format}"), f"read_{format}")
        # Packages come from strangers.
        with confined_to(folder):
            return _with_spec(read(folder))
    kept_by_cph = [] if tests_in(folder).exists() else sorted(folder.glob(".cph/*.prob"))
    if len(kept_by_cph) > 1:
        raise UserError(f"{folder / '.cph'} holds {len(kept_by_cph)} problems: name one of its .prob files")
    return _read_file(kept_by_cph[0]) if kept_by_cph else _with_spec(read_plain(folder))


def _with_spec(problem: Problem) -> Problem:
    if problem.folder and (problem.folder / "spec.py").exists():
        # A shell makes the file before `countercase spec p > p/spec.py` starts.
        source = read_text(problem.folder / "spec.py", "source file")
        return replace(problem, spec_source=source if source.strip() else None)
    return problem


def _read_file(path: Path) -> Problem:
    suffix = path.suffix.lower()
    if not path.exists():
        raise UserError(f"{path} does not exist")
    if path.name in (*_PACKAGE_MARKS, SETTINGS_FILE):
        return _read_folder(path.parent)
    if suffix in (".zip", ".kpp"):
        return _read_archive(path)
    if suffix in (".prob", ".json"):
        from countercase.problem.formats.companion import read_cph

        return _with_spec(read_cph(path))
    if suffix == ".pdf":
        raise UserError(f"countercase reads no PDF: {HOW_TO_SAVE}")
    if suffix in (".mhtml", ".mht", ".webarchive"):
        raise UserError(f'{path} is a web archive: save the page again as "HTML only" or "complete"')
    if suffix not in MARKUPS:
        raise UserError(f"{path} is not a problem: give a folder, a .zip, or a statement in {', '.join(MARKUPS)}")
    if path.stem.lower() == "statement":
        return _with_spec(read_plain(path.parent, path))
    return problem_from_file(path, path.stem)


def _read_archive(path: Path) -> Problem:
    from countercase.problem.archive import unpacked

    checked_size(path, "zip file")
    folder = unpacked(path)
    while not is_problem(folder) and len(inside := listed(folder.iterdir())) == 1 and inside[0].is_dir():
        folder = inside[0]
    try:
        with confined_to(folder, only=True):
            problem = load_problem(folder)
    except UserError as error:
        raise UserError(str(error).replace(str(unpacked(path)), str(path))) from error
    return replace(problem, folder=None, manifest=None)
