"""Zip files, unpacked into a temporary folder that lasts as long as the process."""

import atexit
import posixpath
import shutil
import stat
import tempfile
import zipfile
import zlib
from functools import cache
from pathlib import Path

from countercase.errors import UserError
from countercase.problem.files import MAX_BYTES, MIB

MAX_ENTRIES = 50_000

_LONGEST_LINK = 4096
# The methods that `zipfile` unpacks in bounded memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def unpacked(path: Path) -> Path:
    return _unpacked(path.resolve(), path.stat().st_mtime_ns, path.stat().st_size)


@cache
def _unpacked(path: Path, *_version: int) -> Path:
    temporary = tempfile.mkdtemp(prefix="countercase-")
    atexit.register(shutil.rmtree, temporary, ignore_errors=True)
    folder = Path(temporary, path.stem.strip(".") or "package")
    try:
        with zipfile.ZipFile(path) as archive:
            _unpack(archive, folder)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError) as error:
        shutil.rmtree(temporary, ignore_errors=True)
        raise UserError(f"{path} cannot be unpacked: {error}") from error
    return folder


def _unpack(archive: zipfile.ZipFile, folder: Path) -> None:
    """`zipfile` never yields more than an entry's declared size, so the declared sizes bound what is written."""
    if len(archive.infolist()) > MAX_ENTRIES:
        raise ValueError(f"it has more than {MAX_ENTRIES:,} files")
    entries = {
        _safe_name(entry.filename): entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))
    }
    if any(entry.compress_type not in _METHODS for entry in entries.values()):
        raise ValueError("it is not compressed with Deflate; unzip it first")
    contents = {name: _followed(archive, entries, name) for name in entries}
    size = sum(entry.file_size for entry in contents.values())
    if size > MAX_BYTES["zip file"]:
        raise ValueError(f"it holds more than {MAX_BYTES['zip file'] // MIB} MiB")
    if size > shutil.disk_usage(folder.parent).free // 2:
        raise ValueError(f"its {size // MIB} MiB would fill {folder.parent.parent}")
    folder.mkdir()
    for name, entry in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with archive.open(entry) as packed, (folder / name).open("wb") as file:
            shutil.copyfileobj(packed, file)


def _safe_name(name: str) -> str:
    plain = posixpath.normpath(name.replace("\\", "/"))
    if plain.startswith("/") or plain.partition("/")[0] == "..":
        raise ValueError(f"{name!r} leads outside it")
    return plain


def _followed(archive: zipfile.ZipFile, entries: dict[str, zipfile.ZipInfo], name: str) -> zipfile.ZipInfo:
    """A link becomes a copy of its target, so that no later entry can be written through it."""
    target = name
    for _ in range(8):
        if target not in entries:
            break
        if not stat.S_ISLNK(entries[target].external_attr >> 16):
            return entries[target]
        with archive.open(entries[target]) as link:
            target = _safe_name(posixpath.join(posixpath.dirname(target), link.read(_LONGEST_LINK).decode()))
    raise ValueError(f"the link {name!r} leads to no file in it")
