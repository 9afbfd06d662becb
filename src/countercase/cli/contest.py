"""`countercase contest`."""

from typing import TYPE_CHECKING, Annotated

import typer

from countercase.cli.blocks import print_lines
from countercase.cli.shell import BUDGET, MODEL, RUNNING, ProblemArgument, Shell, shared
from countercase.cli.writing import Feedback, Language, Output, check_output, write_output

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.commands.contest import ContestResult


@shared(RUNNING, BUDGET, MODEL)
def command(
    shell: Shell,
    problem: ProblemArgument,
    output: Output = None,
    language: Language = "python",
    feedback: Feedback = "counterexample",
    verifier: Annotated[
        str | None, typer.Option(metavar="NAME", help="engine or arbiter. Default: arbiter if there are subtasks.")
    ] = None,
    chains: Annotated[int, typer.Option(metavar="N", help="Chains for each subtask.")] = 50,
    rounds: Annotated[int, typer.Option(metavar="N", help="The most revisions in a chain.")] = 5,
    submissions: Annotated[int, typer.Option(metavar="N", help="The cap on submissions to the official tests.")] = 50,
) -> None:
    """Write and repair programs for each subtask, and submit them to the official tests under a cap."""
    from countercase.commands.contest import contest

    check_output(output)
    with shell.working() as options:
        result = contest(
            problem,
            chains=chains,
            rounds=rounds,
            submissions=submissions,
            feedback=feedback,
            verifier=verifier,
            language=language,
            **options,
        )
    shell.show(result, _render)
    write_output(output, result.source)


def _render(console: Console, result: ContestResult) -> None:
    lines = [result.source or "The model wrote no program."]
    for name, chains in result.subtasks.items():
        stops = [chain.stop for chain in chains]
        cut = stops.count("limit") + stops.count("interrupted")
        lines.append(f"Subtask {name}: {stops.count('accepted')} of {len(chains)} chains accepted, {cut} cut short.")
    lines += [
        f"Score: {result.score:g}, with {len(result.submissions)} of {result.cap} submissions.",
        f"Expected score under the cap: {result.expected_score:.2f}.",
        f"Model calls: {result.calls}. Tokens: {result.tokens:,}.",
    ]
    print_lines(console, lines)
