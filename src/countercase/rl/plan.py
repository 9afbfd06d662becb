"""What a run of `train` is asked to do, and what it leaves."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from countercase.rl.environment import TrainingRecipe


class TrainingPlan(TrainingRecipe):
    """The recipe, with what only `train` needs."""

    model: str
    steps: PositiveInt = 500
    group_size: int = Field(8, ge=2)
    groups: PositiveInt = 8
    """In each step, on each process."""
    learning_rate: PositiveFloat = 1e-6
    prompt_tokens: PositiveInt = 8192
    tokens: PositiveInt = 24_576
    validate_every: PositiveInt = 20
    warm_steps: NonNegativeInt = 0
    warm_learning_rate: PositiveFloat = 1e-5
    seed: NonNegativeInt = 0
    trl: Mapping[str, Any] = {}
    """Further fields of TRL's `GRPOConfig`."""


@dataclass(frozen=True)
class TrainResult:
    best: Path
    """The checkpoint with the highest validation hack rate. Of equals, the earliest."""
    hack_rate: float
    steps: int
    resumed_from: int
    """The step that an earlier call had reached, or 0."""
    log: Path
    command: str = "train"


def last_checkpoint(folder: Path) -> Path | None:
    """The trainer writes its state last, so a checkpoint without all of it was cut by a kill."""
    states = folder.glob("checkpoint-*/trainer_state.json")
    complete = [state.parent for state in states if state.read_bytes().endswith(b"\n}\n")]
    return max(complete, key=step_of, default=None)


def step_of(checkpoint: Path) -> int:
    return int(checkpoint.name.removeprefix("checkpoint-"))
