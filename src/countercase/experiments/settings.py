"""What decides a run's results. A run is resumed only under the same settings."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, PositiveInt

Task = Literal["verify", "select", "repair", "solve"]
Candidates = Literal["all", "pseudo-correct", "accepted"]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    task: Task
    data_fingerprint: str
    methods: dict[str, dict[str, Any]]
    """The arguments of the task's command, under each method's name."""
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
    max_tokens: int | None = None
    max_calls: int | None = None
