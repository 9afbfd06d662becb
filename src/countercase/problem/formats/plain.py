"""The plain folder: a statement beside `test/NAME.in` and `test/NAME.out`."""

from copy import replace
from pathlib import Path

from countercase.errors import UserError
from countercase.problem.comparison import stated_comparison
from countercase.problem.files import listed, read_test
from countercase.problem.model import Problem, Test, Tool, read_data
from countercase.problem.programs import SOURCE_SUFFIXES, read_program
from countercase.problem.statement import HOW_TO_SAVE, MARKUPS, problem_from_file

TEST_FOLDER = "test"
SETTINGS_FILE = "problem.json"

_MOST_UNNAMED_SAMPLES = 20
"""Every sample is run outside the budget, and shown to a model."""


def read_plain(folder: Path, statement: Path | None = None) -> Problem:
    statement = statement or statement_in(folder)
    tests = _tests(tests_in(folder))
    if not (statement or tests or (folder / SETTINGS_FILE).exists()):
        raise _no_problem(folder)
    problem = replace(
        _with_tests(problem_from_file(statement, folder.resolve().name), tests),
        folder=folder,
        validators=tuple(_tools(folder, "validator")),
        checker=next(iter(_tools(folder, "checker")), None),
        interactor=next(iter(_tools(folder, "interactor")), None),
    )
    if (folder / SETTINGS_FILE).exists():
        from countercase.problem.formats.companion import with_settings

        return with_settings(problem, folder / SETTINGS_FILE)
    return problem


def _no_problem(folder: Path) -> UserError:
    if readable := _readable_in(folder):
        return UserError(
            f"no file in {folder} is named `statement`: rename the statement, or give its path, such as {readable[0]}"
        )
    reason = "PDF files are not read" if any(folder.glob("*.pdf")) else "it has no statement and no tests"
    return UserError(f"{folder} holds no problem, as {reason}: {HOW_TO_SAVE}")


def tests_in(folder: Path) -> Path:
    """The folder of tests: `test`, as online-judge-tools names it, unless there is only atcoder-cli's `tests`."""
    usual, plural = folder / TEST_FOLDER, folder / "tests"
    return plural if not usual.exists() and any(plural.glob("*.in")) else usual


def _readable_in(folder: Path) -> list[Path]:
    return [path for path in listed(folder.iterdir()) if path.suffix.lower() in MARKUPS and path.is_file()]


def statement_in(folder: Path) -> Path | None:
    """The file named `statement` or `problem`, or else the only saved page, whatever the browser called it."""
    readable = _readable_in(folder)
    for stem in ("statement", "problem"):
        if named := [path for path in readable if path.name.lower().partition(".")[0] == stem]:
            return min(named, key=lambda path: list(MARKUPS).index(path.suffix.lower()))
    pages = [path for path in readable if MARKUPS[path.suffix.lower()] == "html"]
    return pages[0] if len(pages) == 1 else None


def _tests(folder: Path) -> list[Test]:
    named_ans = {path.stem for path in folder.glob("*.ans")}

    def answer_of(input: Path) -> Path:
        return input.with_suffix(".ans" if input.stem in named_ans else ".out")

    return [read_test(input.stem, input, answer_of(input)) for input in listed(folder.glob("*.in"))]


def _with_tests(problem: Problem, tests: list[Test]) -> Problem:
    """The user's files take the place of the statement's samples, if any of them can be a sample."""
    stated = {tuple(read_data(sample.input).split()) for sample in problem.samples}
    answered = [test for test in tests if test.official and test.answer is not None]
    small = [test for test in answered if isinstance(test.input, bytes)]
    chosen = (
        [test for test in answered if test.name.lower().startswith(("sample", "example"))]
        or [test for test in small if tuple(read_data(test.input).split()) in stated]
        or small[:_MOST_UNNAMED_SAMPLES]
    )
    names = {test.name for test in chosen}
    samples = [replace(test, sample=True) for test in chosen] or list(problem.samples)
    return replace(
        problem,
        tests=(*samples, *(test for test in tests if test.name not in names)),
        comparison=problem.comparison
        if samples == list(problem.samples)
        else stated_comparison(problem.statement, samples),
    )


def _tools(folder: Path, role: str) -> list[Tool]:
    paths = [path for path in listed(folder.glob(f"{role}.*")) if path.suffix in (*SOURCE_SUFFIXES, ".ctd")]
    return [Tool(read_program(path, str(path)), "ctd" if path.suffix == ".ctd" else "unstated") for path in paths]
