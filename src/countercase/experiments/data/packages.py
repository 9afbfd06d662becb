"""A folder of problems, each a package or a plain folder. A package's submissions are its candidates."""

import os
from collections.abc import Iterator
from pathlib import Path

from countercase.experiments.data.parts import shuffled_candidates
from countercase.experiments.data.row import Row
from countercase.problem.load import load_problem
from countercase.problem.model import Verdict

_MARKS = ("problem.yaml", "problem.xml", "problem.conf", "problem_statement", "statement.*")


def problem_paths(root: Path) -> Iterator[Path]:
    """The problems at or under a folder, in a lasting order."""
    for folder, subfolders, _ in os.walk(root, followlinks=True):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        if any(next(Path(folder).glob(mark), None) for mark in _MARKS):
            subfolders.clear()
            yield Path(folder)


def package_row(path: Path, root: Path) -> Row:
    problem = load_problem(path)
    labelled = [
        (submission.program, Verdict.AC in submission.promised)
        for submission in problem.submissions
        if submission.promised == {Verdict.AC} or Verdict.AC not in submission.promised
    ]
    parts = path.relative_to(root).parts or (path.resolve().name,)
    split, left_out = "/".join(parts[:-1]), len(problem.submissions) - len(labelled)
    return Row("/".join(parts), problem, shuffled_candidates(labelled), split, left_out=left_out)
