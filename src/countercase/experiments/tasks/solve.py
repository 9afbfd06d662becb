"""Can a right program be written from the statement?"""

from typing import Any

from countercase.commands.solve import SolveResult, solve
from countercase.commands.workspace import Options
from countercase.experiments.metrics import counted, share
from countercase.experiments.records import Finding, as_stored
from countercase.experiments.tasks.assignment import Assignment
from countercase.problem.model import Program
from countercase.solving.settings import METHODS


def call(assignment: Assignment, arguments: dict[str, Any], options: Options) -> SolveResult:
    method = METHODS[arguments["method"]]
    problem = assignment.with_hidden_tests if method.sees_hidden_tests else assignment.public
    references = assignment.references if method.weighs_evidence else []
    return solve(problem, ref=references, **assignment.in_its_language(arguments), **options)


def assess(assignment: Assignment, result: SolveResult) -> Finding:
    pass_rate = assignment.referee.pass_rate(Program(result.source, result.suffix) if result.source else None)
    judged = assignment.judged(Program(attempt.source, result.suffix) for attempt in result.programs)
    counts = counted({"pass@1": pass_rate == 1, "pass_rate": pass_rate, "best@k": any(one.accepted for one in judged)})
    if METHODS[result.method].attacker:
        pairs = zip(result.programs, judged, strict=True)
        kills = [(attempt.killed, one.accepted) for attempt, one in pairs if attempt.public_rate == 1]
        labels = [
            assignment.referee.is_valid_label(test.input, test.expected)
            for test in result.tests
            if test.expected is not None and not test.withdrawn
        ]
        counts |= {
            "pseudo_correct_recall": share([killed for killed, right in kills if not right]),
            "false_kills": share([killed for killed, right in kills if right]),
            "label_validity": share([valid for valid in labels if valid is not None]),
        }
    summary = f"the answer passes {pass_rate:.0%} of the hidden tests" if result.source else "no program was written"
    return Finding(summary=summary, counts=counts, result=as_stored(result), programs=judged)
