"""`countercase solve`."""

from typing import TYPE_CHECKING, Annotated

import typer

from countercase.cli.blocks import print_lines
from countercase.cli.options import Ref
from countercase.cli.shell import BUDGET, MODEL, RUNNING, ProblemArgument, Shell, shared
from countercase.cli.writing import Language, Output, check_output, write_output
from countercase.solving.settings import ABLATIONS, METHODS

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.commands.solve import SolveResult
    from countercase.solving.record import Attempt

_STOPS = {
    "survived": "Stopped early: it survived a full attack against an oracle. That is evidence, not a proof.",
    "passed": "Stopped early: this method has no attacker, so no later program could rank higher.",
    "rollouts": "Stopped after the last rollout. To go on, add --resume with more --rollouts.",
    "limit": "Stopped at the limit on time, tokens or calls. To go on, add --resume.",
    "interrupted": "Interrupted. To go on, add --resume.",
}


@shared(RUNNING, BUDGET, MODEL)
def command(
    shell: Shell,
    problem: ProblemArgument,
    output: Output = None,
    language: Language = "python",
    ref: Ref = None,
    gate: Annotated[
        str | None, typer.Option(metavar="'COMMAND {}'", help="A command that must accept each program.")
    ] = None,
    gate_reads: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="A file or folder that the gate may read.")
    ] = None,
    method: Annotated[str, typer.Option(metavar="NAME", help=f"One of {', '.join(METHODS)}.")] = "default",
    ablation: Annotated[list[str] | None, typer.Option(metavar="NAME", help=f"Any of {', '.join(ABLATIONS)}.")] = None,
    rollouts: Annotated[int | None, typer.Option(metavar="N", help="The solver's rollouts. Default: 16.")] = None,
    width: Annotated[int | None, typer.Option(metavar="N", help="Programs for each rollout. Default: 3.")] = None,
    attacker_rollouts: Annotated[int | None, typer.Option(metavar="N", help="For each rollout. Default: 2.")] = None,
    pool_size: Annotated[int | None, typer.Option(metavar="N", help="Programs under attack. Default: 8.")] = None,
    max_seconds: Annotated[float | None, typer.Option(metavar="SECONDS", help="Stop after this long.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the last search with these options.")] = False,
    save: Annotated[bool, typer.Option("--save", help="Add the proven tests to the problem's folder.")] = False,
) -> None:
    """Search for a correct program, while an attacker tries to break each one."""
    from countercase.commands.solve import solve

    check_output(output)
    with shell.working() as options:
        result = solve(
            problem,
            method=method,
            ablations=ablation or (),
            language=language,
            ref=ref or (),
            gate=gate,
            gate_reads=gate_reads or (),
            rollouts=rollouts,
            width=width,
            attacker_rollouts=attacker_rollouts,
            pool_size=pool_size,
            max_seconds=max_seconds,
            resume=resume,
            save=save,
            **options,
        )
    shell.show(result, _render)
    write_output(output, result.source)
    raise typer.Exit(result.exit_status)


def _render(console: Console, result: SolveResult) -> None:
    standing = [test for test in result.tests if not test.withdrawn]
    proven = sum(test.proven for test in standing)
    lines = ["The model wrote no program."]
    if result.best is not None:
        best = result.programs[result.best]
        lines = [best.source, _standing(best, len(standing))]
    lines += [
        _STOPS[result.stop],
        f"Rollouts: {result.rollouts}. Programs: {len(result.programs)}. Tests: {len(standing)} ({proven} proven), "
        f"and {len(result.tests) - len(standing)} withdrawn. Model calls: {result.calls}. Tokens: {result.tokens:,}.",
        *(f"Saved {path}" for path in result.saved),
    ]
    if proven and not result.saved:
        lines.append("To add the proven tests to the problem, run again with --resume --save.")
    print_lines(console, lines)


def _standing(best: Attempt, tests: int) -> str:
    if best.gated:
        return "No program got through the gate. This one passes the samples."
    if best.complaint:
        return f"No program passed all the given tests. This one passes {best.public_rate:.0%} of them."
    if best.failures and not best.killed:
        return f"This program is suspect: it fails {len(best.failures)} of {tests} tests, but none that is proven."
    if best.failures:
        return f"Every program failed. This one passes the samples, and fails {len(best.failures)} of {tests} tests."
    return "This program passes the samples" + (" and every test that was found." if tests else ".")
