"""A starting spec guessed from the shape of the samples alone, for when the statement cannot be read."""

import itertools
import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

type Line = list[str]

HEADER = """\
# A starting point, guessed from the samples. Put in the statement's bounds and conditions, then empty SKIPPED.
SKIPPED = ["The statement could not be read, so the format and the bounds are guessed from the samples."]


def spec(s):
"""
TEMPLATE = HEADER + '    n = s.size("n", 1, 100)\n    s.newline()\n    s.ints("a", n, 1, 100)\n'
"""For when the samples show no shape either."""

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,29}")
_REAL = re.compile(r"-?(?:0|[1-9][0-9]{0,29})(?:\.[0-9]{1,20})?")
_MOST_PARTS = 8
_MOST_COLUMNS = 8


@dataclass(frozen=True)
class _Count:
    """A number read earlier, with its value in each sample."""

    name: str
    values: tuple[int, ...]
    offset: int = 0

    def __str__(self) -> str:
        return f"{self.name} - {-self.offset}" if self.offset else self.name


@dataclass(frozen=True)
class _Stretch:
    name: str
    lines: tuple[list[Line], ...]
    """For each sample, the lines that this part covers."""
    rows: _Count | None = None
    width: _Count | None = None

    @property
    def columns(self) -> list[list[str]]:
        lines = [line for lines in self.lines for line in lines]
        return [list(itertools.chain(*lines))] if self.width else [list(column) for column in zip(*lines, strict=True)]


def sketch_spec(samples: Sequence[bytes]) -> str | None:
    texts = [[line.split() for line in data.decode(errors="replace").rstrip().splitlines()] for data in samples]
    parts = next(_readings(texts, [], []), None) if texts and all(texts) else None
    return _source(parts) if parts else None


def _readings(rests: list[list[Line]], counts: list[_Count], parts: list[_Stretch]) -> Iterator[list[_Stretch]]:
    if not any(rests):
        yield parts
        return
    if len(parts) == _MOST_PARTS:
        return
    name = string.ascii_lowercase[len(parts)]
    options = [_Count(count.name, count.values, offset) for offset in (0, -1) for count in counts[:4]]
    options = [option for option in options if max(option.values) + option.offset > 1]
    repeats = [option for option in options if not any(part.rows and part.rows.name == option.name for part in parts)]
    for rows in (*repeats, None):
        heights = [value + rows.offset for value in rows.values] if rows else [1] * len(rests)
        if not all(0 <= height <= len(rest) for height, rest in zip(heights, rests, strict=True)):
            continue
        lines = tuple(rest[:height] for height, rest in zip(heights, rests, strict=True))
        part = _shaped(name, lines, rows, options)
        if part:
            later = [rest[height:] for height, rest in zip(heights, rests, strict=True)]
            yield from _readings(later, counts + _counts_in(part), [*parts, part])


def _shaped(name: str, lines: tuple[list[Line], ...], rows: _Count | None, options: list[_Count]) -> _Stretch | None:
    widths = {len(line) for block in lines for line in block}
    for width in options if len(widths) > 1 or not rows else ():
        fits = (
            len(line) == value + width.offset
            for value, block in zip(width.values, lines, strict=True)
            for line in block
        )
        if all(fits):
            return _Stretch(name, lines, rows, width)
    return _Stretch(name, lines, rows) if len(widths) == 1 and 0 < min(widths) <= _MOST_COLUMNS else None


def _counts_in(part: _Stretch) -> list[_Count]:
    if part.rows or part.width:
        return []
    numbered = [(index, column) for index, column in enumerate(part.columns, 1) if all(map(_INTEGER.fullmatch, column))]
    return [_Count(f"{part.name}{index}", tuple(map(int, column))) for index, column in numbered]


def _source(parts: list[_Stretch]) -> str:
    sizes = {count.name for part in parts for count in (part.rows, part.width) if count}
    body = []
    for part in parts:
        names = [f"{part.name}{index}" for index in range(1, len(part.columns) + 1)]
        reads = [_read(name, column, name in sizes) for name, column in zip(names, part.columns, strict=True)]
        if part.width:
            reads = [f's.rows({part.width}, lambda _: {reads[0]}, sep=" ")']
        if part.rows:
            body.append(f"s.rows({part.rows}, lambda _: [{', '.join(reads)}])")
        else:
            body += [f"{name} = {read}" for name, read in zip(names, reads, strict=True)] + ["s.newline()"]
    return HEADER + "".join(f"    {line}\n" for line in body)


def _read(name: str, tokens: list[str], size: bool) -> str:
    if all(map(_INTEGER.fullmatch, tokens)):
        lo, hi = min(1, *map(int, tokens)), max(map(int, tokens))
        if size:
            return f's.size("{name}", s.guess({min(map(int, tokens))}, 0), s.guess({hi}, 10**9))'
        return f's.int("{name}", s.guess({lo}, -(10**30)), s.guess({max(lo, hi)}, 10**30))'
    if all(map(_REAL.fullmatch, tokens)):
        decimals = max(len(token.partition(".")[2]) for token in tokens)
        bounds = f"s.guess({min(tokens, key=float)!r}, -(10**30)), s.guess({max(tokens, key=float)!r}, 10**30)"
        return f's.real("{name}", {bounds}, s.guess({decimals}, 20))'
    alphabet, lengths = "".join(sorted(set("".join(tokens)))), list(map(len, tokens))
    return f's.string("{name}", {alphabet!r}, s.guess({min(lengths)}, 1), s.guess({max(lengths)}, 10**7))'
