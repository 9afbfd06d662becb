"""`countercase curate`."""

from typing import TYPE_CHECKING, Annotated

import typer

from countercase.cli.blocks import print_lines
from countercase.cli.shell import RUNNING, Shell, shared

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.rl.curate import CurateResult

_SHOWN_ERRORS = 5


@shared(RUNNING)
def command(
    shell: Shell,
    data: Annotated[list[str], typer.Argument(metavar="DATA...", help="Data sets, folders of problems, or runs.")],
    out: Annotated[str, typer.Option(metavar="SET", help="The folder to write. It keeps the verdicts.")],
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="DATA", help="Evaluation problems to keep out. May be repeated.")
    ] = None,
    size: Annotated[int, typer.Option(metavar="N", help="Candidates for training.")] = 20_000,
    per_problem: Annotated[int, typer.Option(metavar="N", help="The most candidates of one problem.")] = 5,
    validation_problems: Annotated[int, typer.Option(metavar="N", help="Problems held out, a fifth at most.")] = 100,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Read only the first N problems.")] = None,
) -> None:
    """Build a verifier's training and validation sets from judged programs."""
    from countercase.rl.curate import curate

    with shell.working() as options:
        result = curate(
            data,
            out,
            exclude=exclude or (),
            size=size,
            per_problem=per_problem,
            validation_problems=validation_problems,
            limit=limit,
            **options,
        )
    shell.show(result, _render)


def _render(console: Console, result: CurateResult) -> None:
    lines = [
        f"{split}: {report.tasks} candidates on {report.problems} problems"
        for split, report in (("train", result.train), ("validation", result.validation))
    ]
    lines += [f"not filled: {line}" for line in result.unfilled]
    lines += [f"passed over: {count} {reason}" for reason, count in result.passed_over.items()]
    lines += [f"error: {error.id}: {error.reason}" for error in result.errors[:_SHOWN_ERRORS]]
    if len(result.errors) > _SHOWN_ERRORS:
        lines.append(f"{len(result.errors)} errors in all; --json lists them")
    print_lines(console, [*lines, f"Judged {result.judged} programs. Wrote {result.out}"])
