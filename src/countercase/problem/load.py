"""The ways in: a problem or a program from a path."""

import os
from dataclasses import replace
from pathlib import Path

from countercase.errors import UserError
from countercase.problem.files import read_program, read_test, read_text
from countercase.problem.model import Problem, Program
from countercase.problem.statement import problem_from_statement

__all__ = ["load_problem", "load_program", "problem_from_statement"]


def load_program(path: str | os.PathLike[str]) -> Program:
    return read_program(Path(path), os.fspath(path))


def load_problem(path: str | os.PathLike[str]) -> Problem:
    path = Path(path)
    if not path.is_dir():
        return problem_from_statement(read_text(path, "statement"), path.suffix[1:], name=path.stem)
    file = next(path.glob("statement.*"), None)
    if not file:
        raise UserError(f"{path} has no statement")
    tests = [
        read_test(p.stem, p, p.with_suffix(".out"), sample=not p.stem.startswith("hack-"))
        for p in sorted(path.glob("test/*.in"))
    ]
    problem = problem_from_statement(
        read_text(file, "statement"), file.suffix[1:], name=path.resolve().name, tests=tests
    )
    spec = path / "spec.py"
    return replace(problem, folder=path, spec_source=read_text(spec, "source file") if spec.exists() else None)
