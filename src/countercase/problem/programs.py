"""Programs from files and folders, with the headers that they need."""

import os
import re
from copy import replace
from pathlib import Path

from countercase.errors import UserError
from countercase.problem.files import (
    MAX_BYTES,
    MIB,
    checked_size,
    confined_to,
    listed,
    read_text,
    read_text_bytes,
    within,
)
from countercase.problem.model import Program
from countercase.serial import as_text

TESTLIB_VARIABLE = "COUNTERCASE_TESTLIB"
HEADER_SUFFIXES = (".h", ".hpp", ".hh")
BUILT_SUFFIXES = (".bin", ".class", ".exe", ".jar", ".o", ".out", ".pyc")
SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".py", ".java", ".rs", ".kt", ".go", ".cs", ".js", ".hs")

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([\w+-]+\.h(?:pp|h)?)[">]', re.MULTILINE)
_ENTRY_POINT = re.compile(r"\b(?:int|void|signed|int32_t|fn|fun|func)\s+[Mm]ain\s*\(|__main__")
_TESTLIB = "testlib.h"
# A missing header matters only to a command that builds the program, so the compiler is left to report it.
_NO_TESTLIB = f'#error "{_TESTLIB} was not found: put it beside this program, or set {TESTLIB_VARIABLE} to its path"\n'


def read_program(path: Path, name: str) -> Program:
    """A user's file or folder. Of the headers beside a file it gets only testlib's, since no judge has the others."""
    program = _read_folder(path, name) if path.is_dir() else _read_file(path, name)
    return with_testlib(program, path.parent)


def package_program(root: Path, path: Path, *header_folders: str) -> Program:
    """A package's program, with the headers that it includes from beside it or from these folders."""
    name = os.path.relpath(within(root, path), root)
    program = _read_folder(path, name) if path.is_dir() else _read_file(path, name)
    folders = [path.parent, root, *(root / folder for folder in header_folders)]
    files = dict(program.files)
    wanted = _includes(program)
    while wanted:
        header = wanted.pop()
        found = next((folder / header for folder in folders if (folder / header).is_file()), None)
        if found and header not in files:
            files[header] = read_text_bytes(found, "source file")
            wanted.update(_INCLUDE.findall(as_text(files[header])))
    return with_testlib(replace(program, files=tuple(sorted(files.items()))))


def _read_file(path: Path, name: str) -> Program:
    return Program.from_bytes(read_text_bytes(path, "source file"), path.suffix, name)


def _read_folder(folder: Path, name: str) -> Program:
    paths = [path for path in listed(folder.rglob("*")) if path.is_file()]
    paths = [path for path in paths if path.suffix not in BUILT_SUFFIXES]
    if not paths:
        raise UserError(f"{folder} holds no program")
    if sum(checked_size(path, "source file") for path in paths) > MAX_BYTES["source file"]:
        raise UserError(f"{folder} is too large: the limit for a program is {MAX_BYTES['source file'] // MIB} MiB")
    sources = [path for path in paths if path.suffix in SOURCE_SUFFIXES]
    main = folder / "run" if folder / "run" in paths else max(sources or paths, key=_looks_like_main)
    files = tuple((path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths if path != main)
    return Program.from_bytes(read_text_bytes(main, "source file"), main.suffix or ".sh", name, files)


def _looks_like_main(path: Path) -> tuple[bool, bool]:
    return path.stem.lower() in ("main", "__main__"), bool(_ENTRY_POINT.search(path.read_text(errors="replace")))


def _includes(program: Program) -> set[str]:
    texts = [program.source, *(content.decode(errors="replace") for _, content in program.files)]
    return {header for text in texts for header in _INCLUDE.findall(text)}


def with_testlib(program: Program, folder: Path | None = None) -> Program:
    """With testlib.h, if it includes that: the copy in this folder, or else the one that the user's setting names."""
    if _TESTLIB not in _includes(program) or _TESTLIB in dict(program.files):
        return program
    text = _NO_TESTLIB
    if folder and (folder / _TESTLIB).is_file():
        text = read_text(folder / _TESTLIB, "source file")
    elif setting := os.environ.get(TESTLIB_VARIABLE):
        header = (Path(setting, _TESTLIB) if Path(setting).is_dir() else Path(setting)).resolve()
        with confined_to(header, only=True):
            text = read_text(header, "source file")
    return replace(program, files=(*program.files, (_TESTLIB, text.encode())))
