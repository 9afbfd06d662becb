"""Options that several of the attacking commands take."""

from typing import Annotated

import typer

Ref = Annotated[list[str] | None, typer.Option(metavar="FILE", help="A program to trust, however slow. Repeatable.")]
SpecFile = Annotated[str | None, typer.Option("--spec", metavar="FILE", help="A spec, in place of the inferred one.")]
Gen = Annotated[str | None, typer.Option(metavar="FILE", help="A generator; its argument is a seed.")]
Validator = Annotated[str | None, typer.Option(metavar="FILE", help="A testlib, ICPC or .ctd input validator.")]
Checker = Annotated[str | None, typer.Option(metavar="FILE", help="A testlib or ICPC checker.")]
