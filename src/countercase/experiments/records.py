"""What is kept of one method's work on one item."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

Counts = dict[str, tuple[float, float]]
"""For each metric, what an item adds to its numerator and to its denominator."""


class JudgedProgram(BaseModel):
    source: str
    suffix: str
    accepted: bool


class Finding(BaseModel):
    """What a task makes of one call of a method."""

    summary: str
    """A few words on how it went."""
    counts: Counts
    result: dict[str, Any]
    """What the command would have printed with `--json`, with long inputs and outputs clipped."""
    programs: list[JudgedProgram] = []
    """Those that the method was given or wrote, with the hidden side's verdict."""
    remote_request: dict[str, Any] | None = None
    """The hack, ready to be sent to the online judge that alone can rule on it."""


class Record(Finding):
    item: str
    method: str
    seed: int
    row: str
    problem: str
    """Items of one problem are resampled together."""
    split: str
    statement: str


@dataclass(frozen=True)
class Failure:
    """A row that could not be read, or an item that could not be run. It is never scored."""

    item: str
    reason: str
    method: str | None = None
    """None for a row."""
    seed: int | None = None
