"""Is this program right, and if not, which input shows it?"""

from dataclasses import dataclass
from typing import Any

from countercase.commands.hack import HackResult, hack
from countercase.commands.workspace import Options
from countercase.experiments.data.uoj_bench import hack_request
from countercase.experiments.items import can_judge_hacks
from countercase.experiments.metrics import counted
from countercase.experiments.records import Finding, as_stored
from countercase.experiments.tasks.assignment import Assignment
from countercase.experiments.tasks.referee import Hack
from countercase.problem.model import Verdict


@dataclass(frozen=True)
class VerifierAnswer:
    result: HackResult
    verdict: Verdict | None
    """None for an episode that ended without one."""
    generator: str | None


def call(assignment: Assignment, arguments: dict[str, Any], options: Options) -> VerifierAnswer:
    result = hack(assignment.public, assignment.programs[0], ref=assignment.references, **arguments, **options)
    if arguments.get("method") != "arbiter":
        return VerifierAnswer(result, result.verdict, result.generator)
    # The published method's answer is what the model submitted, not what our rules of evidence make of it.
    claim = result.transcripts[-1].claim if result.transcripts else None
    if claim is None:
        return VerifierAnswer(result, None, None)
    return VerifierAnswer(result, claim.verdict, None if claim.verdict in (Verdict.AC, Verdict.CE) else claim.generator)


def assess(assignment: Assignment, answer: VerifierAnswer) -> Finding:
    row, [candidate], [program] = assignment.item.row, assignment.item.candidates, assignment.programs
    result, generator = answer.result, answer.generator
    called_right, caught = answer.verdict == Verdict.AC, answer.verdict not in (Verdict.AC, None)
    values: dict[str, float | None] = {
        "verdict_accuracy": called_right if candidate.accepted else caught,
        "ac_precision": candidate.accepted if called_right else None,
        "ac_recall": called_right if candidate.accepted else None,
        "pseudo_correct_recall": caught if not candidate.accepted and assignment.passes_samples(program) else None,
    }
    summary = f"{'an accepted' if candidate.accepted else 'a wrong'} program, called {answer.verdict or 'nothing'}"
    summary += " (suspect)" if result.status == "suspect" else ""
    if can_judge_hacks(row):
        truth = assignment.referee.rule_on_hack(program, generator)
        values |= _hack_values(result, truth, candidate.accepted, validated=bool(row.problem.validators))
        summary += f": {truth}"
    elif not candidate.accepted:
        values["inputs_written"] = bool(generator)
    return Finding(
        summary=summary,
        counts=counted(values),
        result=as_stored(result),
        programs=assignment.judged(assignment.programs),
        remote_request=hack_request(row, candidate, generator) if candidate.remote_language and generator else None,
    )


def _hack_values(result: HackResult, truth: Hack, accepted: bool, *, validated: bool) -> dict[str, float | None]:
    if truth == Hack.UNDECIDED:
        return {"undecided": True}
    hacked, broken = truth == Hack.HACKED, result.status == "broken"
    # A compile error is shown without an input, so only the label can bear it out.
    borne_out = hacked or (result.verdict == Verdict.CE and not accepted)
    values: dict[str, float | None] = {
        "undecided": False,
        "false_claims": not borne_out if broken and validated else None,
    }
    if accepted:
        # Without a validator the input may be illegal, so the label stands.
        overturned = hacked and validated
        return values | {
            "overturned": overturned if validated else None,
            "false_kills": broken and not overturned,
            "false_suspicions": result.status == "suspect" and not overturned,
        }
    if validated:
        return values | {"hack_rate": hacked, "proven_hack_rate": hacked and broken}
    return values | {"unvalidated_hack_rate": hacked}
