"""`countercase select`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from countercase.cli.options import Checker, Gen, Interactor, Ref, SpecFile, Validator
from countercase.cli.shell import BUDGET, MODEL, RUNNING, ProblemArgument, Shell, printable, shared

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.commands.select import Entry, SelectResult


@shared(BUDGET, RUNNING, MODEL)
def command(
    shell: Shell,
    problem: ProblemArgument,
    programs: Annotated[list[str], typer.Argument(metavar="PROGRAM...", help="The pool.")],
    method: Annotated[
        Literal["agreement", "votes", "majority", "samples", "random"],
        typer.Option(help="votes is Arbiter's published rule; the last three are baselines."),
    ] = "agreement",
    votes: Annotated[int, typer.Option(metavar="K", help="Verifier episodes for each program.")] = 1,
    ref: Ref = None,
    spec: SpecFile = None,
    gen: Gen = None,
    validator: Validator = None,
    checker: Checker = None,
    interactor: Interactor = None,
) -> None:
    """Rank a pool of programs and name the winner."""
    from countercase.commands.select import select

    with shell.working() as options:
        result = select(
            problem,
            programs,
            method=method,
            votes=votes,
            ref=ref or (),
            spec=spec,
            gen=gen,
            validator=validator,
            checker=checker,
            interactor=interactor,
            **options,
        )
    shell.show(result, _render)


def _render(console: Console, result: SelectResult) -> None:
    from rich.table import Column, Table
    from rich.text import Text

    from countercase.cli.blocks import print_block, print_notes

    console.print(printable(f"Winner: {result.winner}"), style="bold green")
    console.print(result.basis, end="\n\n", soft_wrap=True)
    table = Table("Rank", Column("Program", overflow="fold"), "Group", "Evidence", box=None)
    for place, entry in enumerate(result.ranking, 1):
        group = (
            ""
            if entry.group is None
            else f"{entry.group + 1} (votes: {result.groups[entry.group].independent_votes:g})"
        )
        table.add_row(str(place), Text(printable(entry.name)), group, Text(printable(_evidence(entry))))
    console.print(table)
    for difference in result.differences:
        console.print()
        print_block(console, printable(f"The winner and {difference.rival} part on"), difference.input)
        if not difference.winner_output and difference.rival_failure:
            console.print(f"The rival gets {difference.rival_failure}.")
            continue
        print_block(console, "The winner prints", difference.winner_output)
        failure = f" ({difference.rival_failure})" if difference.rival_failure else ""
        print_block(console, f"The rival prints{failure}", difference.rival_output)
    print_notes(console, [*([f"\n{result.runs:,} inputs tried."] if result.runs else []), *result.notes])


def _evidence(entry: Entry) -> str:
    if entry.disproof:
        return f"{entry.disproof.verdict}: {entry.disproof.reason}"
    if entry.votes is not None:
        return f"{entry.votes} votes for AC"
    return "much slower than a rival" if entry.slow else ""
