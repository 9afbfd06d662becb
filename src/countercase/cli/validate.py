"""`countercase validate`."""

from typing import TYPE_CHECKING, Annotated

import typer

from countercase.cli.options import SpecFile, Validator
from countercase.cli.shell import RUNNING, ProblemArgument, Shell, printable, shared

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.commands.validate import ValidateResult


@shared(RUNNING)
def command(
    shell: Shell,
    problem: ProblemArgument,
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Input files.")],
    spec: SpecFile = None,
    validator: Validator = None,
) -> None:
    """Say whether each input is legal, and if not, where and why."""
    from countercase.cli.blocks import print_notes, skipped_notes
    from countercase.commands.validate import validate

    def render(console: Console, result: ValidateResult) -> None:
        for name, reason in zip(inputs, result.reasons, strict=True):
            ruling = f"illegal: {reason}" if reason else "legal" if result.complete else "legal, as far as is checked"
            console.print(printable(f"{name}: {ruling}"), soft_wrap=True)
        print_notes(console, [*result.notes, *skipped_notes(result.skipped)])

    with shell.working() as options:
        result = validate(problem, inputs, spec=spec, validator=validator, **options)
    shell.show(result, render)
    raise typer.Exit(not all(result.legal))
