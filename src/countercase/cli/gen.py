"""`countercase gen`."""

import sys
from typing import Annotated, Literal

import typer

from countercase.cli.options import SpecFile
from countercase.cli.shell import RUNNING, ProblemArgument, Shell, console, printable, shared


@shared(RUNNING)
def command(
    shell: Shell,
    problem: ProblemArgument,
    count: Annotated[int, typer.Option(metavar="N", help="How many inputs. A blank line parts them.")] = 1,
    size: Annotated[Literal["small", "max"], typer.Option(help="Mixed small sizes, or the largest.")] = "small",
    spec: SpecFile = None,
) -> None:
    """Print legal inputs."""
    from countercase.cli.blocks import print_notes, skipped_notes
    from countercase.commands.gen import gen

    with shell.working() as options:
        result = gen(problem, count=count, size=size, spec=spec, **options)
    text = b"\n".join(result.inputs).decode(errors="replace")
    # A file or a pipe must get the inputs as they are.
    shell.show(result, lambda *_: print(printable(text) if sys.stdout.isatty() else text, end=""))
    if result.skipped:
        print_notes(console(stderr=True), skipped_notes(result.skipped))
