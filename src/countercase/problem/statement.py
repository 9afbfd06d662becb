"""A problem from its statement alone."""

from collections.abc import Sequence
from typing import Literal

from countercase.errors import UserError
from countercase.problem.comparison import stated_comparison
from countercase.problem.limits import stated_limits
from countercase.problem.markup.text import text_blocks, without_markdown
from countercase.problem.model import Problem, Statement, Test
from countercase.problem.outline import outline

Markup = Literal["md", "txt", "html", "tex"]


def problem_from_statement(text: str, markup: Markup, *, name: str = "problem", tests: Sequence[Test] = ()) -> Problem:
    """Limits and comparison come from the text. So do the samples, unless `tests` has some."""
    statement, samples = _read(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), markup)
    if not statement.text:
        raise UserError(f"the statement of {name} is empty")
    samples = [test for test in tests if test.sample] or samples
    return Problem(
        name,
        statement,
        tests=(*samples, *(test for test in tests if not test.sample)),
        limits=stated_limits(statement.text),
        comparison=stated_comparison(statement, samples),
    )


def _read(text: str, markup: Markup) -> tuple[Statement, list[Test]]:
    if markup == "html":
        from countercase.problem.markup.page import page_blocks

        return outline(page_blocks(text))
    if markup == "tex":
        from countercase.problem.markup.latex import latex_blocks

        return outline(latex_blocks(text))
    return outline(text_blocks(text), without_markdown if markup == "md" else str)
