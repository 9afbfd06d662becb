"""A package's own submissions: the time limit that they imply, and whether they do what their folders promise."""

import hashlib
import math
from collections.abc import Sequence
from copy import replace
from pathlib import Path

from countercase.cache import cache_folder, keep
from countercase.errors import UserError
from countercase.judging.judge import Judge
from countercase.judging.languages import languages
from countercase.judging.results import Ruling
from countercase.judging.runner import Runner
from countercase.judging.scores import overall
from countercase.judging.tools import in_its_python
from countercase.problem.model import Problem, Program, Submission, Verdict
from countercase.progress import Progress, silent

_SECONDS_WHILE_MEASURING = 60.0
_CACHE_FORMAT = 1


def runnable(submission: Submission, runner: Runner) -> Program:
    """The submission's program, or a `UserError` that names the language or compiler that is missing."""
    program = in_its_python(submission.program, runner)
    runner.build(program)
    return program


def keeps_promise(submission: Submission, rulings: Sequence[Ruling]) -> bool:
    failures = {ruling.verdict for ruling in rulings} - {Verdict.AC}
    return not submission.promised.isdisjoint(failures or {Verdict.AC})


def with_derived_time_limit(judge: Judge, progress: Progress = silent) -> Judge:
    """The judge, with the limit that an ICPC package leaves to its accepted submissions. It is measured only once."""
    if not _leaves_time_limit_open(judge.problem):
        return judge
    try:
        return _with_time_limit(judge, float(_cache_file(judge.problem).read_text()))
    except OSError, ValueError:
        return measure_time_limit(judge, progress)[0]


def measure_time_limit(judge: Judge, progress: Progress) -> tuple[Judge, dict[Submission, list[Ruling]]]:
    """As `with_derived_time_limit`, measured anew, with the rulings on the submissions that set the limit.

    The limit is the slowest accepted run times the package's multiplier, rounded up to its resolution.
    """
    problem = judge.problem
    if not _leaves_time_limit_open(problem):
        return judge, {}
    patient = _with_time_limit(judge, _SECONDS_WHILE_MEASURING)
    passed = {}
    for submission in _accepted(problem):
        progress(f"Timing {submission.program.name}")
        try:
            program = runnable(submission, judge.runner)
        except UserError:
            continue
        rulings = patient.test(program, until_failure=True)
        if overall(rulings) == Verdict.AC:
            passed[submission] = rulings
    if not passed:
        return judge, {}
    slowest = max(ruling.run.time for rulings in passed.values() for ruling in rulings)
    steps = max(1, math.ceil(slowest * (problem.time_multiplier or 1) / problem.time_resolution))
    seconds = round(float(steps * problem.time_resolution), 6)
    keep(_cache_file(problem), seconds)
    return _with_time_limit(judge, seconds), passed


def _leaves_time_limit_open(problem: Problem) -> bool:
    return "time" in problem.limits.defaulted and problem.time_multiplier is not None and bool(problem.tests)


def _accepted(problem: Problem) -> list[Submission]:
    return [submission for submission in problem.submissions if submission.promised == {Verdict.AC}]


def _with_time_limit(judge: Judge, seconds: float) -> Judge:
    limits = judge.problem.limits
    limits = replace(limits, time=seconds, defaulted=tuple(name for name in limits.defaulted if name != "time"))
    return Judge(replace(judge.problem, limits=limits), judge.runner)


def _cache_file(problem: Problem) -> Path:
    programs = [(accepted.program.source, accepted.program.files) for accepted in _accepted(problem)]
    inputs = [test.input.stat().st_size if isinstance(test.input, Path) else test.input for test in problem.tests]
    key = repr((_CACHE_FORMAT, languages(), programs, inputs, problem.time_multiplier, problem.time_resolution))
    return cache_folder("time-limits") / hashlib.sha256(key.encode()).hexdigest()
