"""The verifiers that a repair can use, and what the programmer is told of their findings."""

from collections.abc import Callable
from copy import replace
from dataclasses import dataclass

from countercase.agents.assisted import attack_with_model
from countercase.agents.contest_judge import CappedJudge
from countercase.agents.episode import Episode
from countercase.agents.programmer import Feedback
from countercase.agents.transcript import Transcript
from countercase.agents.verifier import verify
from countercase.attack.arena import Arena
from countercase.attack.outcome import Counterexample, Outcome
from countercase.errors import UserError
from countercase.llm.model import Model
from countercase.problem.model import Program, Subtask, Verdict


@dataclass(frozen=True)
class Assessment:
    verdict: Verdict | None
    """AC accepts the program. None means that the verifier could not decide."""
    diagnosis: str = ""
    generator: str = ""
    counterexample: Counterexample | None = None


type Verifier = Callable[[Arena, Program], Assessment]


def assessment_of(outcome: Outcome) -> Assessment:
    found = outcome.counterexample
    return Assessment(outcome.verdict, outcome.diagnosis, found.generator if found else "", found)


def by_engine(arena: Arena, program: Program, *, model: Model, budget: float, seed: int) -> Assessment:
    """Surviving is acceptance only if outputs were checked, or else the agent vouches for the program."""
    played: list[Transcript] = []
    outcome = attack_with_model(arena, program, model, budget=budget, seed=seed, record=played.append)
    vouched = any(transcript.claim and transcript.claim.verdict == Verdict.AC for transcript in played)
    if outcome.status == "survived" and not (vouched or met_an_oracle(arena, outcome)):
        return Assessment(None, outcome.diagnosis)
    return assessment_of(outcome)


def met_an_oracle(arena: Arena, outcome: Outcome) -> bool:
    """Whether an attack checked outputs on more than the samples."""
    return (arena.has_oracle or bool(arena.problem.interactor)) and outcome.compared > len(arena.problem.tests)


def by_arbiter(arena: Arena, program: Program, *, model: Model, seed: int) -> Assessment:
    """As published: the agent's word is taken, and nothing checks its input."""
    claim = verify(Episode(arena.judge, program, tools="published"), model, seed=seed).claim
    if claim is None:
        return Assessment(None, "The model gave no verdict.")
    return Assessment(claim.verdict, claim.diagnosis, claim.generator or "")


def by_judge(_arena: Arena, program: Program, *, judge: CappedJudge, subtask: Subtask | None) -> Assessment:
    """The baseline: a submission, of which only the verdict is known."""
    marks = judge.submit(program)
    return Assessment(marks.subtask_verdicts.get(subtask.name, marks.verdict) if subtask else marks.verdict)


def feedback_parts(name: str) -> str:
    """The letters of what is shown: Verdict, Diagnosis, the generator X, and the shrunk Input with both outputs."""
    named = {"counterexample": "VDI", "judge": "V"}
    letters = name.upper().replace("+", "")
    if name in named or (letters and set(letters) <= set("VDX")):
        return named.get(name, letters)
    raise UserError(f"unknown feedback {name!r}: choose counterexample, judge, or any mix of V, D and X, such as VD")


def feedback_on(assessment: Assessment, parts: str) -> Feedback:
    feedback = Feedback(
        verdict=assessment.verdict if "V" in parts else None,
        diagnosis=assessment.diagnosis if "D" in parts else "",
        generator=assessment.generator if "X" in parts else "",
    )
    if "I" in parts and (found := assessment.counterexample):
        return replace(feedback, input=found.input, expected=found.expected, actual=found.actual)
    # Without an input to show, the generator is the nearest thing.
    return replace(feedback, generator=assessment.generator) if "I" in parts else feedback
