"""`countercase checker`."""

from typing import TYPE_CHECKING, Annotated

import typer

from countercase.cli.options import OutFile
from countercase.cli.shell import RUNNING, ProblemArgument, Shell, shared

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.judging.checker_trials import CheckerTrial

_SHOWN = 3


@shared(RUNNING)
def command(
    shell: Shell,
    problem: ProblemArgument,
    out: OutFile = None,
    tried: Annotated[
        str | None, typer.Option("--try", metavar="FILE", help="Try a finished checker on the samples' answers.")
    ] = None,
) -> None:
    """Write a checker's skeleton, for a problem with many right answers."""
    from countercase.cli.blocks import show_skeleton
    from countercase.commands.skeletons import checker, try_checker
    from countercase.errors import UserError

    if tried is None:
        with shell.working() as options:
            result = checker(problem, out=out, **options)
        show_skeleton(shell, result)
        return
    if out is not None:
        raise UserError("--out writes a new checker and --try tries a finished one: give one of them")
    with shell.working() as options:
        trial = try_checker(problem, tried, **options)
    shell.show(trial, _render)
    raise typer.Exit(0 if trial.passed else 1)


def _render(console: Console, trial: CheckerTrial) -> None:
    from countercase.cli.blocks import print_block, print_lines
    from countercase.cli.shell import printable

    total = len(trial.rejected) + len(trial.accepted) + len(trial.failed)
    said = f"It accepts the samples' answers, and rejects {len(trial.rejected)} of {total} altered ones."
    console.print(said, style="bold green" if trial.passed else "bold red")
    for one in trial.failed[:_SHOWN]:
        print_block(console, printable(f"\nIt fails on this output for {one.sample}"), one.output)
        print_lines(console, [one.message])
    for one in trial.accepted[:_SHOWN]:
        print_block(console, printable(f"\nIt accepts this output for {one.sample}. Is that right?"), one.output)
