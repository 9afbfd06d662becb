"""The plain folder: a statement beside `test/NAME.in` and `test/NAME.out`."""

from copy import replace
from pathlib import Path

from countercase.errors import UserError
from countercase.problem.comparison import stated_comparison
from countercase.problem.files import listed, read_test
from countercase.problem.formats.folder import SETTINGS_FILE, statement_in, statements_in, tests_in
from countercase.problem.model import Problem, Test, Tool, read_data
from countercase.problem.programs import SOURCE_SUFFIXES, read_program
from countercase.problem.statement import HOW_TO_SAVE, problem_from_file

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
    if readable := statements_in(folder):
        return UserError(
            f"no file in {folder} is named `statement`: rename the statement, or give its path, such as {readable[0]}"
        )
    reason = "PDF files are not read" if any(folder.glob("*.pdf")) else "it has no statement and no tests"
    return UserError(f"{folder} holds no problem, as {reason}: {HOW_TO_SAVE}")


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
