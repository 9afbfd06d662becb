"""Interactive problems: one run from those of a program and its interactor."""

from copy import replace
from dataclasses import dataclass

from countercase.errors import Fault, UserError
from countercase.judging import checkers, tools
from countercase.judging.conversation import Dialogue
from countercase.judging.results import Run
from countercase.judging.runner import Runner
from countercase.problem.formats.folder import SETTINGS_FILE
from countercase.problem.model import Data, Limits, Problem, Program, Tool, Verdict

_RECORD = "output"
"""What a testlib interactor writes for the checker to judge."""
_ARGUMENTS = {
    "icpc": checkers.ICPC_ARGUMENTS,
    "testlib": ("input", _RECORD, "answer"),
    "uoj": ("input", "/dev/stdin", "answer"),
}


@dataclass(frozen=True, slots=True)
class ScoredRun(Run):
    """A run to which its interactor gave a `Ruling.score` or `Ruling.points`."""

    score: float | None = None
    points: float | None = None


def require_interactor(problem: Problem) -> None:
    if problem.interactive and not problem.interactor:
        raise UserError(
            f"{problem.name} is interactive, so it needs an interactor: `countercase interactor` starts one. Give it "
            "with --interactor, or put it in the problem's folder as interactor.py or interactor.cpp (if the problem "
            f'is not interactive, say "interactive": false in {SETTINGS_FILE})'
        )


def ready(interactor: Tool, runner: Runner) -> Tool:
    interactor = tools.built(interactor, "interactor", runner)
    return tools.in_each_convention(interactor)[0] if interactor.convention == "unstated" else interactor


def interact(
    runner: Runner,
    program: Program,
    limits: Limits,
    interactor: Tool,
    input: Data,
    answer: Data,
    dialogue: Dialogue | None = None,
    **how: bool,
) -> ScoredRun:
    """The program's run, failed with WA if the interactor rejected it before anything else went wrong."""
    both = runner.interact(
        program,
        limits,
        interactor.program,
        tools.TOOL_LIMITS,
        arguments=(*_ARGUMENTS[interactor.convention], *interactor.arguments),
        files={"input": input, "answer": answer, **checkers.FEEDBACK_FOLDER},
        keep=(_RECORD, *checkers.FEEDBACK_FILES),
        dialogue=dialogue,
        **how,
    )
    own, other = both.program, both.interactor
    run = ScoredRun(
        own.failure, other.files.get(_RECORD, b""), own.stderr, own.detail, own.time, own.memory, own.exit_status
    )
    # Whichever side ends second may fail only because the other has gone.
    if run.failure and not both.interactor_first:
        return run
    ruling = checkers.read_ruling(interactor, "interactor", other, run)
    if isinstance(ruling, Fault):
        raise ruling
    if ruling.verdict != Verdict.AC:
        return replace(run, failure=ruling.verdict, detail=ruling.message, score=ruling.score)
    return run if run.failure else replace(run, score=ruling.score, points=ruling.points)
