"""What decides a run's results. A run is resumed only under the same settings."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, PositiveInt

type Task = Literal["verify", "select", "repair", "solve", "contest"]
Candidates = Literal["all", "pseudo-correct", "accepted"]


class Method(BaseModel):
    arguments: dict[str, Any]
    """For the task's command."""
    needs_model: bool = True


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    task: Task
    data_fingerprint: str
    methods: dict[str, Method]
    seeds: tuple[int, ...]
    limit: PositiveInt | None = None
    spread: bool = False
    per_split: PositiveInt | None = None
    per_problem: PositiveInt | None = None
    candidates: Candidates = "all"
    pool: PositiveInt = 16
    draw: bool = False
    reference: bool = False
    model: str | None = None
    budget: float | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    python: str | None = None
    compiler: str | None = None
    std: str | None = None
    max_tokens: int | None = None
    max_calls: int | None = None
