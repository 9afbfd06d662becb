"""Where a problem's own folder keeps its parts."""

from pathlib import Path

from countercase.problem.files import listed
from countercase.problem.statement import MARKUPS

TEST_FOLDER = "test"
SETTINGS_FILE = "problem.json"


def tests_in(folder: Path) -> Path:
    """The folder of tests: `test`, as online-judge-tools names it, unless there is only atcoder-cli's `tests`."""
    usual, plural = folder / TEST_FOLDER, folder / "tests"
    return plural if not usual.exists() and any(plural.glob("*.in")) else usual


def statements_in(folder: Path) -> list[Path]:
    return [path for path in listed(folder.iterdir()) if path.suffix.lower() in MARKUPS and path.is_file()]


def statement_in(folder: Path) -> Path | None:
    """The file named `statement` or `problem`, or else the only saved page, whatever the browser called it."""
    readable = statements_in(folder)
    for stem in ("statement", "problem"):
        if named := [path for path in readable if path.name.lower().partition(".")[0] == stem]:
            return min(named, key=lambda path: list(MARKUPS).index(path.suffix.lower()))
    pages = [path for path in readable if MARKUPS[path.suffix.lower()] == "html"]
    return pages[0] if len(pages) == 1 else None
