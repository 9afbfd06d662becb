"""Keeping a search's record on disk, so that it can be resumed."""

from contextlib import suppress
from copy import replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from countercase import store
from countercase.cache import cache_folder, keep, touch, trim
from countercase.errors import UserError
from countercase.problem.model import Problem
from countercase.solving.record import SearchRecord
from countercase.solving.settings import SearchSettings


class _Stored(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format: Literal[2] = 2
    record: SearchRecord


class Checkpoint:
    """One file for each search. More rollouts, another model or a new oracle leave it the same search."""

    def __init__(self, problem: Problem, settings: SearchSettings, *choices: object) -> None:
        name = store.digest(problem.statement.text, problem.limits, replace(settings, rollouts=0), *choices)
        searches = cache_folder("searches")
        self._path = searches / name / "record.json"
        touch(self._path.parent)
        trim(searches)

    def load(self) -> SearchRecord:
        try:
            return _Stored.model_validate_json(self._path.read_bytes()).record
        except FileNotFoundError:
            raise UserError("nothing to resume: no search has run on this problem with these options") from None
        except ValidationError:
            raise UserError(f"{self._path} is damaged or from another version: run again without --resume") from None

    def save(self, record: SearchRecord) -> None:
        """A search that has done nothing leaves an earlier one in place."""
        if record.programs:
            with suppress(OSError):
                self._path.parent.mkdir(exist_ok=True)
            keep(self._path, _Stored(record=record).model_dump(mode="json"))
