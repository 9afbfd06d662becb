"""A training set on disk: `set.json`, a list of tasks for each split, and a file for each problem."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from countercase.errors import UserError
from countercase.problem.model import Problem, Program, Verdict
from countercase.store import claim_folder, write_whole

FORMAT = 1
type Split = Literal["train", "validation"]


class Judged(BaseModel):
    """A candidate, with the official tests' verdict and score."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    program: Program
    verdict: Verdict
    score: float


class StoredProblem(BaseModel):
    """All that the hidden judge needs. Verdicts are stored, so the hidden tests are not."""

    model_config = Judged.model_config

    problem: Problem
    reference: Program | None = None
    candidates: dict[str, Judged] = {}


class TaskSet:
    """A task is one candidate on one problem. Its name is `PROBLEM/CANDIDATE`."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.demonstrations = self.path / "demonstrations.jsonl"
        self._header = self.path / "set.json"

    def check(self) -> None:
        try:
            found = json.loads(self._header.read_bytes())["format"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UserError(f"{self.path} is not a training set: make one with `countercase curate`") from error
        if found != FORMAT:
            raise UserError(f"{self.path} is a training set of format {found}; this version reads {FORMAT}")

    def start(self) -> None:
        """Make the folder, or open one that was made before."""
        claim_folder(self._header)
        if not self._header.exists():
            write_whole(self._header, json.dumps({"format": FORMAT}))
        self.check()
        (self.path / "problems").mkdir(exist_ok=True)

    def rows(self, split: Split) -> list[dict[str, Any]]:
        return read_lines(self.path / f"{split}.jsonl", "countercase curate")

    def save_rows(self, split: Split, bands: dict[str, str]) -> None:
        # Trainers want a prompt in each row. The episode writes the real one, so this one only carries the name.
        rows = [
            {"task": task, "band": band, "prompt": [{"role": "user", "content": task}], "data_source": "countercase"}
            for task, band in bands.items()
        ]
        # slime takes only the first ending, and verl only the second.
        for ending in ("jsonl", "json"):
            write_lines(self.path / f"{split}.{ending}", rows)

    def has(self, problem: str) -> bool:
        return self._file(problem).exists()

    def load(self, problem: str) -> StoredProblem:
        try:
            return StoredProblem.model_validate_json(self._file(problem).read_bytes())
        except (OSError, ValueError) as error:
            raise UserError(f"{self._file(problem)} is missing or damaged: delete it and curate again") from error

    def save(self, problem: str, stored: StoredProblem) -> None:
        write_whole(self._file(problem), stored.model_dump_json())

    def _file(self, problem: str) -> Path:
        return self.path / "problems" / f"{problem}.json"


def read_lines(path: Path, maker: str) -> list[dict[str, Any]]:
    try:
        with path.open(encoding="utf-8-sig") as lines:
            return [json.loads(line) for line in lines if line.strip()]
    except (OSError, ValueError) as error:
        raise UserError(f"{path} is missing or damaged: `{maker}` writes it") from error


def write_lines(path: Path, rows: Iterable[object]) -> None:
    write_whole(path, "".join(json.dumps(row) + "\n" for row in rows))
