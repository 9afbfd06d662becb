"""What the commands that write programs share: their options, and handing over the program."""

from pathlib import Path
from typing import Annotated

import typer

from countercase.errors import UserError

Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the program to this new file.")
]
Language = Annotated[str, typer.Option(metavar="NAME", help="The language to write, such as python or cpp.")]
Feedback = Annotated[
    str,
    typer.Option(
        metavar="KIND",
        help="counterexample; judge, for the official verdict alone; or any mix of V (verdict), D (diagnosis) and X "
        "(generator).",
    ),
]


def check_output(path: Path | None) -> None:
    """Refuse before any model call is spent."""
    if path and (path.exists() or path.is_symlink()):
        raise UserError(f"{path} exists, and is never overwritten: name a new file")
    if path and not path.parent.is_dir():
        raise UserError(f"{path.parent} is not a folder")


def write_output(path: Path | None, source: str | None) -> None:
    if path is None or source is None:
        return
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(source)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
