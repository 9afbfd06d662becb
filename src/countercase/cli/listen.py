"""`countercase listen`"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from countercase.cli.shell import JSON, Shell, printable, shared

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.commands.listen import ListenResult


@shared(JSON)
def command(
    shell: Shell,
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Where the problems' folders go.")] = ".",
    port: Annotated[int | None, typer.Option(metavar="N", help="Default: a free one that the extension knows.")] = None,
    forever: Annotated[bool, typer.Option("--forever", help="Go on after the first problem or contest.")] = False,
) -> None:
    """Receive samples and limits from the Competitive Companion browser extension."""
    from countercase.commands.listen import listen

    result = listen(folder, port=port, forever=forever, progress=lambda line: print(printable(line), file=sys.stderr))
    shell.show(result, _render)


def _render(console: Console, result: ListenResult) -> None:
    from countercase.problem.statement import HOW_TO_SAVE

    if result.folders:
        console.print(f"The extension sends no statement. In each folder, {HOW_TO_SAVE}.")
