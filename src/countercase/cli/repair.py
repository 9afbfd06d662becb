"""`countercase repair`."""

from typing import TYPE_CHECKING, Annotated

import typer

from countercase.cli.blocks import print_lines
from countercase.cli.options import Ref
from countercase.cli.shell import BUDGET, MODEL, RUNNING, ProblemArgument, Shell, shared
from countercase.cli.writing import Feedback, Output, check_output, write_output

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.agents.repair import Chain
    from countercase.commands.repair import RepairResult

_HEADLINES = {
    "survived": "Nothing to repair: the verifier accepts the program as it is.",
    "repaired": "Repaired: the verifier accepts this revision. That is evidence, not a proof.",
    "unverified": "Unverified: the best program passes every known input, but the verifier gave no verdict on it.",
    "unrepaired": "Not repaired: the best program seen still fails.",
}
_STOPS = {
    "accepted": "accepted",
    "undecided": "the verifier could not decide",
    "rounds": "out of rounds",
    "limit": "stopped at the limit on tokens or calls",
    "interrupted": "interrupted",
    None: "",
}


@shared(RUNNING, BUDGET, MODEL)
def command(
    shell: Shell,
    problem: ProblemArgument,
    candidates: Annotated[list[str], typer.Argument(metavar="CANDIDATE...", help="Programs to start from.")],
    output: Output = None,
    ref: Ref = None,
    feedback: Feedback = "counterexample",
    verifier: Annotated[str, typer.Option(metavar="NAME", help="engine, or arbiter as published.")] = "engine",
    chains: Annotated[int | None, typer.Option(metavar="N", help="Default: one for each candidate.")] = None,
    rounds: Annotated[int, typer.Option(metavar="N", help="The most revisions in a chain.")] = 8,
) -> None:
    """Revise a program against counterexamples until none is found. Your file is never changed."""
    from countercase.commands.repair import repair

    check_output(output)
    with shell.working() as options:
        result = repair(
            problem,
            candidates,
            ref=ref or (),
            feedback=feedback,
            verifier=verifier,
            chains=chains,
            rounds=rounds,
            **options,
        )
    shell.show(result, _render)
    write_output(output, result.source)
    raise typer.Exit(result.exit_status)


def _render(console: Console, result: RepairResult) -> None:
    lines = [
        result.diff,
        _HEADLINES[result.status],
        result.diagnosis,
        "" if result.diff or result.status != "unrepaired" else "No revision did better than the program as given.",
        *(f"Chain {number}: {_history(chain)}" for number, chain in enumerate(result.chains, 1)),
        f"Counterexamples: {len(result.counterexamples)}. Model calls: {result.calls}. Tokens: {result.tokens:,}.",
    ]
    print_lines(console, filter(None, lines))


def _history(chain: Chain) -> str:
    return f"{' > '.join(revision.verdict or '?' for revision in chain.revisions)} ({_STOPS[chain.stop]})"
