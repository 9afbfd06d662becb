"""What every command's shell shares: the common options, progress, and printing a result."""

import functools
import inspect
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.commands.workspace import Options
    from countercase.progress import Progress

ProblemArgument = Annotated[str, typer.Argument(metavar="PROBLEM", help="A statement file, a folder or a package.")]

_SECONDS_BETWEEN_LOG_LINES = 5.0
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def _option(name: str, kind: Any, default: object, *flags: str, **settings: Any) -> inspect.Parameter:
    annotation = Annotated[kind, typer.Option(*flags, **settings)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


JSON = [_option("json", bool, False, "--json", help="Print one JSON object.")]
WORKERS = [
    _option("jobs", int | None, None, metavar="N", help="Programs run at once. Default: one a core."),
    _option("sandbox", bool, True, " /--no-sandbox", show_default=False, help="Run programs without isolation."),
]
RUNNING = [
    *JSON,
    *WORKERS,
    _option("time_limit", float | None, None, metavar="SECONDS", help="CPU time, in place of the problem's."),
    _option("memory_limit", int | None, None, metavar="MB", help="Memory, in place of the problem's."),
    _option("python", str | None, None, metavar="NAME", help="The judge's Python: 3.8, pypy3 or a path."),
    _option("compiler", str | None, None, metavar="NAME", help="The judge's compiler: g++-14 or a path."),
    _option("std", str | None, None, metavar="NAME", help="The judge's standard: c++20, or 2021 for Rust."),
    _option("seed", int, 0, metavar="N", help="The same seed makes the same random choices."),
]
BUDGET = [_option("budget", float | None, None, metavar="SECONDS", help="Time for each search. Default: 10.")]
MODEL = [
    _option("model", str | None, None, metavar="NAME", envvar="COUNTERCASE_MODEL", help="The model to call."),
    _option("base_url", str | None, None, metavar="URL", help="Its server. Default: OPENAI_BASE_URL."),
    _option("max_tokens", int | None, None, metavar="N", help="Stop calling the model after this many tokens."),
    _option("max_calls", int | None, None, metavar="N", help="Stop calling the model after this many calls."),
]


@dataclass
class Shell:
    json: bool
    given: dict[str, Any]

    @contextmanager
    def working(self) -> Iterator[Options]:
        """The shared options for a library call, with its progress shown on standard error."""
        with _progress() as progress:
            yield cast("Options", {**self.given, "progress": progress})

    def show[Result](self, result: Result, render: Callable[[Console, Result], None]) -> None:
        if self.json:
            from countercase.serial import to_json

            print(to_json(result))
        else:
            render(console(), result)


def shared(*groups: list[inspect.Parameter]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command these groups of options. It receives them as a `Shell`, in its first parameter."""
    added = [option for group in groups for option in group]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def with_options(**arguments: Any) -> None:
            given = {option.name: arguments.pop(option.name) for option in added}
            command(Shell(given.pop("json", False), given), **arguments)

        parameters = [*list(inspect.signature(command).parameters.values())[1:], *added]
        with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_options

    return decorate


def console(*, stderr: bool = False) -> Console:
    """A console that takes strings as text, never as markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def printable(text: str) -> str:
    """Text from a program, a statement or a model, with its control and direction characters spelled out."""
    return _CONTROL_CHARACTERS.sub(lambda found: repr(found[0])[1:-1], text.replace("\r\n", "\n"))


@contextmanager
def _progress() -> Iterator[Progress]:
    if sys.stderr.isatty():
        from rich.text import Text

        with console(stderr=True).status("") as status:
            yield lambda line: status.update(Text(printable(line)))
        return
    last = time.monotonic()

    def log(line: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LOG_LINES:
            last = time.monotonic()
            print(printable(line), file=sys.stderr)

    yield log
