"""`select`: the best of a pool of programs."""

import random
from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Unpack, get_args

from countercase.attack.arena import Arena
from countercase.attack.matrix import FAILED, Disproof, Matrix
from countercase.attack.ranking import Ranking, rank, try_samples
from countercase.commands.arena import PathLike, open_arena
from countercase.commands.workspace import Options, ProblemLike, ProgramLike, Workspace, as_programs, open_workspace
from countercase.errors import UserError
from countercase.inputs.engine.engine import simplicity
from countercase.problem.model import Program, Verdict

if TYPE_CHECKING:
    from countercase.llm.model import Model, Usage

Method = Literal["agreement", "votes", "majority", "samples", "random"]

MOST_PROGRAMS = 1024

_GRID_ROWS = 40
_BASES = {
    "oracle": "An oracle's answers settled the disagreements that it could.",
    "agreement": "Agreement is all that this rests on: a fault that most of the pool shares would go unseen.",
    "elimination": "Every rival is proven wrong. That does not prove the winner correct.",
    "nothing": "Every program is proven wrong; the winner is only the least bad.",
    "untried": "No input beyond the samples was run on all of them, so the samples are all that this rests on.",
    "votes": "The model's verdicts are all that this rests on.",
    "majority": "A baseline: the largest group that agrees.",
    "samples": "A baseline: a random program among those that pass the most samples.",
    "random": "A baseline: a random program.",
}


@dataclass(frozen=True)
class Entry:
    name: str
    group: int | None = None
    disproof: Disproof | None = None
    slow: bool = False
    """Much slower than a rival on some input."""
    votes: int | None = None
    """The verifier's AC votes."""


@dataclass(frozen=True)
class Group:
    members: list[str]
    independent_votes: float


@dataclass(frozen=True)
class Difference:
    rival: str
    input: bytes
    winner_output: bytes
    rival_output: bytes
    rival_failure: Verdict | None


@dataclass(frozen=True)
class GridRow:
    input: bytes
    cells: list[str]
    """In the order of `ranking`: the same letter for the same answer, `!` for a failed run, empty if not run."""


@dataclass(frozen=True)
class SelectResult:
    winner: str
    ranking: list[Entry]
    method: Method
    basis: str
    groups: list[Group] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    grid: list[GridRow] = field(default_factory=list)
    runs: int = 0
    notes: list[str] = field(default_factory=list)
    usage: Usage | None = None
    command: str = "select"


def select(
    problem: ProblemLike,
    programs: Sequence[ProgramLike],
    *,
    method: Method = "agreement",
    votes: int = 1,
    ref: Sequence[ProgramLike] = (),
    spec: PathLike | None = None,
    gen: ProgramLike | None = None,
    validator: ProgramLike | None = None,
    checker: ProgramLike | None = None,
    interactor: ProgramLike | None = None,
    **options: Unpack[Options],
) -> SelectResult:
    """Rank the programs, seeing only the problem's samples. With a `model`, written brute forces settle splits."""
    if method not in get_args(Method):
        raise UserError(f"unknown method {method!r}: choose from {', '.join(get_args(Method))}")
    given = as_programs(programs)
    if not 1 <= len(given) <= MOST_PROGRAMS or votes < 1:
        raise UserError(f"select takes from 1 to {MOST_PROGRAMS} programs, and at least one vote for each")
    with open_workspace(problem, options, needs_interactor=interactor is None) as workspace:
        pool = _Entrants(workspace.solutions(given))
        arena, notes = open_arena(
            workspace, ref=ref, spec=spec, gen=gen, validator=validator, checker=checker, interactor=interactor
        )
        if method in ("random", "samples"):
            return pool.by_chance(arena, workspace.seed, method)
        if method == "majority" or (method == "agreement" and not workspace.model):
            return replace(pool.by_running(arena, workspace, method), notes=notes)
        from countercase.llm.meter import Metered

        model = Metered(workspace.required_model("--method votes"))
        if method == "votes":
            return replace(pool.by_votes(arena, workspace, model, votes), usage=model.usage)
        result = pool.by_running(_equipped(arena, workspace, model, notes), workspace, method)
        return replace(result, notes=notes, usage=model.usage)


