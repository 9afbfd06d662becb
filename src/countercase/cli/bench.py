"""`countercase bench`."""

from typing import TYPE_CHECKING, Annotated, cast

import typer

from countercase.cli.blocks import print_lines
from countercase.cli.options import count_option
from countercase.cli.shell import BUDGET, MODEL, RUNNING, Shell, printable, shared

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.experiments.summary import BenchResult

_SHOWN_FAILURES = 5


@shared(RUNNING, BUDGET, MODEL)
def command(
    shell: Shell,
    task: Annotated[str, typer.Argument(metavar="TASK", help="verify, select, repair, solve or contest.")],
    data: Annotated[str, typer.Argument(metavar="DATA", help="A file, a folder, or hf: and a place on the hub.")],
    out: Annotated[str, typer.Option(metavar="RUN", help="The run's folder. The same command resumes it.")],
    method: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A method to run. Repeatable.")] = None,
    preset: Annotated[str | None, typer.Option(metavar="NAME", help="The methods of a paper's table.")] = None,
    limit: Annotated[int | None, count_option("Run only the first N items.")] = None,
    spread: Annotated[bool, typer.Option("--spread", help="Take those N evenly from the whole data set.")] = False,
    per_split: Annotated[int | None, count_option("Problems from each difficulty.")] = None,
    per_problem: Annotated[int | None, count_option("Accepted programs, and wrong ones, from each problem.")] = None,
    candidates: Annotated[str | None, typer.Option(metavar="KIND", help="all, pseudo-correct or accepted.")] = None,
    pool: Annotated[int | None, count_option("Programs in a pool. Default: 16.")] = None,
    draw: Annotated[bool, typer.Option("--draw", help="Have the model write the pools.")] = False,
    reference: Annotated[bool, typer.Option("--reference", help="Give the method an accepted program.")] = False,
    seeds: Annotated[int, count_option("Run each item with N seeds, from --seed up.")] = 1,
    parallel: Annotated[int | None, count_option("Items run at once. Default: 1, or 8 with a model.")] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the items on this Ray cluster.")] = None,
) -> None:
    """Run an experiment over a data set, and score it."""
    from countercase.experiments.bench import bench
    from countercase.experiments.settings import Candidates, Task

    with shell.working() as options:
        result = bench(
            cast(Task, task),
            data,
            out=out,
            methods=method or (),
            preset=preset,
            limit=limit,
            spread=spread,
            per_split=per_split,
            per_problem=per_problem,
            candidates=cast(Candidates | None, candidates),
            pool=pool,
            draw=draw,
            reference=reference,
            seeds=seeds,
            parallel=parallel,
            ray=ray,
            **options,
        )
    shell.show(result, _render)


def _render(console: Console, result: BenchResult) -> None:
    import shlex

    from rich.table import Table

    from countercase.experiments.metrics import METRICS
    from countercase.experiments.scores import ALL

    for method, finished in result.records.items():
        console.print(printable(f"{method}: {finished} items, {result.errors[method]} errors"), style="bold")
        table = Table("", "value", "95% interval", "of", box=None, header_style="dim")
        for score in result.scores:
            if (score.split, score.method) == (ALL, method):
                table.add_row(METRICS[score.metric].title, score.shown, score.shown_interval, str(score.count))
        console.print(table, "")
    for score in result.headline_comparisons:
        pair = f"{score.method} against {score.baseline}"
        console.print(printable(f"{METRICS[score.metric].title}, {pair}: {score.shown} ({score.shown_interval})"))
    for reason, count in result.passed_over.items():
        console.print(f"Passed over: {count} {reason}.")
    if result.failures:
        console.print(f"Not scored: {result.bad_rows} bad rows and {sum(result.errors.values())} errors.", style="red")
    for failure in result.failures[:_SHOWN_FAILURES]:
        console.print(printable(f"  {failure.item}: {failure.reason}"))
    print_lines(console, [f"See it all: countercase report {shlex.quote(str(result.run))} --out report.html"])
