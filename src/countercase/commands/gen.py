"""`gen`: legal inputs from the spec."""

import itertools
import random
from dataclasses import dataclass
from typing import Literal, Unpack

from countercase.attack.arena import Arena
from countercase.commands.arena import PathLike, open_arena
from countercase.commands.workspace import Options, ProblemLike, open_workspace
from countercase.errors import UserError
from countercase.inputs.engine.styles import Hints
from countercase.inputs.freeform import varied
from countercase.inputs.spec import Origin
from countercase.problem.model import read_data

Size = Literal["small", "max"]

MOST_INPUTS = {"small": 100_000, "max": 100}

_ROUNDS_FOR_A_VALIDATOR = 10


@dataclass(frozen=True)
class GenResult:
    inputs: list[bytes]
    complete: bool
    """Whether every constraint in the statement is enforced."""
    skipped: tuple[str, ...]
    origin: Origin
    command: str = "gen"


def gen(
    problem: ProblemLike,
    *,
    count: int = 1,
    size: Size = "small",
    spec: PathLike | None = None,
    **options: Unpack[Options],
) -> GenResult:
    """Inputs of mixed small sizes, or the largest allowed. A package's validator filters them."""
    if size not in MOST_INPUTS:
        raise UserError(f"unknown size {size!r}: choose small or max")
    if not 1 <= count <= MOST_INPUTS[size]:
        raise UserError(f"--count must be from 1 to {MOST_INPUTS[size]:,} for {size} inputs, not {count}")
    with open_workspace(problem, options) as workspace:
        arena, _ = open_arena(workspace, spec=spec)
        inputs: list[bytes] = []
        for round_number in range(_ROUNDS_FOR_A_VALIDATOR):
            drawn = _drawn(arena, count, workspace.seed + (round_number << 32), size)
            inputs += itertools.compress(drawn, arena.judge.screen(drawn))
            if len(inputs) >= count:
                break
        if not inputs:
            [reason] = arena.judge.validate(drawn[:1])
            raise UserError(f"the validator refuses every input that the spec makes, such as: {reason}")
        skipped = arena.rules.legality.open_sentences or (() if arena.can_prove_legal else ("The whole statement.",))
        return GenResult(inputs[:count], arena.can_prove_legal, skipped, arena.spec_origin)


def _drawn(arena: Arena, count: int, seed: int, size: Size) -> list[bytes]:
    if arena.spec:
        return arena.spec.sample(count, seed, size)
    if not arena.problem.samples:
        raise UserError("the input format could not be read and there are no samples: write a spec and give --spec")
    rng = random.Random(seed)
    return [varied(read_data(rng.choice(arena.problem.samples).input), Hints(), rng) for _ in range(count)]
