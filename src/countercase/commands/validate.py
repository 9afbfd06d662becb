"""`validate`: whether inputs are legal."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from countercase.commands.arena import PathLike, open_arena
from countercase.commands.workspace import Options, ProblemLike, ProgramLike, open_workspace
from countercase.errors import UserError
from countercase.problem.load import load_input


@dataclass(frozen=True)
class ValidateResult:
    legal: list[bool]
    reasons: list[str | None]
    """For an illegal input, where and why."""
    complete: bool
    skipped: tuple[str, ...]
    """Sentences of the statement that were not checked."""
    notes: list[str]
    command: str = "validate"


def validate(
    problem: ProblemLike,
    inputs: bytes | PathLike | Sequence[bytes | PathLike],
    *,
    spec: PathLike | None = None,
    validator: ProgramLike | None = None,
    **options: Unpack[Options],
) -> ValidateResult:
    """Check inputs, given as bytes or as paths, with the problem's validator or else its spec."""
    with open_workspace(problem, options) as workspace:
        arena, notes = open_arena(workspace, spec=spec, validator=validator)
        given = [inputs] if isinstance(inputs, bytes | str | os.PathLike) else inputs
        data = [input if isinstance(input, bytes) else load_input(input) for input in given]
        skipped: tuple[str, ...]
        if arena.problem.validators:
            reasons, skipped = arena.judge.validate(data), ()
        elif arena.spec:
            reasons, skipped = arena.spec.validate(data), arena.spec.skipped
        else:
            raise UserError("the input format could not be read: write a spec and give --spec, or give --validator")
        return ValidateResult([reason is None for reason in reasons], reasons, not skipped, skipped, notes)
