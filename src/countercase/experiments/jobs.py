"""One item's work, as it is done by a thread here or by a process on another machine."""

import time
from copy import replace
from dataclasses import dataclass
from typing import Any, cast

from countercase.commands.workspace import Options, model_from, with_options
from countercase.errors import CountercaseError
from countercase.experiments.items import Item
from countercase.experiments.metrics import counted
from countercase.experiments.records import Failure, Record
from countercase.experiments.settings import Settings
from countercase.experiments.tasks import contest, repair, select, solve, verify
from countercase.experiments.tasks.assignment import Assignment, prepare
from countercase.judging.judge import Judge
from countercase.judging.runner import Runner
from countercase.judging.submissions import with_derived_time_limit
from countercase.llm.meter import Metered
from countercase.llm.model import Model, Usage
from countercase.progress import silent

_TASKS = {"verify": verify, "select": select, "repair": repair, "solve": solve, "contest": contest}


@dataclass(frozen=True)
class ItemJob:
    """The methods of an item run together, so that they are given the same programs."""

    item: Item
    seed: int
    methods: tuple[str, ...]
    settings: Settings
    model: str | Model | None
    base_url: str | None

    def failure(self, method: str, error: BaseException) -> Failure:
        reason = str(error) if isinstance(error, CountercaseError) else f"{type(error).__name__}: {error}"
        return Failure(item=self.item.id, method=method, seed=self.seed, reason=reason)

    def failures(self, error: BaseException) -> list[Record | Failure]:
        return [self.failure(method, error) for method in self.methods]


def run_job(job: ItemJob, runner: Runner) -> list[Record | Failure]:
    """Any error costs only its own item, which the next resume tries again."""
    try:
        author = _connect(job) if job.settings.draw else None
        assignment = prepare(_under_its_limits(job, runner), job.settings, runner, author, job.seed)
    except Exception as error:
        return job.failures(error)
    lines: list[Record | Failure] = []
    for method in job.methods:
        try:
            lines.append(_run_method(job, assignment, method, runner))
        except Exception as error:
            lines.append(job.failure(method, error))
    return lines


def _under_its_limits(job: ItemJob, runner: Runner) -> Item:
    """The user's limits, else the problem's, which a package may leave to be measured from its own solutions."""
    rules = cast(Options, job.settings.model_dump(include={"time_limit", "memory_limit", "python", "compiler", "std"}))
    judge = with_derived_time_limit(Judge(with_options(job.item.row.problem, rules), runner), silent)
    return replace(job.item, row=replace(job.item.row, problem=judge.problem))


def _run_method(job: ItemJob, assignment: Assignment, name: str, runner: Runner) -> Record:
    task, method, row = _TASKS[job.settings.task], job.settings.methods[name], job.item.row
    model = _connect(job) if method.needs_model else None
    options: Options = {"runner": runner, "seed": job.seed, "budget": job.settings.budget, "model": model}
    started = time.monotonic()
    result = task.call(assignment, method.arguments, options)
    costs: dict[str, float | None] = {"seconds": time.monotonic() - started}
    if job.model:
        usage = model.usage if model else Usage()
        costs |= {"tokens": usage.tokens, "calls": usage.calls}
    finding = task.assess(assignment, result)
    finding.counts |= counted(costs)
    place: dict[str, Any] = {"item": job.item.id, "row": row.id, "problem": row.problem.name, "split": row.split}
    return Record(**dict(finding), **place, method=name, seed=job.seed, statement=row.problem.statement.text)


def _connect(job: ItemJob) -> Metered | None:
    """Anew for each method, so that a resumed item replays its own cached replies from the first."""
    model = model_from({"model": job.model, "base_url": job.base_url})
    return Metered(model, max_tokens=job.settings.max_tokens, max_calls=job.settings.max_calls) if model else None
