"""`hack` with no candidate: attack every submission of a package, and see what its tests miss."""

from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass
from typing import Unpack

from countercase.attack.arena import Arena
from countercase.commands.arena import PathLike, against, open_arena, ready_for_attack
from countercase.commands.hack import HackResult, hack_in, refused_tests, saved
from countercase.commands.workspace import Options, ProblemLike, ProgramLike, Workspace, open_workspace
from countercase.errors import SetUpError, UserError
from countercase.evidence.rules import Status
from countercase.judging.judge import Judge
from countercase.judging.scores import overall
from countercase.judging.submissions import runnable
from countercase.problem.model import Submission, Verdict


@dataclass(frozen=True)
class AttackedSubmission:
    name: str
    promised: frozenset[Verdict]
    official: Verdict | None = None
    """Its verdict on the package's tests."""
    result: HackResult | None = None
    missed: bool = False
    """It passes the package's tests and is broken all the same."""
    skipped: str = ""


@dataclass(frozen=True)
class PackageHackResult:
    submissions: list[AttackedSubmission]
    notes: list[str]
    command: str = "hack-package"

    @property
    def status(self) -> Status:
        """The worst among the submissions that pass the package's tests."""
        found = {one.result.status for one in self.submissions if one.result and one.official == Verdict.AC}
        return "broken" if "broken" in found else "suspect" if "suspect" in found else "survived"


def hack_package(
    problem: ProblemLike,
    *,
    ref: Sequence[ProgramLike] = (),
    spec: PathLike | None = None,
    gen: ProgramLike | None = None,
    validator: ProgramLike | None = None,
    checker: ProgramLike | None = None,
    save: bool = False,
    **options: Unpack[Options],
) -> PackageHackResult:
    """Each submission gets the whole budget. `save` adds the counterexamples that the official tests miss."""
    with open_workspace(problem, options) as workspace:
        if not workspace.problem.submissions:
            raise UserError(f"name a CANDIDATE to hack: {workspace.problem.name} has no submissions of its own")
        arena, notes = open_arena(workspace, ref=ref, spec=spec, gen=gen, validator=validator, checker=checker)
        arena = ready_for_attack(arena, workspace)
        attacked = [_attacked(arena, workspace, submission, save) for submission in arena.problem.submissions]
        return PackageHackResult(attacked, notes + refused_tests(arena))


def _attacked(arena: Arena, workspace: Workspace, submission: Submission, save: bool) -> AttackedSubmission:
    entry = AttackedSubmission(submission.program.name, submission.promised)
    try:
        program = runnable(submission, arena.judge.runner)
    except UserError as error:
        return replace(entry, skipped=str(error))
    workspace.progress(f"Judging {program.name}")
    official = overall(arena.judge.test(program, until_failure=True))
    # The official tests have had their say, so the attack sees only the samples, or a few tests in their place.
    tests = arena.problem.samples or arena.problem.tests[:3]
    judge = Judge(replace(arena.problem, tests=tests), arena.judge.runner)
    try:
        result = hack_in(against(arena.changed(judge=judge), program), workspace, program)
    except SetUpError as error:
        return replace(entry, skipped=str(error))
    missed = official == Verdict.AC and result.status == "broken"
    return replace(entry, official=official, result=saved(result, arena) if save and missed else result, missed=missed)
