"""Options that several commands take."""

from typing import Annotated, Any

import typer

Ref = Annotated[list[str] | None, typer.Option(metavar="FILE", help="A program to trust, however slow. Repeatable.")]
SpecFile = Annotated[str | None, typer.Option("--spec", metavar="FILE", help="A spec, in place of the inferred one.")]
Gen = Annotated[str | None, typer.Option(metavar="FILE", help="A generator; its argument is a seed.")]
Validator = Annotated[str | None, typer.Option(metavar="FILE", help="A testlib, ICPC or .ctd input validator.")]
Checker = Annotated[str | None, typer.Option(metavar="FILE", help="A testlib or ICPC checker.")]
Interactor = Annotated[str | None, typer.Option(metavar="FILE", help="A testlib or ICPC interactor.")]
OutFile = Annotated[str | None, typer.Option("--out", metavar="FILE", help="A new file, in place of standard output.")]


def count_option(help: str) -> Any:
    return typer.Option(metavar="N", help=help)
