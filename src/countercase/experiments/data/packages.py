"""A folder of problems, each a package or a plain folder. A package's submissions are its candidates."""

from collections.abc import Iterator
from pathlib import Path

from countercase.experiments.data.parts import shuffled_candidates
from countercase.experiments.data.row import Row
from countercase.problem.load import is_problem, load_problem
from countercase.problem.model import Verdict


def problem_paths(root: Path) -> list[Path]:
    """The problems at or under a folder, in a lasting order. Zip files count only directly under it."""
    if not root.is_dir():
        return []
    found = list(_problem_folders(root))
    return found if found == [root] else sorted([*found, *root.glob("*.zip"), *root.glob("*.kpp")])


def _problem_folders(folder: Path) -> Iterator[Path]:
    if is_problem(folder):
        yield folder
        return
    for entry in folder.iterdir():
        if entry.is_dir() and not entry.name.startswith("."):
            yield from _problem_folders(entry)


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
