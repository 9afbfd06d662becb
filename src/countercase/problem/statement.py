"""A problem from its statement."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

from countercase.errors import UserError
from countercase.problem.calls import stated_calls
from countercase.problem.comparison import stated_comparison
from countercase.problem.files import read_text_bytes
from countercase.problem.limits import stated_limits
from countercase.problem.markup.text import text_blocks, without_markdown
from countercase.problem.model import Problem, Statement, Test
from countercase.problem.outline import outline
from countercase.problem.wording import is_interactive
from countercase.serial import as_text

Markup = Literal["md", "txt", "html", "tex"]

MARKUPS: dict[str, Markup] = {
    ".md": "md",
    ".markdown": "md",
    ".html": "html",
    ".htm": "html",
    ".tex": "tex",
    ".txt": "txt",
}
HOW_TO_SAVE = "save the problem's page from your browser as statement.html, or paste its text into statement.txt"

_MAX_CHARACTERS = 1_000_000


def problem_from_statement(
    text: str, markup: Markup, *, name: str = "problem", tests: Sequence[Test] = (), folder: Path | None = None
) -> Problem:
    """Limits and comparison come from the text. So do the samples, unless `tests` has some.

    `folder` holds the files that LaTeX includes.
    """
    if markup not in get_args(Markup):
        raise UserError(f"unknown markup {markup!r}: choose from {', '.join(get_args(Markup))}")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    statement, examples = _outline(text, markup, folder)
    if not statement.text:
        raise UserError(f"the statement of {name} is empty")
    interactive = is_interactive(statement)
    if interactive:
        examples = []  # They show a dialogue, and not what an interactor reads.
    given = [test for test in tests if test.sample]
    calls = None if given else stated_calls(statement, examples)
    samples = given or (calls.samples if calls else examples)
    return Problem(
        name,
        statement,
        tests=(*samples, *(test for test in tests if not test.sample)),
        limits=stated_limits(statement.text),
        comparison=stated_comparison(statement, samples),
        interactive=interactive,
        function=calls.function if calls else None,
        parameters=calls.parameters if calls else (),
    )


def problem_from_file(path: Path | None, name: str, tests: Sequence[Test] = ()) -> Problem:
    """With no path, a problem that has only tests."""
    if path is None:
        return Problem(name, Statement(), tuple(sorted(tests, key=lambda test: not test.sample)), stated_limits(""))
    content = read_text_bytes(path, "statement")
    text, markup = as_text(content), MARKUPS[path.suffix.lower()]
    problem = problem_from_statement(text, markup, name=name, tests=tests, folder=path.parent)
    # Elsewhere a lost character costs nothing, but here it may be a sign in a bound.
    about_input = "\n".join(problem.statement.sections.get(title, "") for title in ("input", "constraints"))
    if text.encode() != content and (lost := re.search(".{0,30}\ufffd.{0,10}", about_input)):
        raise UserError(f"{path} is not UTF-8, so a character is lost in {lost[0]!r}: save it again as UTF-8")
    return problem


def _outline(text: str, markup: Markup, folder: Path | None) -> tuple[Statement, list[Test]]:
    if markup == "html":
        from countercase.problem.markup.page import page_blocks

        blocks = page_blocks(text)
        _check_length(sum(len(block.text) + 1 for block in blocks))
        return outline(blocks)
    _check_length(len(text))
    if markup == "tex":
        from countercase.problem.markup.latex import latex_blocks

        return outline(latex_blocks(text, folder))
    return outline(text_blocks(text), without_markdown if markup == "md" else str)


def _check_length(characters: int) -> None:
    if characters > _MAX_CHARACTERS:
        raise UserError(f"the statement is too long: the limit is {_MAX_CHARACTERS:,} characters of text")
