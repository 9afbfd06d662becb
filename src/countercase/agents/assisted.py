"""Attacking a candidate with a model's help, under the rules of evidence."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import replace

from countercase.agents.authors import equip
from countercase.agents.calls import ToolSet
from countercase.agents.episode import Episode
from countercase.agents.generators import BadGenerator, generated_input
from countercase.agents.transcript import Claim, Transcript
from countercase.agents.verifier import verify
from countercase.agents.written_specs import WrittenSpec
from countercase.attack.arena import Arena
from countercase.attack.case import Case
from countercase.attack.findings import as_case, compile_error, examine
from countercase.attack.outcome import Counterexample, Outcome
from countercase.attack.search import attack
from countercase.evidence.legs import Leg
from countercase.inputs.spec import SpecError
from countercase.llm.model import LimitReached, Model
from countercase.llm.templates import clip
from countercase.problem.model import Program, Verdict, read_data
from countercase.progress import Progress, silent

type Recorder = Callable[[Transcript], object]

SHARE_OF_BUDGET_WITHOUT_ORACLE = 0.3
"""Until brute forces are written, the engine can find only crashes and exceeded limits, and those show early."""

_NOTHING_TRIED = Outcome("survived", Verdict.AC, "")
_QUOTED_CHARACTERS = 1000
_STOPS = {
    "turns": "ran out of turns",
    "tokens": "ran out of tokens",
    "time": "ran out of time",
    "bad_replies": "made no usable tool call",
}


def attack_with_model(
    arena: Arena,
    candidate: Program,
    model: Model,
    *,
    budget: float,
    seed: int = 0,
    start: Sequence[bytes] = (),
    progress: Progress = silent,
    record: Recorder | None = None,
) -> Outcome:
    """Cheapest first: the engine, then the engine with written tools, then the agent for what survives."""
    first_budget = budget if arena.has_oracle else budget * SHARE_OF_BUDGET_WITHOUT_ORACLE
    outcome = attack(arena, candidate, budget=first_budget, seed=seed, start=start, progress=progress)
    if outcome.status == "broken":
        return outcome
    try:
        equipped = equip(arena, model, seed=seed, progress=progress)
        if equipped is not arena:
            start = [*start, outcome.counterexample.input] if outcome.counterexample else start
            again = attack(equipped, candidate, budget=budget, seed=seed, start=start, progress=progress)
            outcome = _counting(outcome, again)
        if isinstance(equipped.spec, WrittenSpec):
            outcome = _noting(outcome, "The model wrote the spec: `countercase spec` with this model prints it.")
        if outcome.status != "survived":
            return outcome
        episode = Episode(equipped.judge, candidate, tools="engine", arena=equipped)
        return _played(episode, equipped, model, outcome, seed, progress, record)
    except LimitReached as limit:
        return _noting(outcome, f"The model stopped early: {limit}.")
    except SpecError as error:
        if arena.problem.spec_source:
            raise
        return _noting(outcome, f"The model's spec was set aside, because {error}.")


def attack_as_published(
    arena: Arena,
    candidate: Program,
    model: Model,
    *,
    tools: ToolSet = "published",
    seed: int = 0,
    progress: Progress = silent,
    record: Recorder | None = None,
) -> Outcome:
    """One episode that sees nothing of the arena. Only the input that it submits is judged there."""
    episode = Episode(arena.judge, candidate, tools=tools)
    try:
        return _played(episode, arena, model, _NOTHING_TRIED, seed, progress, record)
    except LimitReached as limit:
        return _noting(_NOTHING_TRIED, f"Nothing was tried, because {limit}.")


def _played(
    episode: Episode,
    arena: Arena,
    model: Model,
    before: Outcome,
    seed: int,
    progress: Progress,
    record: Recorder | None,
) -> Outcome:
    try:
        transcript = verify(episode, model, seed=seed, progress=progress)
    finally:
        if record:
            record(episode.transcript)
    if transcript.claim is None:
        return _noting(before, f"The model {_STOPS[str(transcript.stop)]}, and gave no verdict.")
    return _weighed(transcript.claim, arena, episode.candidate, before)


def _weighed(claim: Claim, arena: Arena, candidate: Program, before: Outcome) -> Outcome:
    """What the claim adds to the outcome so far."""
    if claim.verdict is Verdict.AC:
        return _noting(before, "The model found no fault.")
    opinion = f"The model says {claim.verdict}: {clip(claim.diagnosis, _QUOTED_CHARACTERS).strip() or 'no reason'}"
    if claim.verdict is Verdict.CE and (uncompiled := compile_error(arena, candidate)):
        return uncompiled
    if claim.generator is None:
        return _noting(before, f"{opinion}\nIt gave no input that shows this.")
    try:
        printed = generated_input(arena.judge.runner, claim.generator)
    except BadGenerator as error:
        return _noting(before, f"{opinion}\nBut {str(error).splitlines()[0]}")
    input = as_case(arena, printed).data
    [legality] = arena.legality([input])
    if legality.strength == "refuted":
        return _noting(before, f"{opinion}\nBut its input is illegal: {legality.reason}")
    examined = examine(arena, candidate, input, shrink=True)
    if examined.status == "survived":
        examined = _undecided(claim, arena, candidate, input, legality) or examined
    if examined.status == "survived":
        return _noting(_counting(examined, before), f"{opinion}\nBut the candidate does not fail on its input.")
    if (found := examined.counterexample) and found.input == printed:
        shorter = min(found.generator, claim.generator, key=len)
        examined = replace(examined, counterexample=replace(found, generator=shorter))
    return _noting(_counting(before, examined), opinion)


def _undecided(claim: Claim, arena: Arena, candidate: Program, input: bytes, legality: Leg) -> Outcome | None:
    """A suspicion, where the model calls an output wrong and nothing can say whether it is."""
    if claim.verdict is not Verdict.WA:
        return None
    [answer] = arena.answers([input])
    run = arena.judge.run(candidate, input)
    if answer is not None or run.failure or arena.judge.rule(input, None, run).certain:
        return None
    wrong = Leg("weak", "only the model says that the output is wrong", "give a correct program with --ref")
    found = Counterexample(input, Case(input).generator(), None, read_data(run.output), legality, wrong)
    return Outcome("suspect", Verdict.WA, "No oracle answers this input.", found, runs=1)


def _counting(earlier: Outcome, outcome: Outcome) -> Outcome:
    """`outcome`, with the inputs that `earlier` tried added to its counts."""
    tried = dict(Counter(earlier.tried) + Counter(outcome.tried))
    return replace(outcome, runs=earlier.runs + outcome.runs, compared=earlier.compared + outcome.compared, tried=tried)


def _noting(outcome: Outcome, note: str) -> Outcome:
    return replace(outcome, diagnosis=f"{outcome.diagnosis}\n{note}".strip())
