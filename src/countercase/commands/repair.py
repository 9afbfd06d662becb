"""Revise a program against counterexamples until none is found."""

import difflib
from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Literal, Unpack

from countercase.agents.contest_judge import CappedJudge
from countercase.agents.programmer import Programmer
from countercase.agents.repair import Chain, Reviser, Revision, run_chains
from countercase.agents.repair_checks import judge_checks, model_checks
from countercase.agents.repair_verifiers import feedback_parts
from countercase.attack.outcome import Counterexample
from countercase.commands.arena import public_arena
from countercase.commands.workspace import Options, ProblemLike, ProgramLike, as_programs, check_counts, open_workspace
from countercase.commands.writing import official_judge
from countercase.errors import UserError
from countercase.llm.meter import Metered
from countercase.problem.model import Program

type Status = Literal["survived", "repaired", "unverified", "unrepaired"]


@dataclass(frozen=True)
class RepairResult:
    source: str
    """The best program seen, which may be the one that was given."""
    suffix: str
    original: str
    """The program that `source` was revised from."""
    status: Status
    """`survived` needed no revision. `unverified` passes every known input, but the verifier gave no verdict on it."""
    diagnosis: str
    """What the verifier said of `source`."""
    diff: str
    chains: list[Chain]
    counterexamples: list[Counterexample]
    calls: int
    tokens: int
    command: str = "repair"

    @property
    def exit_status(self) -> int:
        return 0 if self.status in ("survived", "repaired") else 1


def repair(
    problem: ProblemLike,
    candidate: ProgramLike | Sequence[ProgramLike],
    *,
    ref: ProgramLike | Sequence[ProgramLike] = (),
    feedback: str = "counterexample",
    verifier: str = "engine",
    chains: int | None = None,
    rounds: int = 8,
    **options: Unpack[Options],
) -> RepairResult:
    """Run `chains` of up to `rounds` revisions, by default one from each candidate. No file is written."""
    check_counts(chains=chains, rounds=rounds)
    parts = feedback_parts(feedback)
    starts = _starting_programs(as_programs(candidate), chains)
    with open_workspace(problem, options) as workspace:
        model = Metered(workspace.required_model("repair"))
        official = official_judge(workspace)
        arena = public_arena(workspace, official.problem, ref)
        checks = model_checks(arena, model, verifier, budget=workspace.budget, seed=workspace.seed)
        if feedback == "judge":
            checks = judge_checks(arena, CappedJudge(official, cap=len(starts) * (rounds + 1)))
        programmer = Programmer(arena.problem, model, replace(starts[0], source=""))
        reviser = Reviser(programmer, checks, parts, rounds, workspace.seed)
        made = [Chain([Revision(start.source)]) for start in starts]
        run_chains([(reviser, chain) for chain in made], workspace.progress)
        number, best = reviser.best(made)
        status = _status(best, starts[number], clean=not any(checks.demerits(programmer.program(best.source))))
    return RepairResult(
        source=best.source,
        suffix=starts[number].suffix,
        original=starts[number].source,
        status=status,
        diagnosis=best.diagnosis,
        diff=_diff(starts[number], best.source),
        chains=made,
        counterexamples=list(checks.kept),
        calls=model.usage.calls,
        tokens=model.usage.tokens,
    )


def _starting_programs(programs: list[Program], chains: int | None) -> list[Program]:
    if len({replace(program, source="") for program in programs}) != 1:
        raise UserError("repair needs one candidate, or several in the same language")
    if chains and chains < len(programs):
        raise UserError(f"--chains {chains} would leave out some of the {len(programs)} candidates")
    return list(islice(cycle(programs), chains or len(programs)))


def _status(best: Revision, start: Program, *, clean: bool) -> Status:
    if clean and best.accepted:
        return "survived" if best.source == start.source else "repaired"
    return "unverified" if clean and best.verdict is None else "unrepaired"


def _diff(start: Program, source: str) -> str:
    old, new = start.source.splitlines(), source.splitlines()
    return "".join(f"{line}\n" for line in difflib.unified_diff(old, new, start.name, "revised", lineterm=""))
