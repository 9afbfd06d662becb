"""Assembling an arena from the files that a user names."""

import os
from collections.abc import Sequence
from contextlib import suppress
from copy import replace

from countercase.attack.arena import Arena
from countercase.commands.workspace import ProgramLike, Workspace, as_program, as_programs
from countercase.errors import UserError
from countercase.judging.judge import Judge
from countercase.judging.scores import overall
from countercase.judging.submissions import runnable, with_derived_time_limit
from countercase.judging.tools import tool_from
from countercase.problem.load import load_program
from countercase.problem.model import Program, Verdict

type PathLike = str | os.PathLike[str]

_LANGUAGES_BY_SPEED = (".cpp", ".cc", ".c", ".rs", ".java", ".py")


def open_arena(
    workspace: Workspace,
    *,
    ref: Sequence[ProgramLike] = (),
    spec: PathLike | None = None,
    gen: ProgramLike | None = None,
    validator: ProgramLike | None = None,
    checker: ProgramLike | None = None,
) -> tuple[Arena, list[str]]:
    """The arena, and notes for the user on what it had to do without."""
    judge, notes = workspace.judge, []
    problem = judge.problem
    if spec is not None:
        problem = replace(problem, spec_source=load_program(spec).source)
    if validator is not None:
        problem = replace(problem, validators=(tool_from(as_program(validator), "validator"),))
    if checker is not None:
        problem = replace(problem, checker=tool_from(as_program(checker), "checker"))
    judge = Judge(problem, judge.runner)
    try:
        judge.validate([])
    except UserError as error:
        if validator is not None:
            raise
        notes.append(f"The spec stands in for the package's validator, because {error}.")
        judge = Judge(replace(problem, validators=()), judge.runner)
    return Arena(judge, references=as_programs(ref), generator=None if gen is None else as_program(gen)), notes


def ready_for_attack(arena: Arena, workspace: Workspace, candidates: Sequence[Program] = ()) -> Arena:
    """With the time limit and the reference that a package implies."""
    judge = with_derived_time_limit(arena.judge, workspace.progress)
    references = arena.references or package_reference(judge, candidates)
    return Arena(judge, references=references, generator=arena.generator)


def package_reference(judge: Judge, candidates: Sequence[Program]) -> list[Program]:
    """The quickest kind of accepted solution that works here and is not itself under attack."""
    accepted = [one for one in judge.problem.submissions if one.promised == {Verdict.AC}]
    tests = judge.problem.samples or judge.problem.tests[:1]
    speed = {suffix: rank for rank, suffix in enumerate(_LANGUAGES_BY_SPEED)}
    for submission in sorted(accepted, key=lambda one: speed.get(one.program.suffix, len(speed))):
        with suppress(UserError):
            program = runnable(submission, judge.runner)
            if {submission.program, program}.isdisjoint(candidates) and overall(
                judge.test(program, tests)
            ) == Verdict.AC:
                return [program]
    return []
