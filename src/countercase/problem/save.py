"""Adding a test to a problem, in the problem's own format."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from countercase.errors import UserError
from countercase.problem.files import SavedStem, read_text, within
from countercase.problem.formats.folder import tests_in
from countercase.problem.model import Problem
from countercase.store import write_whole


def check_can_save(problem: Problem) -> Path:
    """The folder that would change. Commands call this before they search, so that no finding is lost."""
    folder = problem.manifest.parent if problem.manifest else problem.folder
    if folder is None:
        raise UserError(
            f"{problem.name} has no folder to save tests in: unzip a package, "
            "or move a statement into a folder of its own and name it `statement`"
        )
    if not os.access(folder, os.W_OK):
        raise UserError(f"cannot save tests in {folder}: it is read-only")
    return folder


def save_test(problem: Problem, input: bytes, answer: bytes | None, stem: SavedStem = "hack") -> Path:
    """The file that holds the new input. No test is overwritten."""
    folder = check_can_save(problem)
    names = (f"{stem}-{number:03}" for number in count(1))
    try:
        with _locked(folder):
            if problem.manifest:
                return _save_listed(problem.format, problem.manifest, names, input, answer)
            return _save_loose(problem.format, folder, names, input, answer)
    except OSError as error:
        raise UserError(f"cannot save a test as {error.filename}: {error.strerror}") from error


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _save_loose(format: str, folder: Path, names: Iterator[str], input: bytes, answer: bytes | None) -> Path:
    tests, suffix = tests_in(folder), ".out"
    if format == "icpc":
        from countercase.problem.formats.icpc_data import group_folders

        tests, suffix = within(folder, group_folders(folder)[-1]), ".ans"
    name = next(name for name in names if not any(tests.glob(f"{name}.*")))
    # An input is what makes a test, so it comes last.
    _create({tests / f"{name}{suffix}": answer, tests / f"{name}.in": input})
    return tests / f"{name}.in"


def _save_listed(format: str, manifest: Path, names: Iterator[str], input: bytes, answer: bytes | None) -> Path:
    from countercase.problem.formats import companion, polygon, uoj

    before = read_text(manifest, "settings file")
    name = next(name for name in names if f'"{name}"' not in before)
    if format == "cph":
        _create({}, manifest, companion.with_cph_test(manifest, name, input, answer))
        return manifest
    text, input_file, answer_file = (
        uoj.with_uoj_test(manifest) if format == "uoj" else polygon.with_polygon_test(manifest, name)
    )
    _create({answer_file: answer, input_file: input}, manifest, text)
    return input_file


def _create(files: dict[Path, bytes | None], manifest: Path | None = None, listing: str = "") -> None:
    """All of the files, in their order, and then the manifest; or nothing. Each is written whole and then renamed."""
    for path in filter(os.path.lexists, files):
        raise UserError(f"cannot save a test as {path}: a file is there already")
    try:
        for path, data in files.items():
            if data is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, data)
        if manifest:
            write_whole(manifest, listing)
    except BaseException:
        for path in filter(os.path.lexists, files):
            path.unlink()
        raise
