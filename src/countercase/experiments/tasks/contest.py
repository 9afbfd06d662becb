"""How many points are earned under a cap on submissions to the real judge?"""

from typing import Any

from countercase.commands.contest import ContestResult, contest
from countercase.commands.workspace import Options
from countercase.experiments.metrics import counted
from countercase.experiments.records import Finding, as_stored
from countercase.experiments.tasks.assignment import Assignment


def call(assignment: Assignment, arguments: dict[str, Any], options: Options) -> ContestResult:
    return contest(assignment.with_hidden_tests, **assignment.in_its_language(arguments), **options)


def assess(_assignment: Assignment, result: ContestResult) -> Finding:
    counts = counted({"contest_score": result.expected_score})
    return Finding(summary=f"an expected score of {result.expected_score:.1f}", counts=counts, result=as_stored(result))
