"""`countercase gen`."""

from typing import Annotated, Literal

import typer

from countercase.cli.options import SpecFile
from countercase.cli.shell import RUNNING, ProblemArgument, Shell, console, shared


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
    shell.show(result, lambda _console, shown: print(b"\n".join(shown.inputs).decode(), end=""))
    if result.skipped:
        print_notes(console(stderr=True), skipped_notes(result.skipped))
