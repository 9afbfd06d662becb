"""Reading users' files, within stated sizes."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Literal, get_args

from countercase.errors import UserError
from countercase.problem.model import Data, Test
from countercase.serial import as_text

type Kind = Literal["statement", "source file", "settings file", "test", "zip file"]

MIB = 1 << 20
MAX_BYTES: dict[Kind, int] = {
    "statement": 8 * MIB,
    "source file": 4 * MIB,
    "settings file": 64 * MIB,
    "test": 1024 * MIB,
    "zip file": 4096 * MIB,
}
SavedStem = Literal["hack", "solve"]
"""How the name of a test that `--save` added begins."""

_LARGEST_TEST_IN_MEMORY = 64 << 10
_roots: ContextVar[tuple[Path, ...]] = ContextVar("roots", default=())


@contextmanager
def confined_to(root: Path, *, only: bool = False) -> Iterator[None]:
    """Refuse to read any file outside a folder, however a link or a settings file leads there.

    Outer confinements hold too, unless this is to be the `only` one.
    """
    token = _roots.set((root,) if only else (*_roots.get(), root))
    try:
        yield
    finally:
        _roots.reset(token)


def checked_size(path: Path, kind: Kind) -> int:
    if not path.is_file():
        raise UserError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    for root in _roots.get():
        within(root, path)
    size = path.stat().st_size
    if size > MAX_BYTES[kind]:
        raise UserError(f"{path} is too large: the limit for a {kind} is {MAX_BYTES[kind] // MIB} MiB")
    return size


def read_text(path: Path, kind: Kind) -> str:
    return as_text(read_text_bytes(path, kind))


def read_text_bytes(path: Path, kind: Kind) -> bytes:
    """As saved, but for what editors vary: a byte-order mark and the line ends."""
    checked_size(path, kind)
    if b"\0" in (content := path.read_bytes()):
        raise _not_text(path)
    return _with_line_feeds(content)


def _with_line_feeds(data: bytes) -> bytes:
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def read_test_file(path: Path) -> Data:
    """An input or an answer as a judge would have it. A large one stays on disk unless it needs mending."""
    size = checked_size(path, "test")
    with path.open("rb") as file:
        head = file.read(_LARGEST_TEST_IN_MEMORY)
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise _not_text(path)
        if size > len(head):
            end = os.pread(file.fileno(), 2, size - 2)
            if as_judged(head + end) == head + end:
                return path.absolute()
        return as_judged(head + file.read())


def as_judged(data: bytes) -> bytes:
    """With no byte-order mark, with every line ended by one line feed, and with a page's no-break spaces plain."""
    data = _with_line_feeds(data).replace("\u00a0".encode(), b" ")
    return data + b"\n" if data and not data.endswith(b"\n") else data


def read_test(name: str, input: Path, answer: Path, *, sample: bool = False) -> Test:
    expected = read_test_file(answer) if answer.exists() else None
    return Test(name, read_test_file(input), expected, sample, official=not is_saved(name))


def is_saved(name: str) -> bool:
    """Whether `--save` gave a test this name."""
    return re.search(rf"(?:^|/)(?:{'|'.join(get_args(SavedStem))})-\d+$", name) is not None


def within(root: Path, path: Path) -> Path:
    """The path, once it is known not to lead out of the folder."""
    if "\0" in str(path) or not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root)):
        raise UserError(f"{path} is outside {root}")
    return path


def listed(paths: Iterable[Path]) -> list[Path]:
    """Without hidden files and editors' backups, and with `2` before `10`."""

    def key(path: Path) -> list[str]:
        return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in path.parts]

    shown = (path for path in paths if not path.name.startswith((".", "#", "__MACOSX")) and not path.name.endswith("~"))
    return sorted(shown, key=key)


def _not_text(path: Path) -> UserError:
    return UserError(f'{path} is not UTF-8 text: if it is UTF-16 ("Unicode"), save it again as UTF-8')
