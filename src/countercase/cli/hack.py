"""`countercase hack`."""

from typing import Annotated, Literal

import typer

from countercase.cli.options import Checker, Gen, Interactor, Ref, SpecFile, Validator, count_option
from countercase.cli.shell import BUDGET, MODEL, RUNNING, ProblemArgument, Shell, shared

EXIT_STATUS = {"survived": 0, "broken": 1, "suspect": 3}


@shared(BUDGET, RUNNING, MODEL)
def command(
    shell: Shell,
    problem: ProblemArgument,
    candidate: Annotated[
        str | None, typer.Argument(metavar="[CANDIDATE]", help="Default: every submission of the package.")
    ] = None,
    ref: Ref = None,
    input: Annotated[
        str | None, typer.Option(metavar="FILE", help="A failing input to shrink; - is standard input.")
    ] = None,
    spec: SpecFile = None,
    gen: Gen = None,
    validator: Validator = None,
    checker: Checker = None,
    interactor: Interactor = None,
    save: Annotated[bool, typer.Option("--save", help="Add the counterexample to the problem's tests.")] = False,
    method: Annotated[
        Literal["engine", "arbiter"], typer.Option(help="arbiter plays only the published episode, with a model.")
    ] = "engine",
    runs: Annotated[int | None, count_option("Try this many inputs, in place of a budget in seconds.")] = None,
) -> None:
    """Find the smallest legal input that breaks a program."""
    from countercase.cli import hack_report
    from countercase.commands.hack import hack
    from countercase.errors import UserError

    if candidate is None:
        from countercase.commands.hack_package import hack_package

        if input or interactor or runs is not None or method != "engine":
            raise UserError("--input, --interactor, --runs and --method need a CANDIDATE")
        with shell.working() as options:
            attacked = hack_package(
                problem, ref=ref or (), spec=spec, gen=gen, validator=validator, checker=checker, save=save, **options
            )
        shell.show(attacked, hack_report.render_package)
        raise typer.Exit(EXIT_STATUS[attacked.status])
    with shell.working() as options:
        result = hack(
            problem,
            candidate,
            ref=ref or (),
            input=input,
            spec=spec,
            gen=gen,
            validator=validator,
            checker=checker,
            interactor=interactor,
            save=save,
            method=method,
            runs=runs,
            **options,
        )
    shell.show(result, hack_report.render)
    raise typer.Exit(EXIT_STATUS[result.status])
