"""Saying what went wrong, from the evidence alone."""

import math
import re
from copy import replace

from countercase.attack.case import Case, Observation, made_cases
from countercase.attack.trial import Trial
from countercase.evidence.rules import Evidence
from countercase.judging.execution import ASLEEP
from countercase.judging.sanitizers import quoted_line, sanitizer_complaint
from countercase.problem.model import Verdict

_FRAME = re.compile(r'File "(?:[^"]*/)?(?:main|solution)\.py", line (\d+)|\.java:(\d+)\)|\.rs:(\d+):')
_FLUSHES = {".py": "print(..., flush=True)", ".java": "flush() on its writer", ".rs": "stdout().flush()"}
_MEASURABLE_SECONDS = 0.02
_MOST_GROWTH_SIZE = 2**17


def diagnose(trial: Trial, observation: Observation, neighbour: Observation | None) -> str:
    found = observation.evidence
    assert found.wrong
    sentences: list[str | None] = [_opening(trial, found)]
    if found.run.detail == ASLEEP and trial.arena.problem.interactor:
        flush = _FLUSHES.get(trial.candidate.suffix, "fflush(stdout) or cout.flush()")
        sentences.append(f"If it has printed a line that the dialogue lacks, it forgot to flush: use {flush}.")
    elif found.verdict == Verdict.TLE:
        sentences.append(_growth(trial, observation.case))
    elif found.proven_wrong:
        sentences.append(_sanitizer_line(trial, found))
    if neighbour and (neighbour.evidence.compared or found.verdict != Verdict.WA):
        nearest = " / ".join(neighbour.case.data.decode(errors="replace").splitlines())
        sentences.append(f"The nearest input that passes: {nearest}")
    return "\n".join(filter(None, sentences))


def _opening(trial: Trial, found: Evidence) -> str:
    assert found.wrong
    names = {Verdict.WA: "Wrong answer", Verdict.TLE: "Too slow", Verdict.MLE: "Too much memory"}
    name = "Undefined behaviour" if found.kind == "checked" else names.get(found.verdict, "Crash")
    name = "Stuck" if found.run.detail == ASLEEP else name
    frames = [int(next(filter(None, groups))) for groups in _FRAME.findall(found.run.stderr)]
    if found.run.failure == Verdict.RE and frames:
        innermost = frames[-1 if trial.candidate.suffix == ".py" else 0]
        return f"{name}: {found.wrong.reason}, at {quoted_line(trial.candidate, innermost)}"
    return f"{name}: {found.wrong.reason}"


def _sanitizer_line(trial: Trial, found: Evidence) -> str | None:
    judge = trial.arena.judge
    if not judge.runner.has_checked_build(trial.candidate):
        return None
    run = judge.run(trial.candidate, found.input, checked=True)
    complaint = sanitizer_complaint(run.stderr, trial.candidate) if run.failure == Verdict.RE else None
    return complaint and f"A checked build reports {complaint}"


def _growth(trial: Trial, case: Case) -> str | None:
    """Time the same recipe at doubling sizes, for as long as that is quick."""
    making, judge = case.making, trial.arena.judge
    if len(case.data) < 100:
        return "The input is tiny, so the time goes on the size of a value, or in a loop that never ends."
    timings: list[tuple[int, float]] = []
    size, floor = 4, None
    while making and size <= _MOST_GROWTH_SIZE and len(timings) < 3:
        cases = made_cases(making.spec, [replace(making.recipe, size=size)], making.hints)
        if not cases or len(cases[0].data) >= len(case.data):
            break
        [run] = judge.run_many(trial.candidate, [cases[0].data], limits=replace(judge.problem.limits, time=0.6))
        if run.failure:
            return _described(timings) or f"It already takes over 0.6 s when sizes are at most {size}."
        floor = run.time if floor is None else floor
        if run.time - floor >= _MEASURABLE_SECONDS:
            timings.append((size, run.time - floor))
        size *= 2
    return _described(timings)


def _described(timings: list[tuple[int, float]]) -> str | None:
    if len(timings) < 2:
        return None
    (small, quick), (large, slow) = timings[0], timings[-1]
    measured = ", ".join(f"{seconds:.2f} s at size {size:,}" for size, seconds in timings)
    return f"Its time grows about as size^{math.log(slow / quick, large / small):.1f}: {measured}."
