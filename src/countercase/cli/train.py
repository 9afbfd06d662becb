"""`countercase train`."""

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from countercase.cli.blocks import print_lines
from countercase.cli.options import count_option
from countercase.cli.shell import JSON, WORKERS, Shell, shared

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.rl.plan import TrainResult


@shared(JSON, WORKERS)
def command(
    shell: Shell,
    data: Annotated[str, typer.Argument(metavar="SET", help="A folder from `curate`.")],
    model: Annotated[str, typer.Option(metavar="NAME", help="A model on the Hugging Face hub, or its folder.")],
    out: Annotated[str, typer.Option(metavar="RUN", help="The run's folder. The same command resumes it.")],
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="YAML with any setting, and TRL's own under `trl`.")
    ] = None,
    steps: Annotated[int | None, count_option("GRPO steps. Default: 500.")] = None,
    warm_steps: Annotated[int | None, count_option("Supervised steps on the demonstrations first. Default: 0.")] = None,
    groups: Annotated[int | None, count_option("Candidates in a step, on each process. Default: 8.")] = None,
    group_size: Annotated[int | None, count_option("Episodes on each candidate. Default: 8.")] = None,
    tokens: Annotated[int | None, count_option("An episode's budget after its prompt. Default: 24576.")] = None,
    validate_every: Annotated[int | None, count_option("Steps between checkpoints. Default: 20.")] = None,
    tools: Annotated[str | None, typer.Option(metavar="NAME", help="published (default), engine or none.")] = None,
    false_accept_penalty: Annotated[
        float | None, typer.Option("--lambda", metavar="X", help="The cost of accepting a wrong program. Default: 0.")
    ] = None,
    verdict_only: Annotated[bool, typer.Option("--verdict-only", help="The ablation: pay only the verdict.")] = False,
    seed: Annotated[int | None, count_option("Default: 0.")] = None,
) -> None:
    """Train a verifier with GRPO."""
    from countercase.rl.train import train

    given = {
        "steps": steps,
        "warm_steps": warm_steps,
        "groups": groups,
        "group_size": group_size,
        "tokens": tokens,
        "validate_every": validate_every,
        "tools": tools,
        "false_accept_penalty": false_accept_penalty,
        "verdict_only": verdict_only or None,
        "seed": seed,
    }
    # The training libraries print as they please, and standard output is for the result.
    with shell.working() as options, redirect_stdout(sys.stderr):
        settings: dict[str, Any] = {**given, **options}
        result = train(data, out, model=model, config=config, **settings)
    if os.environ.get("RANK", "0") == "0":  # A launcher runs this command once for each GPU.
        shell.show(result, _render)


def _render(console: Console, result: TrainResult) -> None:
    best = f"Best, with a validation hack rate of {result.hack_rate:.1%}: {result.best}"
    print_lines(console, [f"Trained to step {result.steps}. Log: {result.log}", best])
