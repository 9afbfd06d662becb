"""Search for a correct program."""

import time
from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Unpack

from countercase.agents.programmer import Programmer, blank_program
from countercase.commands.arena import public_arena
from countercase.commands.workspace import Options, ProblemLike, ProgramLike, check_counts, listed, open_workspace
from countercase.commands.writing import official_judge
from countercase.errors import UserError
from countercase.llm.meter import Metered
from countercase.problem.model import Problem, Test, read_data
from countercase.problem.save import check_can_save, save_test
from countercase.solving.checkpoint import Checkpoint
from countercase.solving.context import SearchContext, Timed
from countercase.solving.gate import Gate
from countercase.solving.loop import Stop, search
from countercase.solving.record import Attempt, FoundTest, SearchRecord
from countercase.solving.settings import SearchSettings, settings_for
from countercase.solving.suite import ranking
from countercase.solving.tree import Tree


@dataclass(frozen=True)
class SolveResult:
    source: str | None
    """The best program; None when the model wrote none."""
    suffix: str
    method: str
    ablations: list[str]
    stop: Stop
    best: int | None
    """The index of `source` in `programs`."""
    programs: list[Attempt]
    tests: list[FoundTest]
    trees: dict[str, Tree]
    """The solver's and the attacker's."""
    pool: list[int]
    rollouts: int
    calls: int
    tokens: int
    """Like `calls`, what this run spent, without the runs that it resumes."""
    saved: list[Path]
    command: str = "solve"

    @property
    def exit_status(self) -> int:
        """0 if the program passes the samples, the gate and every standing test; 3 if it is only suspect; else 1."""
        best = None if self.best is None else self.programs[self.best]
        if best is None or best.complaint or best.killed:
            return 1
        return 3 if best.failures else 0


def solve(
    problem: ProblemLike,
    *,
    method: str = "default",
    ablations: Sequence[str] = (),
    language: str = "python",
    ref: ProgramLike | Sequence[ProgramLike] = (),
    gate: str | None = None,
    gate_reads: Sequence[Path | str] = (),
    rollouts: int | None = None,
    width: int | None = None,
    attacker_rollouts: int | None = None,
    pool_size: int | None = None,
    max_seconds: float | None = None,
    resume: bool = False,
    save: bool = False,
    **options: Unpack[Options],
) -> SolveResult:
    """Search until a stopping rule holds. At a limit or Ctrl-C it returns its best so far, and `resume` continues.

    `save` adds the tests that were proven to the problem's folder.
    """
    counts = {"rollouts": rollouts, "width": width, "attacker_rollouts": attacker_rollouts, "pool_size": pool_size}
    check_counts(**counts)
    ablations = listed(ablations)
    settings = settings_for(method, ablations, **counts)
    if max_seconds is not None and not max_seconds > 0:
        raise UserError(f"--max-seconds must be a positive number, not {max_seconds}")
    if ref and not settings.weighs_evidence:
        raise UserError(f"{method} uses no oracle, so --ref would have no effect")
    deadline = time.monotonic() + (max_seconds or inf)
    with open_workspace(problem, options) as workspace:
        model = Metered(workspace.required_model("solve"))
        whole = official_judge(workspace).problem
        if save:
            check_can_save(whole)
        arena = public_arena(workspace, replace(whole, tests=whole.samples[: settings.public_tests]), ref)
        tests = _reward_tests(whole, arena.problem, settings)
        blank = blank_program(language)
        checkpoint = Checkpoint(workspace.problem, settings, blank, gate, workspace.seed)
        record = checkpoint.load() if resume else SearchRecord()
        programmer = Programmer(arena.problem, Timed(model, deadline) if max_seconds else model, blank)
        context = SearchContext(
            settings, record, arena, programmer, workspace.budget, deadline, workspace.seed, workspace.progress
        )
        guard = None if gate is None else Gate(gate, arena.judge.runner, listed(gate_reads))
        stop = search(context, tests, guard, lambda: checkpoint.save(record))
    best = next(iter(ranking(record, settings)), None)
    return SolveResult(
        source=None if best is None else record.programs[best].source,
        suffix=blank.suffix,
        method=method,
        ablations=ablations,
        stop=stop,
        best=best,
        programs=record.programs,
        tests=record.tests,
        trees={"solver": record.solver, "attacker": record.attacker},
        pool=record.pool,
        rollouts=record.rollouts,
        calls=model.usage.calls,
        tokens=model.usage.tokens,
        saved=_save_proven(whole, record) if save else [],
    )


def _reward_tests(whole: Problem, public: Problem, settings: SearchSettings) -> Sequence[Test]:
    if not settings.sees_hidden_tests:
        if not public.tests:
            raise UserError(f"{whole.name} has no samples to guide a search: put one in test/1.in and test/1.out")
        return public.tests
    if len(whole.tests) == len(whole.samples):
        raise UserError(f"hidden-verifier needs hidden tests, and {whole.name} has only samples")
    return whole.tests


def _save_proven(problem: Problem, record: SearchRecord) -> list[Path]:
    """A saved test will judge other programs, so a guess is never saved."""
    new = {test.input: test for test in record.tests if test.proven and not test.withdrawn}
    for known in problem.tests:
        new.pop(read_data(known.input), None)
    return [save_test(problem, test.input, test.expected, "solve") for test in new.values()]
