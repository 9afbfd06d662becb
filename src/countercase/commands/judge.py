"""Run programs, or a package's own submissions, on a problem's tests."""

from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass, field
from typing import Unpack

from countercase.commands.workspace import Options, ProblemLike, ProgramLike, as_program, open_workspace
from countercase.errors import SetUpError, UserError
from countercase.evidence.legs import Leg
from countercase.evidence.portability import on_any_toolchain
from countercase.judging import scores, submissions
from countercase.judging.judge import Judge
from countercase.judging.results import Ruling, Run
from countercase.judging.tools import compiler_complaint, last_line, tool_from
from countercase.problem.model import Limits, Problem, Program, Test, Verdict
from countercase.progress import Progress


@dataclass(frozen=True)
class JudgedTest:
    name: str
    verdict: Verdict
    certain: bool
    """False where the test has no answer, many answers are right and no checker decides, or another Python passes."""
    message: str
    time: float
    memory: float
    remedy: str = ""
    """What would settle a failure that is not certain."""


@dataclass(frozen=True)
class JudgedProgram:
    name: str
    verdict: Verdict | None
    """On the first test that fails. None if the program was skipped."""
    tests: list[JudgedTest] = field(default_factory=list)
    score: float | None = None
    """From 0 to 100."""
    subtasks: dict[str, float] = field(default_factory=dict)
    promised: frozenset[Verdict] | None = None
    """For a package's submission, the verdicts that its folder allows."""
    kept: bool | None = None
    """Whether it keeps that promise."""
    skipped: str | None = None
    """Why a package's submission cannot run here."""


@dataclass(frozen=True)
class JudgeResult:
    problem: str
    limits: Limits
    time_limit_derived: bool
    """Whether the time limit comes from the package's accepted submissions."""
    tests: list[str]
    programs: list[JudgedProgram]
    omissions: tuple[str, ...]
    """What the package has that was not read."""
    command: str = "judge"

    @property
    def exit_status(self) -> int:
        """0 if all is as it should be, 3 if no failure is certain, else 1."""
        if any(program.kept is False for program in self.programs):
            return 1
        given = (program for program in self.programs if program.promised is None)
        failures = [test for program in given for test in program.tests if test.verdict != Verdict.AC]
        if not failures:
            return 0
        return 1 if any(test.certain for test in failures) else 3


def judge(
    problem: ProblemLike,
    programs: ProgramLike | Sequence[ProgramLike] = (),
    *,
    checker: ProgramLike | None = None,
    exact_spaces: bool = False,
    until_failure: bool = False,
    **options: Unpack[Options],
) -> JudgeResult:
    """Judge the programs on the problem's tests or, with none, check each of a package's submissions."""
    with open_workspace(problem, options) as workspace:
        loaded = workspace.solutions(programs)
        stated = Judge(_with_rules(workspace.problem, checker, exact_spaces), workspace.judge.runner)
        if loaded:
            timed = submissions.with_derived_time_limit(stated, workspace.progress)
            judged = [_judge_program(timed, program, until_failure, workspace.progress) for program in loaded]
        else:
            timed, judged = _judge_submissions(stated, until_failure, workspace.progress)
    final = timed.problem
    names = [test.name for test in final.tests]
    return JudgeResult(final.name, final.limits, timed is not stated, names, judged, final.omissions)


def _with_rules(problem: Problem, checker: ProgramLike | None, exact_spaces: bool) -> Problem:
    if checker is not None:
        problem = replace(problem, checker=tool_from(as_program(checker), "checker"))
    if not exact_spaces:
        return problem
    if problem.checker or problem.interactor or problem.function:
        raise UserError("--exact-spaces applies only where outputs are compared as text, with no checker")
    return replace(problem, comparison=replace(problem.comparison, exact_spaces=True))


def _judge_program(judge: Judge, program: Program, until_failure: bool, progress: Progress) -> JudgedProgram:
    progress(f"Judging {program.name}")
    rulings = judge.test(program, until_failure=until_failure)
    summary = _summary(judge.problem, program, rulings)
    proven: set[Verdict] = set()
    tests = []
    for test, ruling, judged in zip(judge.problem.tests, rulings, summary.tests, strict=False):
        if ruling.verdict != Verdict.AC and ruling.certain and ruling.verdict not in proven:
            leg = _across_toolchains(judge, program, test, ruling, judged.message)
            proven |= {ruling.verdict} if leg.strength == "proven" else set()
            judged = replace(judged, certain=leg.strength == "proven", message=leg.reason, remedy=leg.remedy)
        elif ruling.doubt:
            judged = replace(judged, remedy=f"{ruling.doubt}; pass --checker to decide")
        tests.append(judged)
    return replace(summary, tests=tests)


def _across_toolchains(judge: Judge, program: Program, test: Test, ruling: Ruling, message: str) -> Leg:
    def is_right(run: Run) -> bool:
        return judge.rule(test.input, test.answer, run).verdict == Verdict.AC

    leg = on_any_toolchain(judge, program, test.input, ruling.run, Leg("proven", message), is_right)
    if leg.set_up_error:
        raise SetUpError(f"{leg.reason}; {leg.remedy}")
    return leg


def _judge_submissions(judge: Judge, until_failure: bool, progress: Progress) -> tuple[Judge, list[JudgedProgram]]:
    problem = judge.problem
    if not problem.submissions:
        raise UserError(f"{problem.name} has no submissions of its own: name a program to judge")
    judge, measured = submissions.measure_time_limit(judge, progress)
    judged = []
    for submission in problem.submissions:
        progress(f"Judging {submission.program.name}")
        try:
            program = submissions.runnable(submission, judge.runner)
        except UserError as error:
            judged.append(
                JudgedProgram(submission.program.name, None, promised=submission.promised, skipped=str(error))
            )
            continue
        rulings = measured.get(submission) or judge.test(program, until_failure=until_failure)
        kept = submissions.keeps_promise(submission, rulings)
        judged.append(replace(_summary(problem, program, rulings), promised=submission.promised, kept=kept))
    if all(program.skipped for program in judged):
        raise UserError(f"no submission of {problem.name} can run here: {judged[0].skipped}")
    return judge, judged


def _summary(problem: Problem, program: Program, rulings: Sequence[Ruling]) -> JudgedProgram:
    tests = [
        JudgedTest(test.name, ruling.verdict, ruling.certain, _message(ruling), ruling.run.time, ruling.run.memory)
        for test, ruling in zip(problem.tests, rulings, strict=False)
    ]
    points = scores.subtask_scores(problem, rulings)
    return JudgedProgram(program.name, scores.overall(rulings), tests, scores.score(problem, rulings), points)


def _message(ruling: Ruling) -> str:
    if ruling.verdict == Verdict.CE:
        return compiler_complaint(ruling.run.stderr)
    said = last_line(ruling.run.stderr) if ruling.verdict == Verdict.RE else ""
    return ruling.message if said in ruling.message else f"{ruling.message}: {said}"
