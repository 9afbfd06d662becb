"""Where results that can be made again are kept, and how their size is bounded."""

import fcntl
import logging
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from countercase import store
from countercase.errors import UserError

_DEFAULT_MEGABYTES = 2048
_BLOCK = 4096
_SECONDS_IN_USE = 120


def cache_folder(name: str) -> Path:
    """A folder of the cache, which is under `COUNTERCASE_CACHE` or else the user's cache folder."""
    if not (root := os.environ.get("COUNTERCASE_CACHE")):
        from platformdirs import user_cache_dir

        root = user_cache_dir("countercase")
    folder = Path(root, name).expanduser().resolve()
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    folder = Path(_stand_in(root).name, name).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@cache
def _stand_in(root: str) -> tempfile.TemporaryDirectory[str]:
    """It lasts as long as this process."""
    warning = "countercase: cannot write to the cache %s, so nothing is kept for later runs; set COUNTERCASE_CACHE"
    logging.getLogger(__name__).warning(warning, root)
    return tempfile.TemporaryDirectory(prefix="countercase-cache-", ignore_cleanup_errors=True)


def keep(path: Path, record: object) -> None:
    """Store what can be had again. A full disk must not cost the caller what it has in hand."""
    with suppress(UserError):
        store.save(path, record)


def _size_bound() -> int:
    """In bytes."""
    setting = os.environ.get("COUNTERCASE_CACHE_MB") or str(_DEFAULT_MEGABYTES)
    if not setting.isdecimal():
        raise UserError(f"COUNTERCASE_CACHE_MB must be a whole number, not {setting!r}")
    return int(setting) << 20


def touch(entry: Path) -> bool:
    """Mark an entry as in use. Returns whether it exists."""
    try:
        os.utime(entry)
    except FileNotFoundError:
        return False
    return True


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[bool]:
    """Hold a lock against other threads and processes. Yields whether it was had, which it is when `wait`ed for."""
    with path.open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            ours = True
        except BlockingIOError:
            ours = False
        yield ours


def trim_after_adding(entry: Path) -> None:
    """Measuring the cache is slow, so it is left to chance: about 32 times for each filling of the bound."""
    if int.from_bytes(os.urandom(8)) % (_size_bound() // 32 + 1) <= _size_of_folder(entry):
        trim(entry.parent)


def trim(folder: Path) -> None:
    """Remove the subfolders that were used longest ago, until the rest fit in the bound.

    One that was used in the last two minutes stays, because another process may be running it.
    """
    entries = []
    for entry in os.scandir(folder):
        with suppress(FileNotFoundError):
            if entry.is_dir():
                entries.append((entry.stat().st_mtime, _size_of_folder(Path(entry.path)), Path(entry.path)))
    excess = sum(size for _, size, _ in entries) - _size_bound()
    for used, size, path in sorted(entries):
        if excess <= 0 or used > time.time() - _SECONDS_IN_USE:
            return
        # It goes in one step, so that nobody finds half an entry.
        with suppress(OSError):
            shutil.rmtree(path.rename(folder / f"removed-{os.urandom(8).hex()}"))
        excess -= size


def _size_of_folder(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                size += os.lstat(os.path.join(parent, name)).st_size + _BLOCK
    return size
