"""`countercase judge`."""

from typing import Annotated

import typer

from countercase.cli.shell import RUNNING, ProblemArgument, Shell, shared


@shared(RUNNING)
def command(
    shell: Shell,
    problem: ProblemArgument,
    programs: Annotated[
        list[str] | None, typer.Argument(metavar="[PROGRAM]...", help="Default: the package's own submissions.")
    ] = None,
    checker: Annotated[str | None, typer.Option(metavar="FILE", help="A testlib or ICPC checker.")] = None,
    exact_spaces: Annotated[bool, typer.Option("--exact-spaces", help="Spaces and line breaks must match.")] = False,
    until_failure: Annotated[bool, typer.Option("--until-failure", help="Stop each program at a failure.")] = False,
) -> None:
    """Run programs on the problem's tests, or check a package's submissions against their folders."""
    from countercase.cli.judge_table import render
    from countercase.commands.judge import judge

    with shell.working() as options:
        result = judge(
            problem, programs or (), checker=checker, exact_spaces=exact_spaces, until_failure=until_failure, **options
        )
    shell.show(result, render)
    raise typer.Exit(result.exit_status)
