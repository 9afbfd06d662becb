"""Which program of a pool is right?"""

import zlib
from statistics import fmean
from typing import Any

from countercase.commands.select import SelectResult, select
from countercase.commands.workspace import Options
from countercase.experiments.metrics import counted
from countercase.experiments.records import Finding, as_stored
from countercase.experiments.tasks.assignment import Assignment


def call(assignment: Assignment, arguments: dict[str, Any], options: Options) -> SelectResult:
    # With one seed for all pools, chance would pick the same place in each.
    seeded: Options = {
        **options,
        "seed": zlib.crc32(f"{options['seed']} {assignment.item.id}".encode(errors="replace")),
    }
    return select(assignment.public, assignment.programs, **arguments, **seeded)


def assess(assignment: Assignment, result: SelectResult) -> Finding:
    judged = assignment.judged(assignment.programs)
    labels = [one.accepted for one in judged]
    winner = [program.name for program in assignment.programs].index(result.winner)
    plausible = [
        label for label, one in zip(labels, assignment.programs, strict=True) if assignment.passes_samples(one)
    ]
    by_chance = fmean(plausible or labels)
    values = {
        "pass@1": labels[winner],
        "pass_rate": assignment.referee.pass_rate(assignment.programs[winner])
        if assignment.item.row.hidden_tests
        else None,
        "best@k": any(labels),
        "random_pass@1": by_chance,
        "minority_pass@1": labels[winner] if 0 < by_chance < 0.5 else None,
    }
    summary = f"picked {'a right' if labels[winner] else 'a wrong'} program; {sum(labels)} of {len(labels)} are right"
    return Finding(summary=summary, counts=counted(values), result=as_stored(result), programs=judged)
