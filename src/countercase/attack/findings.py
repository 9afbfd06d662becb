"""The rules of evidence: from a run that looks wrong to a finding that can be shown."""

import time
from copy import replace

from countercase.attack.arena import Arena
from countercase.attack.case import Case, Observation, Observer
from countercase.attack.diagnosis import diagnose
from countercase.attack.outcome import Counterexample, Outcome
from countercase.attack.shrinking import Shrinker, Shrunk
from countercase.attack.trial import Trial
from countercase.evidence.legs import Leg
from countercase.evidence.portability import on_any_toolchain
from countercase.inputs.freeform import tidy
from countercase.judging.results import Run
from countercase.judging.tools import compiler_complaint
from countercase.problem.model import Program, Verdict, read_data
from countercase.progress import Progress, silent

SHRINK_SECONDS = 10.0
"""Shrinking gets this long, or the search's budget if that is longer."""

_SLOW_SHRINK_SECONDS = 2.0
_SLOW_SHRINK_BYTES = 2000


def examine(arena: Arena, candidate: Program, input: bytes, *, shrink: bool = False) -> Outcome:
    """One input under the rules of evidence. An illegal input, like one that passes, gives `survived`."""
    if outcome := compile_error(arena, candidate):
        return outcome
    case = as_case(arena, input)
    [legal] = arena.legality([case.data])
    if legal.strength == "refuted":
        return Outcome("survived", Verdict.AC, f"The input is illegal: {legal.reason}")
    trial = Trial(arena, candidate)
    [observation] = trial.observe([case], patient=True)
    if observation.verdict == Verdict.TLE or observation.answer.failure == Verdict.TLE:
        observation = trial.settle(case)
    outcome = Outcome("survived", Verdict.AC, "Nothing is wrong with its run on this input.")
    if observation.wrong:
        outcome = conclude(trial, observation, shrink_seconds=SHRINK_SECONDS if shrink else 0)
    return replace(outcome, runs=1, compared=int(observation.compared))


def as_case(arena: Arena, input: bytes) -> Case:
    """Stray whitespace in an input that someone else wrote must not be what breaks a program."""
    return Case(input if arena.oracle.test_with(input) else tidy(input))


def compile_error(arena: Arena, candidate: Program) -> Outcome | None:
    error = arena.judge.build(candidate).error
    if error is None:
        return None
    wrong = Leg("proven", f"It does not compile: {compiler_complaint(error)}")
    sample = next((test.input for test in arena.problem.samples), b"")
    wrong = on_any_toolchain(arena.judge, candidate, sample, Run(Verdict.CE, b"", error), wrong, lambda _: True)
    if wrong.strength == "proven":
        return Outcome("broken", Verdict.CE, wrong.reason)
    diagnosis = f"{wrong.reason}\nTo settle it, {wrong.remedy}."
    return Outcome("suspect", Verdict.CE, diagnosis, set_up_error=_set_up_error(wrong))


def _set_up_error(wrong: Leg) -> str:
    return f"{wrong.reason}; {wrong.remedy}" if wrong.set_up_error else ""


def conclude(
    trial: Trial,
    found: Observation,
    lead: Observer | None = None,
    *,
    shrink_seconds: float,
    progress: Progress = silent,
) -> Outcome:
    """Shrink, replay and diagnose. A TLE must have been settled; `lead` is the observer that a lead came from."""
    shrunk = _shrunk(trial, found, lead, shrink_seconds, progress)
    final = shrunk.observation
    if not lead:
        progress("Replaying in a fresh process")
        final = _replayed(trial, final, found)
    assert final.wrong
    [legal] = trial.arena.legality([final.case.data])
    expected = None if final.answer.output is None or trial.arena.problem.interactor else read_data(final.answer.output)
    counterexample = Counterexample(
        final.case.data, final.case.generator(), expected, read_data(final.run.output), legal, final.wrong
    )
    broken = final.proven_wrong and legal.strength == "proven"
    diagnosis, error = diagnose(trial, final, shrunk.neighbour), _set_up_error(final.wrong)
    return Outcome("broken" if broken else "suspect", final.verdict, diagnosis, counterexample, set_up_error=error)


def _shrunk(trial: Trial, found: Observation, lead: Observer | None, seconds: float, progress: Progress) -> Shrunk:
    start = found
    if found.verdict == Verdict.TLE:
        # Cutting a large input down would end on one that is barely too slow. A small one may hide an endless loop.
        if len(found.case.data) > _SLOW_SHRINK_BYTES or not found.proven_wrong:
            return Shrunk(found, None)
        start, seconds = replace(found, wrong=Leg("weak", "it is slow")), min(seconds, _SLOW_SHRINK_SECONDS)
    if not seconds or (found.verdict == Verdict.MLE and len(found.case.data) > _SLOW_SHRINK_BYTES):
        return Shrunk(found, None)
    shrunk = Shrinker(trial.arena, start, lead or trial.observe, time.monotonic() + seconds, progress).shrink()
    return Shrunk(found, shrunk.neighbour) if shrunk.observation is start else shrunk


def _replayed(trial: Trial, shrunk: Observation, found: Observation) -> Observation:
    """The shrunk input if it fails again in a fresh process, else the first one, else a suspicion."""
    doubted = None
    for seen in (shrunk, found) if shrunk is not found else (found,):
        if seen is found and found.verdict == Verdict.TLE:
            return found
        replay = trial.settle(seen.case, seen.answer)
        if replay.wrong and replay.proven_wrong >= found.proven_wrong:
            return replay
        doubted = doubted or (replay if replay.wrong else None)
    if doubted:
        return doubted
    assert shrunk.wrong
    reason = f"{shrunk.wrong.reason}, but not in a second run"
    return replace(shrunk, wrong=Leg("weak", reason, "look for randomness, hash order or uninitialised memory"))
