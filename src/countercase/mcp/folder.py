"""The one folder that the server may read."""

import os
from pathlib import Path

from countercase.errors import UserError
from countercase.problem.files import confined_to
from countercase.problem.load import load_problem, load_program
from countercase.problem.model import Problem, Program


class Folder:
    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise UserError(f"{root} is not a folder")
        self._root = root.resolve()

    def problem(self, path: str) -> Problem:
        with confined_to(self._root):
            return load_problem(self._inside(path))

    def program(self, path: str) -> Program:
        with confined_to(self._root):
            return load_program(self._inside(path))

    def _inside(self, path: str) -> Path:
        """Checked before anything is opened, so that an error does not tell what exists outside."""
        if "\0" in path or not Path(os.path.realpath(self._root / path)).is_relative_to(self._root):
            raise UserError(f"{path} is outside {self._root}, the folder that this server was started for")
        return self._root / path
