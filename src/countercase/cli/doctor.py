"""`countercase doctor`."""

from typing import TYPE_CHECKING

import typer

from countercase.cli.shell import JSON, WORKERS, Shell, printable, shared
from countercase.errors import Fault

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.commands.doctor import DoctorResult


@shared(JSON, WORKERS)
def command(shell: Shell) -> None:
    """Show the versions, what isolation is in force, and which languages and extras work."""
    from countercase.commands.doctor import doctor

    with shell.working() as options:
        result = doctor(**options)
    shell.show(result, _render)
    raise typer.Exit(Fault.exit_status if result.error else 0)


def _render(console: Console, result: DoctorResult) -> None:
    from rich.table import Table
    from rich.text import Text

    console.print(f"countercase {result.version} on Python {result.python}")
    if result.error:
        console.print(printable(result.error), style="red")
        return
    console.print("Programs run isolated." if result.isolated else "Programs run WITHOUT isolation.", style="bold")
    table = Table.grid(padding=(0, 2))
    for title, checks in {"Isolation": result.layers, "Languages": result.languages, "Extras": result.extras}.items():
        if checks:
            table.add_row(Text(f"\n{title}", "bold"))
        for check in checks:
            mark = Text("yes", "green") if check.works else Text("no", "yellow")
            table.add_row(Text(printable(check.name)), mark, Text(printable(check.detail), overflow="fold"))
    console.print(table)
    others = ", ".join(result.other_pythons) or "none"
    console.print(
        printable(f"\nOther interpreters, for replays: {others}\nWorkers: {result.jobs}\nCache: {result.cache}")
    )
