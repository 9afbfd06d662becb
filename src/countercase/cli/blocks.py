"""Inputs and outputs, cut to fit a terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from countercase.cli.shell import Shell, console, printable
from countercase.serial import as_text

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.commands.skeletons import SkeletonResult

_LINES = 20
_COLUMNS = 200


def excerpt(data: bytes, lines: int = _LINES) -> str:
    *head, rest = [*data.removesuffix(b"\n").split(b"\n", lines), b""][: lines + 1]
    shown = [as_text(line[:_COLUMNS]) + " ..." * (len(line) > _COLUMNS) for line in head]
    if rest or any(len(line) > _COLUMNS for line in head):
        shown.append(f"... {len(data):,} bytes in all")
    return printable("\n".join(shown)) if data.strip() else "(nothing)"


def print_block(console: Console, title: str, data: bytes) -> None:
    console.print(title, style="bold")
    for line in excerpt(data).split("\n"):
        console.print(f"  {line}", soft_wrap=True)


def print_lines(console: Console, lines: Iterable[str]) -> None:
    """Never wrapped, so that a program, a path or a command can be copied."""
    console.print(printable("\n".join(lines)), soft_wrap=True)


def print_notes(console: Console, notes: Iterable[str]) -> None:
    for note in notes:
        console.print(printable(note), style="dim", soft_wrap=True)


def show_skeleton(shell: Shell, result: SkeletonResult) -> None:
    shell.show(result, lambda *_: print(f"Wrote {result.saved}\n" if result.saved else result.source, end=""))
    print_notes(console(stderr=True), [f"Left for you: {what}." for what in result.to_do])


def skipped_notes(skipped: Iterable[str]) -> list[str]:
    return [f"Not enforced: {sentence}" for sentence in skipped]
