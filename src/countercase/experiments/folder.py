"""A run on disk: `run.json`, a line of `records.jsonl` for each finished item, and `errors.jsonl`."""

import json
import os
import platform
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import IO

from pydantic import BaseModel, TypeAdapter

from countercase import store
from countercase.cache import locked
from countercase.errors import UserError
from countercase.experiments.records import Failure, Record
from countercase.experiments.settings import Settings
from countercase.serial import to_json

FORMAT = 1
_HEADER, _RECORDS, _ERRORS, _HACKS, _LOCK = "run.json", "records.jsonl", "errors.jsonl", "hacks.jsonl", ".lock"


class Header(BaseModel):
    format: int = FORMAT
    data: str
    settings: Settings
    versions: list[dict[str, str]] = []
    """One entry for each different set of versions that worked on the run."""
    finished: bool = False
    """Whether every item was tried."""
    passed_over: dict[str, int] = {}
    """How many rows and programs the task had no use for, by reason."""


class RunFolder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)

    def header(self) -> Header:
        try:
            fields = json.loads((self.path / _HEADER).read_bytes())
            if fields["format"] != FORMAT:
                raise UserError(f"{self.path} is a run of format {fields['format']}; this version reads {FORMAT}")
            return Header.model_validate(fields)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UserError(f"{self.path} is not a run: it has no readable {_HEADER}") from error

    def exists(self) -> bool:
        return (self.path / _HEADER).is_file()

    def owns(self, path: Path) -> bool:
        return path.resolve() in {(self.path / name).resolve() for name in (_HEADER, _RECORDS, _ERRORS)}

    def records(self) -> Iterator[Record]:
        return _read_lines(self.path / _RECORDS, Record)

    def failures(self) -> Iterator[Failure]:
        return _read_lines(self.path / _ERRORS, Failure)

    @contextmanager
    def writing(self, data: str, settings: Settings) -> Iterator[RunWriter]:
        """Start the run, or resume it. Failures are forgotten, since their items are about to be tried again."""
        with self._locked():
            header = self._resumed(settings) or Header(data=data, settings=settings)
            versions = {"countercase": version("countercase"), "python": platform.python_version()}
            if versions not in header.versions:
                header.versions.append(versions)
            header.finished = False
            self.save(header)
            failed_before = {(failure.item, failure.method) for failure in self.failures()}
            with open(self.path / _RECORDS, "a+b") as records, open(self.path / _ERRORS, "wb") as errors:
                _drop_torn_line(records)
                yield RunWriter(self, header, records, errors, failed_before)

    def export_remote_hacks(self) -> None:
        """For a data set that only its own server can judge, the requests that submit the run's hacks."""
        requests = (
            json.dumps({"method": record.method, "seed": record.seed, **record.remote_request}) + "\n"
            for record in self.records()
            if record.remote_request
        )
        if first := next(requests, None):
            with (self.path / _HACKS).open("w") as file:
                file.write(first)
                file.writelines(requests)

    def save(self, header: Header) -> None:
        store.write_whole(self.path / _HEADER, header.model_dump_json(indent=2) + "\n")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        store.claim_folder(self.path / _HEADER)
        with ExitStack() as held:
            try:
                ours = held.enter_context(locked(self.path / _LOCK, wait=False))
            except OSError as error:
                raise UserError(f"cannot write to {self.path}: {error.strerror}") from error
            if not ours:
                raise UserError(f"another bench is writing to {self.path}")
            yield

    def _resumed(self, settings: Settings) -> Header | None:
        """A run that has no record yet, as after a mistyped model's name, may start again with other settings."""
        if not self.exists():
            return None
        header = self.header()
        if next(self.records(), None) is None:
            return None
        store.check_same_settings(self.path, header.settings.model_dump(mode="json"), settings.model_dump(mode="json"))
        return header


class RunWriter:
    def __init__(
        self,
        folder: RunFolder,
        header: Header,
        records: IO[bytes],
        errors: IO[bytes],
        failed: set[tuple[str, str | None]],
    ) -> None:
        self._failed_before = failed
        self._folder, self._header, self._records, self._errors = folder, header, records, errors
        self._done_before = {(record.item, record.method, record.seed) for record in folder.records()}

    def has(self, item: str, method: str, seed: int) -> bool:
        return (item, method, seed) in self._done_before

    def failed_before(self, failure: Failure) -> bool:
        return (failure.item, failure.method) in self._failed_before

    def add(self, *lines: Record | Failure) -> None:
        for line in lines:
            if isinstance(line, Record):
                # The standard library escapes the lone surrogates that a model's reply may hold; pydantic refuses them.
                _write_durably(self._records, json.dumps(line.model_dump()))
            else:
                _write_durably(self._errors, to_json(line))

    def finish(self, passed_over: dict[str, int]) -> None:
        self._folder.export_remote_hacks()
        self._folder.save(self._header.model_copy(update={"finished": True, "passed_over": passed_over}))


def _write_durably(file: IO[bytes], line: str) -> None:
    file.write(line.encode() + b"\n")
    file.flush()
    os.fsync(file.fileno())


def _drop_torn_line(file: IO[bytes]) -> None:
    file.seek(0)
    file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))


def _read_lines[Line: (Record, Failure)](path: Path, kind: type[Line]) -> Iterator[Line]:
    """A last line without its newline was cut by a kill, or is being written now."""
    if not path.exists():
        return
    adapter = TypeAdapter(kind)
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.endswith(b"\n"):
                    yield adapter.validate_python(json.loads(line))
            except ValueError as error:
                raise UserError(f"line {number} of {path} is damaged: delete it to run its item again") from error
