"""Run a task's methods over a data set."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Unpack, get_args

from countercase.commands.workspace import DEFAULT_BUDGET, Options, check_counts, check_options, listed
from countercase.errors import Fault, UserError
from countercase.experiments.data.read import fingerprint
from countercase.experiments.data.row import BadRow
from countercase.experiments.folder import RunFolder, RunWriter
from countercase.experiments.items import chosen_items
from countercase.experiments.jobs import ItemJob
from countercase.experiments.methods import METHODS, default_method, method_named, preset_named
from countercase.experiments.records import Failure, Record
from countercase.experiments.settings import Candidates, Settings, Task
from countercase.experiments.summary import BenchResult, summarise
from countercase.experiments.workers import Lines, local_workers, ray_workers
from countercase.progress import Progress, silent

_ITEMS_AT_ONCE_WITH_A_MODEL = 8
_FAILED_PROBLEMS_IN_A_ROW = 10


def bench(
    task: Task,
    data: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str],
    methods: Sequence[str] = (),
    preset: str | None = None,
    limit: int | None = None,
    spread: bool = False,
    per_split: int | None = None,
    per_problem: int | None = None,
    candidates: Candidates | None = None,
    pool: int | None = None,
    draw: bool = False,
    reference: bool = False,
    seeds: int = 1,
    parallel: int | None = None,
    ray: str | None = None,
    **options: Unpack[Options],
) -> BenchResult:
    """Start the run in the folder `out`, or resume it, and score it. Budgets and limits on tokens are for each item."""
    data, folder = os.fspath(data), RunFolder(out)
    counts = {"limit": limit, "per_split": per_split, "per_problem": per_problem, "pool": pool}
    check_options(options)
    check_counts(**counts, seeds=seeds, parallel=parallel)
    given = counts | {"spread": spread, "candidates": candidates, "draw": draw, "reference": reference}
    chosen = {name: value for name, value in given.items() if value}
    settings = _settings(task, data, listed(methods), preset, seeds, chosen, options)
    # Searches are timed by the clock, so items share the cores only where they mostly wait for a model.
    at_once = parallel or (_ITEMS_AT_ONCE_WITH_A_MODEL if settings.model else 1)
    opening = ray_workers(ray, options, parallel) if ray else local_workers(options, at_once)
    passed_over = Counter[str]()
    with opening as workers, folder.writing(data, settings) as writer:
        jobs = _pending_jobs(data, settings, writer, passed_over, options)
        _keep(workers.run(jobs), writer, options.get("progress") or silent)
        writer.finish(dict(passed_over))
    return _checked(summarise(folder))


def _settings(
    task: Task, data: str, names: Sequence[str], preset: str | None, seeds: int, given: dict[str, Any], options: Options
) -> Settings:
    if task not in METHODS:
        raise UserError(f"unknown task {task!r}: choose from {', '.join(METHODS)}")
    model, first_seed = options.get("model"), options.get("seed") or 0
    if preset:
        chosen = preset_named(preset, task)
        names, given = names or chosen.methods, chosen.settings | given
    methods = {name: method_named(name, task) for name in names or [default_method(task, model is not None)]}
    if given.get("candidates", "all") not in get_args(Candidates):
        raise UserError(f"--candidates must be one of {', '.join(get_args(Candidates))}")
    if given.get("draw") and task not in ("select", "repair"):
        raise UserError(f"--draw is for select and repair, not {task}")
    if given.get("reference") and task in ("select", "contest"):
        raise UserError(f"{task} takes no reference")
    users = [name for name, method in methods.items() if method.needs_model] + ["--draw"] * given.get("draw", False)
    if users and model is None:
        raise UserError(f"{task} with {users[0]} needs a model: name one with --model, and its server with --base-url")
    return Settings(
        task=task,
        data_fingerprint=fingerprint(data),
        methods=methods,
        seeds=tuple(range(first_seed, first_seed + seeds)),
        model=(model if isinstance(model, str) else model.name) if users and model else None,
        budget=options.get("budget") or DEFAULT_BUDGET,
        time_limit=options.get("time_limit"),
        memory_limit=options.get("memory_limit"),
        python=options.get("python"),
        compiler=options.get("compiler"),
        std=options.get("std"),
        max_tokens=options.get("max_tokens"),
        max_calls=options.get("max_calls"),
        **given,
    )


def _pending_jobs(
    data: str, settings: Settings, writer: RunWriter, passed_over: Counter[str], options: Options
) -> Iterator[ItemJob]:
    model = options.get("model") if settings.model else None
    base_url = options.get("base_url") or os.environ.get("OPENAI_BASE_URL")
    for item in chosen_items(data, settings, passed_over):
        if isinstance(item, BadRow):
            writer.add(Failure(item=item.id, reason=item.reason))
            continue
        for seed in settings.seeds:
            if methods := tuple(name for name in settings.methods if not writer.has(item.id, name, seed)):
                yield ItemJob(item, seed, methods, settings, model, base_url)


def _keep(results: Iterator[tuple[ItemJob, Lines]], writer: RunWriter, progress: Progress) -> None:
    """Write each result as it comes, and stop when so many problems fail that the cause must be a shared one."""
    finished = errors = 0
    failing: dict[str | None, set[str]] = {}
    for job, lines in results:
        writer.add(*lines)
        for line in lines:
            if isinstance(line, Record):
                finished += 1
                failing.pop(line.method, None)
                continue
            errors += 1
            rows = failing.setdefault(line.method, set())
            if not writer.failed_before(line):
                rows.add(job.item.row.id)
            if len(rows) == _FAILED_PROBLEMS_IN_A_ROW:
                raise Fault(
                    f"stopped, as {len(rows)} problems in a row failed; the same command resumes: {line.reason}"
                )
        progress(f"{finished} finished and {errors} errors so far; the last was {job.item.id}")


def _checked(result: BenchResult) -> BenchResult:
    if any(result.records.values()):
        return result
    if errors := [failure for failure in result.failures if failure.method]:
        raise Fault(f"no item could be run; {errors[0].item}: {errors[0].reason}")
    reasons = [f"{count} {reason}" for reason, count in result.passed_over.items()]
    if result.bad_rows:
        reasons.append(f"{result.bad_rows} bad rows, such as {result.failures[0].item}: {result.failures[0].reason}")
    raise UserError(f"{result.data} has no items for {result.task}: {'; '.join(reasons) or 'it is empty'}")
