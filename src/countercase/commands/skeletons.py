"""`checker` and `interactor`: a problem's own tools, written but for their rule."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Unpack

from countercase import store
from countercase.commands.arena import PathLike
from countercase.commands.workspace import Options, ProblemLike, ProgramLike, as_program, open_workspace
from countercase.errors import UserError
from countercase.judging import checkers
from countercase.judging.checker_trials import CheckerTrial, tried
from countercase.judging.tools import tool_from
from countercase.skeletons.checker import checker_skeleton
from countercase.skeletons.interactor import interactor_skeleton
from countercase.skeletons.templates import Skeleton


@dataclass(frozen=True)
class SkeletonResult:
    command: str
    source: str
    to_do: list[str] = field(default_factory=list)
    """What is left for the user to write."""
    saved: Path | None = None


def checker(problem: ProblemLike, *, out: PathLike | None = None, **options: Unpack[Options]) -> SkeletonResult:
    """A checker that reads the input and both outputs into named values. `out` is a new file to write it to."""
    with open_workspace(problem, options, needs_interactor=False) as workspace:
        if workspace.problem.interactive or workspace.problem.function:
            other = "`countercase interactor` writes what it needs" * workspace.problem.interactive
            raise UserError(f"{workspace.problem.name} has no output to read: {other or 'it calls a function'}")
        return _written("checker", checker_skeleton(workspace.problem), out)


def try_checker(problem: ProblemLike, checker: ProgramLike, **options: Unpack[Options]) -> CheckerTrial:
    """How a checker rules on altered answers to the samples. Raises `UserError` if it cannot be used at all."""
    with open_workspace(problem, options) as workspace:
        runner, samples = workspace.judge.runner, workspace.problem.samples
        if not samples:
            raise UserError(f"{workspace.problem.name} has no samples to try the checker on")
        return tried(checkers.ready(tool_from(as_program(checker), "checker"), samples, runner), samples, runner)


def interactor(problem: ProblemLike, *, out: PathLike | None = None, **options: Unpack[Options]) -> SkeletonResult:
    """An interactor that counts queries, with a spec for its hidden input. `out` is a new file to write it to."""
    with open_workspace(problem, options, needs_interactor=False) as workspace:
        return _written("interactor", interactor_skeleton(workspace.problem), out)


def _written(command: str, skeleton: Skeleton, out: PathLike | None) -> SkeletonResult:
    path = None if out is None else Path(out)
    if path and path.exists():
        raise UserError(f"{path} is there already: give --out a new file")
    if path:
        store.write_whole(path, skeleton.source)
    return SkeletonResult(command, skeleton.source, skeleton.to_do, path)
