"""Small JSON records in the cache, each under the hash of what it depends on."""

import hashlib
import json
from pathlib import Path
from typing import Any
from uuid import uuid4

from countercase.serial import to_json


def digest(*parts: object) -> str:
    return hashlib.sha256(to_json(parts).encode()).hexdigest()


def load(path: Path) -> Any:
    """None when the record is missing or damaged."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def save(path: Path, record: object) -> None:
    """A reader sees all of it or none."""
    partial = path.with_name(f"{uuid4().hex}.partial")
    partial.write_text(to_json(record))
    partial.replace(path)
