"""The host's side of the memory files that carry data to and from a supervisor."""

import os
import tempfile
import weakref
from pathlib import Path, PosixPath

from countercase.errors import UserError
from countercase.sandbox.protocol import Span, copy

_LARGEST_IN_MEMORY = 8 << 20
_AT_ONCE = 1 << 20


class Packing:
    """Gathers data for one write, since each system call lets another thread take the interpreter."""

    def __init__(self) -> None:
        self._parts: list[bytes | Path] = []
        self._spans: dict[int, Span] = {}
        self.size = 0

    def add(self, data: bytes | Path) -> Span:
        if id(data) not in self._spans:
            self._spans[id(data)] = self.size, size_of(data)
            self._parts.append(data)
            self.size += self._spans[id(data)][1]
        return self._spans[id(data)]

    def write(self, parcel: int) -> None:
        with open(parcel, "wb", buffering=min(self.size + 2, _AT_ONCE), closefd=False) as target:
            for part in self._parts:
                if isinstance(part, Path):
                    target.flush()
                    self._copy_file(part, parcel)
                else:
                    target.write(part)

    def _copy_file(self, path: Path, parcel: int) -> None:
        length = self._spans[id(path)][1]
        try:
            with path.open("rb", buffering=0) as source:
                copied = copy(source.fileno(), (0, length), parcel)
        except OSError as error:
            raise UserError(f"cannot read {path}: {error.strerror}") from error
        if copied != length:
            raise UserError(f"{path} changed while it was being read")


class Unpacking:
    def __init__(self, parcel: int) -> None:
        self._parcel = parcel
        self._start = os.pread(parcel, min(os.fstat(parcel).st_size, _AT_ONCE), 0)

    def read(self, span: Span) -> bytes:
        offset, length = span
        if offset + length <= len(self._start):
            return self._start[offset : offset + length]
        return os.pread(self._parcel, length, offset)

    def take(self, span: Span) -> bytes | Path:
        """The data itself or, if it is large, a file that lasts as long as the returned object."""
        if span[1] <= _LARGEST_IN_MEMORY:
            return self.read(span)
        # The file has no name in any folder, so not even a killed host leaves it behind.
        with tempfile.TemporaryFile() as file:
            descriptor = os.dup(file.fileno())
        path = _OpenFile(f"/proc/{os.getpid()}/fd/{descriptor}")
        weakref.finalize(path, os.close, descriptor)
        copy(self._parcel, span, descriptor)
        return path


class _OpenFile(PosixPath):
    """Unlike its base, it can be referred to weakly."""


def size_of(data: bytes | Path) -> int:
    try:
        return data.stat().st_size if isinstance(data, Path) else len(data)
    except OSError as error:
        raise UserError(f"cannot read {data!s}: {error.strerror}") from error
