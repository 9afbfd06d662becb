"""A program's language, with the interpreter, compiler and standard that the user has named."""

import os
import re
import shutil
from collections.abc import Iterable
from copy import replace
from functools import cache

from countercase.errors import UserError
from countercase.judging.languages import Language, languages, row_of, with_flag
from countercase.judging.pythons import OLDEST_ON_JUDGES, Interpreter, python_named
from countercase.problem.model import Program, Toolchain
from countercase.sandbox import system

_PYTHONS = ("python", "pypy")


def language_of(program: Program) -> Language:
    return _as_named(row_of(program), program.toolchain)


def check_toolchain(toolchain: Toolchain, programs: Iterable[Program] = ()) -> None:
    """Refuse a name that means nothing here, or for any of these programs. It would be ignored without a word."""
    rows = [row_of(program) for program in programs] or list(languages().values())
    kinds = ", ".join(dict.fromkeys(row.name for row in rows))
    if toolchain.python:
        python_named(toolchain.python)
    if toolchain.compiler and not shutil.which(os.path.expanduser(toolchain.compiler)):
        raise UserError(f"--compiler {toolchain.compiler} is not installed")
    if toolchain.compiler and not any(_takes_compiler(row, toolchain.compiler) for row in rows):
        raise UserError(f"--compiler {toolchain.compiler} is not a compiler for {kinds}: name one such as g++-14")
    if toolchain.standard and not any(_standard_flag(row, toolchain.standard) for row in rows):
        raise UserError(f"--std {toolchain.standard} is not a standard of {kinds}: name one such as c++20")


@cache
def _as_named(row: Language, toolchain: Toolchain) -> Language:
    if toolchain.python and row.name in _PYTHONS:
        return _on_python(python_named(toolchain.python))
    if toolchain.compiler and _takes_compiler(row, toolchain.compiler):
        row = replace(row, tool=toolchain.compiler, named=True)
    if toolchain.standard and (flag := _standard_flag(row, toolchain.standard)):
        row = replace(row, flags=with_flag(row.flags, flag), retries={})
    return row


def _takes_compiler(row: Language, compiler: str) -> bool:
    return bool(row.compilers and re.search(row.compilers, os.path.basename(compiler)))


def _standard_flag(row: Language, standard: str) -> str | None:
    flags = (flag for form, flag in row.standards.items() if re.fullmatch(form, standard.lower()))
    return next((flag.replace("{standard}", standard.lower()) for flag in flags), None)


def _on_python(python: Interpreter) -> Language:
    row = languages()["pypy" if python.is_pypy else "python2" if python.version < (3,) else "python"]
    if (python.path, python.packages) == (system.python(), system.python_packages()):
        return replace(row, tool="{python}", named=True)
    path = system.python_path(python.packages) if python.version >= OLDEST_ON_JUDGES else ":".join(python.packages)
    environment = {**row.environment, "PYTHONPATH": path}
    return replace(row, tool=python.path, find_home=(), environment=environment, readable=python.packages, named=True)