def _equipped(arena: Arena, workspace: Workspace, model: Model, notes: list[str]) -> Arena:
    from countercase.agents.authors import equip
    from countercase.llm.model import LimitReached

    try:
        return equip(arena, model, seed=workspace.seed, progress=workspace.progress)
    except LimitReached as limit:
        notes.append(f"The model stopped early: {limit}.")
        return arena


class _Entrants:
    """The programs as given, and the distinct ones among them, which are all that is run."""

    def __init__(self, given: list[Program]) -> None:
        self._given, self._distinct = given, list(dict.fromkeys(given))

    def by_chance(self, arena: Arena, seed: int, method: Method) -> SelectResult:
        passed = try_samples(Matrix(arena, self._distinct)) if method == "samples" else [0] * len(self._distinct)
        ranking = [
            Entry(self._given[i].name)
            for i in _shuffled_by([passed[self._distinct.index(p)] for p in self._given], seed)
        ]
        return SelectResult(ranking[0].name, ranking, method, _BASES[method])

    def by_votes(self, arena: Arena, workspace: Workspace, model: Model, votes: int) -> SelectResult:
        from countercase.agents.votes import votes as count_votes

        seed = workspace.seed
        counts = count_votes(arena.judge, self._given, model, votes=votes, seed=seed, progress=workspace.progress)
        ranking = [Entry(self._given[index].name, votes=counts[index]) for index in _shuffled_by(counts, seed)]
        return SelectResult(ranking[0].name, ranking, "votes", _BASES["votes"])

    def by_running(self, arena: Arena, workspace: Workspace, method: Method) -> SelectResult:
        copies = [self._given.count(program) for program in self._distinct] if method == "majority" else None
        ranked = rank(
            arena,
            self._distinct,
            budget=workspace.budget,
            seed=workspace.seed,
            progress=workspace.progress,
            head_count=copies,
        )
        matrix, group_of = ranked.matrix, {i: number for number, group in enumerate(ranked.groups) for i in group}
        entries = [
            Entry(name, group_of[index], matrix.disproofs.get(index), index in matrix.slow_on)
            for index in ranked.order
            for name in self._names(index)
        ]
        groups = [
            Group([name for index in group for name in self._names(index)], round(votes, 2))
            for group, votes in zip(ranked.groups, ranked.votes, strict=True)
        ]
        differences = [
            Difference(self._names(one.rival)[0], one.input, one.winner_output, one.rival_output, one.rival_failure)
            for one in ranked.separators
        ]
        basis = _BASES["majority" if method == "majority" else _basis(ranked)]
        return SelectResult(
            entries[0].name, entries, method, basis, groups, differences, self._grid(ranked), matrix.inputs
        )

    def _names(self, index: int) -> list[str]:
        return [program.name for program in self._given if program == self._distinct[index]]

    def _grid(self, ranked: Ranking) -> list[GridRow]:
        examples = sorted(ranked.matrix.examples.items(), key=lambda item: simplicity(item[1].data))[:_GRID_ROWS]
        columns = [index for index in ranked.order for _ in self._names(index)]
        return [GridRow(case.data[:1000], [_cell(split[index]) for index in columns]) for split, case in examples]


def _cell(answer: int | None) -> str:
    return "" if answer is None else "!" if answer == FAILED else chr(ord("A") + answer % 26) + "'" * (answer // 26)


def _basis(ranked: Ranking) -> str:
    standing = len(ranked.order) - len(ranked.matrix.disproofs)
    if standing == 0:
        return "nothing"
    if standing == 1 and ranked.matrix.disproofs:
        return "elimination"
    if not ranked.matrix.inputs:
        return "untried"
    return "oracle" if ranked.matrix.compared else "agreement"


def _shuffled_by(scores: Sequence[int], seed: int) -> list[int]:
    """Indices, highest score first, with ties broken uniformly."""
    return sorted(random.Random(seed).sample(range(len(scores)), len(scores)), key=lambda index: -scores[index])
