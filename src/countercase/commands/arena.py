"""The one place that assembles an arena: from the files that a user names, or from a data set's."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import replace
from itertools import islice

from countercase.attack.arena import Arena
from countercase.commands.workspace import ProgramLike, Workspace, as_program, as_programs
from countercase.errors import UserError
from countercase.inputs.spec import Spec
from countercase.judging.judge import Judge
from countercase.judging.runner import Runner
from countercase.judging.scores import overall
from countercase.judging.submissions import runnable, with_derived_time_limit
from countercase.judging.tools import tool_from
from countercase.problem.load import load_program
from countercase.problem.model import Problem, Program, Verdict, read_data

type PathLike = str | os.PathLike[str]

_LANGUAGES_BY_SPEED = (".cpp", ".cc", ".c", ".rs", ".java", ".py")
_SOLUTIONS_CROSS_CHECKED = 3


def open_arena(
    workspace: Workspace,
    *,
    ref: ProgramLike | Sequence[ProgramLike] = (),
    spec: PathLike | None = None,
    gen: ProgramLike | None = None,
    validator: ProgramLike | None = None,
    checker: ProgramLike | None = None,
    interactor: ProgramLike | None = None,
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
    if interactor is not None:
        problem = replace(problem, interactor=tool_from(as_program(interactor), "interactor"))
    judge = Judge(_with_hidden_inputs(problem, judge.runner), judge.runner)
    try:
        judge.validate([])
    except UserError as error:
        if validator is not None:
            raise
        notes.append(f"The spec stands in for the package's validator, because {error}.")
        judge = Judge(replace(problem, validators=()), judge.runner)
    return Arena(judge, references=as_programs(ref), generator=None if gen is None else as_program(gen)), notes


def _with_hidden_inputs(problem: Problem, runner: Runner) -> Problem:
    """An interactor may bring its own spec. Samples that show the dialogue are then no inputs."""
    source = problem.interactor.program.source if problem.interactor else ""
    if not re.search(r"^def spec\(", source, re.MULTILINE):
        return problem
    source = problem.spec_source or source
    refusals = Spec(source, runner).validate([read_data(test.input) for test in problem.tests])
    tests = [test for test, why in zip(problem.tests, refusals, strict=True) if not (why and test.sample)]
    return replace(problem, spec_source=source, tests=tuple(tests))


def public_arena(workspace: Workspace, problem: Problem, ref: ProgramLike | Sequence[ProgramLike] = ()) -> Arena:
    """For a model to work in. It has no hidden tests, and its only oracles are the user's references."""
    from countercase.agents.programmer import public_part

    return Arena(Judge(public_part(problem), workspace.judge.runner), references=as_programs(ref))


def arena_with(judge: Judge, accepted: Sequence[Program] = ()) -> Arena:
    """The problem as it is, with any solutions that its own judge has accepted for references."""
    return Arena(judge, references=[replace(program, origin="package") for program in accepted])


def ready_for_attack(arena: Arena, workspace: Workspace) -> Arena:
    """With the time limit and the references that a package implies."""
    judge = with_derived_time_limit(arena.judge, workspace.progress)
    # One more than is needed, since the candidate may be among them.
    references = arena.references or list(islice(_working_solutions(judge), _SOLUTIONS_CROSS_CHECKED + 1))
    return arena.changed(judge=judge, references=references)


def against(arena: Arena, candidate: Program) -> Arena:
    """An accepted solution cannot answer for itself, and one other's word is no better than its own."""
    if arena.oracle.origin != "package":
        return arena
    others = [program for program in arena.references if program != candidate][:_SOLUTIONS_CROSS_CHECKED]
    itself = [program for program in arena.references if program == candidate and len(others) == 1]
    return arena.changed(references=others + itself)


def _working_solutions(judge: Judge) -> Iterator[Program]:
    """The accepted solutions that work here, the quickest kinds first."""
    accepted = [one for one in judge.problem.submissions if one.promised == {Verdict.AC}]
    tests = judge.problem.samples or judge.problem.tests[:1]
    speed = {suffix: rank for rank, suffix in enumerate(_LANGUAGES_BY_SPEED)}
    for submission in sorted(accepted, key=lambda one: speed.get(one.program.suffix, len(speed))):
        with suppress(UserError):
            program = runnable(submission, judge.runner)
            # An interactive package may have no test that can be run.
            if overall(judge.test(program, tests)) == Verdict.AC if tests else judge.build(program).error is None:
                yield replace(program, origin="package")
