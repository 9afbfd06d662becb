"""`countercase report`."""

from typing import Annotated

import typer

from countercase.cli.blocks import print_lines
from countercase.cli.shell import JSON, Shell, shared


@shared(JSON)
def command(
    shell: Shell,
    source: Annotated[str, typer.Argument(metavar="RUN", help="A run's folder, or a file of a command's --json.")],
    out: Annotated[str, typer.Option(metavar="FILE", help="Its ending chooses .html, .csv or .json.")],
    items: Annotated[bool, typer.Option("--items", help="In CSV and JSON, a row for each record.")] = False,
    details: Annotated[int, typer.Option(metavar="N", help="Records that the page shows in full.")] = 200,
) -> None:
    """Write a run, or one hack, select, repair or solve, as a page that stands alone."""
    from countercase.reporting.report import report

    result = report(source, out=out, items=items, details=details)
    shell.show(result, lambda console, written: print_lines(console, [f"Wrote {written.path}"]))
