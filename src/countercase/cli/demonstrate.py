"""`countercase demonstrate`."""

from typing import TYPE_CHECKING, Annotated, cast

import typer

from countercase.cli.blocks import print_lines
from countercase.cli.shell import BUDGET, JSON, WORKERS, Shell, shared

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.agents.calls import ToolSet
    from countercase.rl.demonstrations import DemonstrateResult


@shared(JSON, WORKERS, BUDGET)
def command(
    shell: Shell,
    data: Annotated[str, typer.Argument(metavar="SET", help="A folder from `curate`.")],
    tools: Annotated[str, typer.Option(metavar="NAME", help="published, engine or none.")] = "published",
    count: Annotated[int, typer.Option(metavar="N", help="Stop at this many.")] = 1000,
) -> None:
    """Add the engine's hacks to a training set, as episodes for a warm start."""
    from countercase.rl.demonstrations import demonstrate

    with shell.working() as options:
        result = demonstrate(data, tools=cast("ToolSet", tools), count=count, **options)
    shell.show(result, _render)


def _render(console: Console, result: DemonstrateResult) -> None:
    lines = [f"passed over {count}: {reason}" for reason, count in result.passed_over.items()]
    print_lines(console, [*lines, f"Wrote {result.hacks} hacks and {result.acceptances} acceptances to {result.out}"])
