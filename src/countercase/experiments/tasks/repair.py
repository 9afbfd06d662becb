"""Can a wrong program be made right?"""

from typing import Any

from countercase.commands.repair import RepairResult, repair
from countercase.commands.workspace import Options
from countercase.experiments.metrics import counted
from countercase.experiments.records import Finding, as_stored
from countercase.experiments.tasks.assignment import Assignment
from countercase.problem.model import Program


def call(assignment: Assignment, arguments: dict[str, Any], options: Options) -> RepairResult:
    problem = assignment.with_hidden_tests if arguments.get("feedback") == "judge" else assignment.public
    return repair(problem, assignment.programs, ref=assignment.references, **arguments, **options)


def assess(assignment: Assignment, result: RepairResult) -> Finding:
    answer = Program(result.source, result.suffix)
    pass_rate = assignment.referee.pass_rate(answer)
    ends = [Program(chain.revisions[-1].source, result.suffix) for chain in result.chains]
    first, *others = judged = assignment.judged([answer, *ends])
    values = {"pass@1": first.accepted, "pass_rate": pass_rate, "best@k": any(one.accepted for one in judged)}
    right = sum(one.accepted for one in others)
    summary = f"the answer is {'right' if first.accepted else 'wrong'}; {right} of {len(others)} chains end right"
    return Finding(summary=summary, counts=counted(dict(values)), result=as_stored(result), programs=judged)
