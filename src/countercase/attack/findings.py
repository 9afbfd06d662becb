"""From a run that looks wrong to a finding that can be shown: shrunk, replayed and explained."""

import time
from collections.abc import Callable
from copy import replace

from countercase.attack.arena import Arena
from countercase.attack.case import Case, Observation, Observer
from countercase.attack.diagnosis import diagnose
from countercase.attack.outcome import Counterexample, Outcome
from countercase.attack.shrinking import Shrinker, Shrunk
from countercase.attack.trial import Trial
from countercase.evidence.legs import Leg
from countercase.evidence.regularities import Regularity
from countercase.inputs.freeform import tidy
from countercase.judging.execution import ASLEEP
from countercase.problem.model import Program, Verdict, read_data
from countercase.progress import Progress, silent

SHRINK_SECONDS = 10.0
"""Shrinking gets this long at most, and as long again while it is cutting a large input."""

_SLOW_SHRINK_SECONDS = 2.0
_SLOW_SHRINK_BYTES = 2000
_RUNAWAY_MEMORY = 4


def examine(arena: Arena, candidate: Program, input: bytes, *, shrink: bool = False) -> Outcome:
    """One input under the rules of evidence. An illegal input, like one that passes, gives `survived`."""
    if outcome := compile_error(arena, candidate):
        return outcome
    case, trial = as_case(arena, input), Trial(arena, candidate)
    found = arena.rules.rule(candidate, case.data)
    assert found.legal
    if found.legal.strength == "refuted":
        return Outcome("survived", Verdict.AC, f"The input is illegal: {found.legal.reason}")
    outcome = Outcome("survived", Verdict.AC, "Nothing is wrong with its run on this input.")
    if found.wrong:
        observation = Observation(case, found)
        outcome = (
            conclude(trial, observation, shrink_seconds=SHRINK_SECONDS) if shrink else _outcome(trial, observation)
        )
    return replace(outcome, runs=1, compared=int(found.compared))


def as_case(arena: Arena, input: bytes) -> Case:
    """Stray whitespace in an input that someone else wrote must not be what breaks a program."""
    return Case(input if arena.rules.legality.test_with(input) else tidy(input))


def compile_error(arena: Arena, candidate: Program) -> Outcome | None:
    if not (wrong := arena.rules.compile_error(candidate)):
        return None
    said = wrong.reason[0].upper() + wrong.reason[1:]
    if wrong.strength == "proven":
        return Outcome("broken", Verdict.CE, said)
    return Outcome("suspect", Verdict.CE, f"{said}\nTo settle it, {wrong.remedy}.", set_up_error=_set_up_error(wrong))


def regularities_to_keep(trial: Trial) -> list[Regularity]:
    """Those without which a finding would be weaker. Under an open sentence any of them may be what it asks for."""
    rules = trial.arena.rules
    found = rules.legality.regularities.found
    if not rules.legality.can_prove:
        return found
    return [one for one in found if one.is_beyond_chance or one in rules.relied_on(trial.candidate)]


def conclude(
    trial: Trial,
    found: Observation,
    lead: Observer | None = None,
    *,
    shrink_seconds: float,
    progress: Progress = silent,
    note: Callable[[Observation], None] = lambda _: None,
) -> Outcome:
    """Shrink, replay and diagnose. A TLE must have been settled; `lead` is the observer that a lead came from.

    `note` hears of each smaller input that fails.
    """
    shrunk = _shrunk(trial, found, lead, shrink_seconds, note) if shrink_seconds else Shrunk(found, None)
    if lead:
        return _outcome(trial, shrunk.observation, shrunk.neighbour)
    progress("Replaying in a fresh process")
    return _outcome(trial, _replayed(trial, shrunk.observation, found), shrunk.neighbour)


def _outcome(trial: Trial, final: Observation, neighbour: Observation | None = None) -> Outcome:
    found = trial.arena.rules.with_legality(trial.candidate, final.evidence)
    assert found.wrong and found.legal
    answer = found.answer.output
    expected = None if answer is None or trial.arena.problem.interactor else read_data(answer)
    dialogue = trial.arena.judge.dialogue(trial.candidate, found.input) if trial.arena.problem.interactor else None
    shown = Counterexample(
        found.input, final.case.generator(), expected, read_data(found.run.output), found.legal, found.wrong, dialogue
    )
    diagnosis = diagnose(trial, final, neighbour)
    return Outcome(found.status, found.verdict, diagnosis, shown, set_up_error=_set_up_error(found.wrong))


def _set_up_error(wrong: Leg) -> str:
    return f"{wrong.reason}; {wrong.remedy}" if wrong.set_up_error else ""


def _shrunk(
    trial: Trial, found: Observation, lead: Observer | None, seconds: float, note: Callable[[Observation], None]
) -> Shrunk:
    start, evidence, is_large = found, found.evidence, len(found.case.data) > _SLOW_SHRINK_BYTES
    if evidence.verdict == Verdict.TLE:
        # Cutting a large input down would end on one that is barely too slow. A small one may hide an endless loop.
        if is_large or not evidence.proven_wrong or evidence.run.detail == ASLEEP:
            return Shrunk(found, None)
        start = Observation(found.case, replace(evidence, wrong=Leg("weak", "it is slow")))
        # A smaller one has only been seen to be slow, which is no finding yet.
        seconds, note = min(seconds, _SLOW_SHRINK_SECONDS), lambda _: None
    if evidence.verdict == Verdict.MLE:
        if is_large:
            return Shrunk(found, None)
        seconds, note = min(seconds, _SLOW_SHRINK_SECONDS), lambda _: None
    kept = regularities_to_keep(trial)
    shrunk = Shrinker(trial.arena, start, lead or trial.observe, time.monotonic() + seconds, note, kept).shrink()
    is_useless = shrunk.observation is start or _only_just_fails(trial, shrunk.observation)
    return Shrunk(found, shrunk.neighbour) if is_useless else shrunk


def _only_just_fails(trial: Trial, observation: Observation) -> bool:
    """Where memory grows with a value, the smallest input that passes the limit may not pass it on the judge."""
    if observation.evidence.verdict != Verdict.MLE:
        return False
    limits = trial.arena.problem.limits
    roomy = replace(limits, memory=_RUNAWAY_MEMORY * limits.memory)
    return not trial.arena.judge.run(trial.candidate, observation.case.data, limits=roomy).failure


def _replayed(trial: Trial, shrunk: Observation, found: Observation) -> Observation:
    """The shrunk input if its replay is as telling as the first one's, else the first."""
    rules = trial.arena.rules
    if shrunk is found and found.evidence.verdict == Verdict.TLE:
        return found
    small = rules.replay(trial.candidate, shrunk.evidence)
    if shrunk is found or (small.wrong and small.proven_wrong >= found.evidence.proven_wrong):
        return Observation(shrunk.case, small)
    first = found.evidence if found.evidence.verdict == Verdict.TLE else rules.replay(trial.candidate, found.evidence)
    return Observation(found.case, first) if first.proven_wrong or not small.wrong else Observation(shrunk.case, small)
