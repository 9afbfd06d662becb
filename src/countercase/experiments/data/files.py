"""The files of a data set, on disk or on the Hugging Face hub, and the records in them."""

import glob
import gzip
import hashlib
import json
import os
import posixpath
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

from countercase.errors import Fault, UserError
from countercase.extras import require_extra

HUB = "hf:"
HUB_NAMES = {
    "apps": "codeparrot/apps/test.jsonl",
    "taco": "BAAI/TACO/ALL/test-*.parquet",
    "codecontests": "deepmind/code_contests/data/test-*.parquet",
    "codecontests+": "ByteDance-Seed/Code-Contests-Plus/ccplus_1x/*.parquet",
    # Each release adds a file, and is the union of all files so far.
    "livecodebench": "livecodebench/code_generation_lite/test*.jsonl",
    "ojbench": "He-Ren/OJBench_testdata/prompts/full.jsonl",
}
_STREAMED_ENDINGS = (".jsonl", ".jsonl.gz", ".parquet", ".arrow")
_READ_AHEAD = 1 << 20


@dataclass(frozen=True)
class DataFile:
    path: str
    on_hub: bool = False

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    def beside(self, relative: str) -> DataFile:
        return DataFile(posixpath.normpath(posixpath.join(posixpath.dirname(self.path), relative)), self.on_hub)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.on_hub:
            with _hub() as hub, hub.open(self.path, "rb") as remote:
                yield remote
        else:
            with open(self.path, "rb") as local:
                yield local

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    def fingerprint(self) -> str:
        """Changes when the content does."""
        if self.on_hub:
            with _hub() as hub:
                return str(hub.info(self.path)["blob_id"])
        with open(self.path, "rb") as local:
            return hashlib.file_digest(local, "sha256").hexdigest()


@contextmanager
def _hub() -> Iterator[Any]:
    require_extra("data", "reading from the Hugging Face hub")
    from huggingface_hub import HfFileSystem
    from huggingface_hub.errors import HfHubHTTPError

    try:
        yield HfFileSystem()
    except Exception as error:
        # The hub's client has changed its HTTP library twice, so its network errors have no lasting common class.
        if isinstance(error, HfHubHTTPError) or type(error).__module__.startswith(("httpx", "httpcore", "requests")):
            raise Fault(f"the Hugging Face hub failed: {' '.join(str(error).split())}") from error
        raise


def data_files(data: str) -> list[DataFile]:
    """The files that a path, a folder, a pattern or a hub name stands for, in a lasting order."""
    on_hub = data.startswith(HUB)
    paths = _hub_paths(data.removeprefix(HUB).removeprefix("//datasets/")) if on_hub else _local_paths(data)
    if not paths:
        hint = "" if on_hub or data not in HUB_NAMES else f"; for the Hugging Face hub's, write {HUB}{data}"
        raise UserError(f"no data set at {data}: expected JSON Lines, JSON, Parquet, Arrow or packages{hint}")
    return [DataFile(path, on_hub) for path in sorted(paths)]


def _local_paths(data: str) -> list[str]:
    if os.path.isfile(data):
        return [data]
    if not os.path.isdir(data):
        return [path for path in glob.glob(data, recursive=True) if os.path.isfile(path)]
    return _streamed(glob.glob(f"{glob.escape(data)}/**", recursive=True))


def _hub_paths(name: str) -> list[str]:
    path = f"datasets/{HUB_NAMES.get(name, name)}"
    with _hub() as hub:
        try:
            return _streamed(hub.find(path)) if hub.isdir(path) else list(hub.glob(path))
        except FileNotFoundError:
            return []


def _streamed(paths: list[str]) -> list[str]:
    # The `datasets` library leaves copies of its rows in files named cache-*.arrow.
    return [path for path in paths if path.endswith(_STREAMED_ENDINGS) and "/cache-" not in path[path.rfind("/") :]]


def records(file: DataFile) -> Iterator[tuple[int, object]]:
    """Each record with its line or position. For a line that is not JSON, the record is the `ValueError`."""
    try:
        with file.open() as stream:
            if file.name.endswith((".parquet", ".arrow")):
                yield from enumerate(_table_rows(stream, file.name), 1)
            elif file.name.endswith(".json"):
                document = json.load(stream)
                yield from enumerate(document if isinstance(document, list) else [document], 1)
            else:
                yield from _json_lines(gzip.GzipFile(fileobj=stream) if file.name.endswith(".gz") else stream)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise UserError(f"cannot read {file.path}: {error}") from error


def _json_lines(stream: Iterable[bytes]) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(stream, 1):
        text = line.decode("utf-8-sig", errors="replace")
        if text.strip():
            try:
                yield number, json.loads(text)
            except (ValueError, RecursionError) as error:
                yield number, ValueError(f"it is not JSON: {error}")


def _table_rows(stream: IO[bytes], name: str) -> Iterator[object]:
    require_extra("data", f"reading {name}")
    import pyarrow.ipc
    import pyarrow.parquet

    if name.endswith(".parquet"):
        # A row can hold hundreds of megabytes of tests, and a row group thousands of rows.
        table = pyarrow.parquet.ParquetFile(stream, buffer_size=_READ_AHEAD, pre_buffer=False)
        batches = table.iter_batches(batch_size=1, use_threads=False)
    else:
        magic = stream.read(8)
        # Arrow's file format is its stream format after eight bytes.
        stream.seek(8 if magic.startswith(b"ARROW1") else 0)
        batches = pyarrow.ipc.open_stream(stream)
    for batch in batches:
        for index in range(batch.num_rows):
            yield from batch.slice(index, 1).to_pylist()
