"""Results as JSON."""

import dataclasses
import json
from pathlib import Path


def as_text(data: bytes) -> str:
    return data.decode(errors="replace")


def to_json(result: object) -> str:
    """One line of JSON for any result. Dataclasses become objects, without the fields marked `repr=False`."""
    return json.dumps(result, default=_plain)


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.repr}
    if isinstance(value, bytes):
        return as_text(value)
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")
