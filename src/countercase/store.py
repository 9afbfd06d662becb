"""Keeping records on disk: naming one by what it depends on, and writing it whole."""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from countercase.errors import UserError
from countercase.serial import to_json

_DIGEST_CHARACTERS = 24


def digest(*parts: object) -> str:
    """A name that changes with any of the parts, and is the same in every process."""
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part if isinstance(part, bytes) else to_json(part).encode()).digest())
    return whole.hexdigest()[:_DIGEST_CHARACTERS]


def load(path: Path) -> Any:
    """None when the record is missing or damaged."""
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError, ValueError:
        return None


def save(path: Path, record: object) -> None:
    write_whole(path, to_json(record) + "\n")


def write_whole(path: Path, content: str | bytes) -> None:
    """A reader never meets half of the file, even after a kill or a loss of power."""
    draft = path.with_name(f".{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def claim_folder(header: Path) -> None:
    """Make the output folder that has this header, unless it already holds something that is not ours."""
    folder = header.parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.glob("[!.]*")) and not header.exists():
            raise UserError(f"{folder} holds other files: give --out a new folder")
    except OSError as error:
        raise UserError(f"cannot write to {folder}: {error.strerror}") from error


def check_same_settings(folder: Path, before: Mapping[str, object], now: Mapping[str, object]) -> None:
    """A run resumes only under the settings that it began with."""
    if changes := [f"{name} was {before.get(name)}, now {now[name]}" for name in now if before.get(name) != now[name]]:
        raise UserError(f"{folder} has other settings ({'; '.join(changes)}): give --out a new folder")
