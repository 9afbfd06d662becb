"""What is kept of one method's work on one item."""

import json
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from pydantic import BaseModel

from countercase.llm.templates import clip
from countercase.serial import to_json

_KEPT_CHARACTERS = 8000
_COMPARED_OUTPUTS = (("expected", "actual"), ("winner_output", "rival_output"))

type Counts = dict[str, tuple[float, float]]
"""For each metric, what an item adds to its numerator and to its denominator."""


class LabelledProgram(BaseModel):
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
    programs: list[LabelledProgram] = []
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


def as_stored(result: object) -> dict[str, Any]:
    """A command's JSON with its long inputs and outputs cut. A generator gives the whole input again."""
    return dict(json.loads(to_json(result), object_hook=_with_short_tests))


def _with_short_tests(fields: dict[str, Any]) -> dict[str, Any]:
    if isinstance(fields.get("input"), str):
        fields["input"] = clip(fields["input"], _KEPT_CHARACTERS)
    for pair in _COMPARED_OUTPUTS:
        outputs = {name: fields[name] for name in pair if isinstance(fields.get(name), str)}
        if any(len(output) > _KEPT_CHARACTERS for output in outputs.values()):
            fields |= zip(outputs, _around_first_difference(list(outputs.values())), strict=True)
    return fields


def _around_first_difference(outputs: list[str]) -> list[str]:
    """The same stretch of each output, so that the excerpts can still be compared."""
    columns = enumerate(zip_longest(*outputs))
    shared = next((place for place, characters in columns if characters[0] != characters[-1]), 0)
    start = max(0, shared - _KEPT_CHARACTERS // 2)
    end = start + _KEPT_CHARACTERS
    opening = f"[{start} characters dropped]\n" if start else ""
    return [opening + output[start:end] + "\n[the rest dropped]" * (len(output) > end) for output in outputs]
