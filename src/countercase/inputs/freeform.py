"""Varying and simplifying an input as bare tokens, for when no spec describes it. Results may well be illegal."""

import random
import re
from collections.abc import Iterator

from countercase.inputs.engine.integers import Integers
from countercase.inputs.engine.simplify import kept, smaller_integers, spans_to_keep
from countercase.inputs.engine.styles import Hints

_INTEGER = re.compile(rb"-?[0-9]{1,30}")
_HEADER_LINES = 2


def tidy(data: bytes) -> bytes:
    """The input as a judge would store it: LF line ends, no trailing spaces, one last newline."""
    lines = data.removeprefix(b"\xef\xbb\xbf").removesuffix(b"\n").split(b"\n")
    return b"".join(line.rstrip() + b"\n" for line in lines)


def varied(data: bytes, hints: Hints, rng: random.Random) -> bytes:
    """Change a few tokens, each to something like itself."""
    lines = _split(data)
    places = [(line, column) for line in lines for column in range(len(line))]
    integers = Integers(rng, hints.numbers)
    integers.earlier = [int(line[column]) for line, column in places[:200] if _INTEGER.fullmatch(line[column])]
    lo, hi = min([1, *integers.earlier]), max([9, *integers.earlier])
    for line, column in rng.choices(places, k=rng.choice((1, 1, 2, 3, 8))) if places else ():
        token = line[column]
        if _INTEGER.fullmatch(token):
            top = rng.choice((hi, hi, max([hi, *hints.numbers])))
            line[column] = b"%d" % rng.choice((int(token) + rng.choice((-1, 1)), integers.mixed(lo, top)))
        else:
            other_line, other_column = rng.choice(places)
            at = rng.randrange(len(token))
            letter = rng.choice(rng.choice((token, other_line[other_column])))
            line[column] = token[:at] + bytes([letter]) + token[at + 1 :]
    return _joined(lines)


def simpler(data: bytes) -> Iterator[bytes]:
    lines = _split(data)
    for spans in spans_to_keep(len(lines)):
        yield from _with_counts_lowered(kept(lines, spans), len(lines) - len(kept(lines, spans)))
    for row, line in enumerate(lines):
        for spans in spans_to_keep(len(line)) if len(line) > 1 else ():
            shorter = [*lines[:row], kept(line, spans), *lines[row + 1 :]]
            yield from _with_counts_lowered(shorter, len(line) - len(shorter[row]))
    for row, line in enumerate(lines):
        for column, token in enumerate(line):
            if _INTEGER.fullmatch(token):
                for value in smaller_integers(int(token), 0):
                    yield _joined(_with_token(lines, row, column, b"%d" % value))
            elif len(token) > 1:
                for spans in spans_to_keep(len(token)):
                    shorter = _with_token(lines, row, column, kept(token, spans))
                    yield from _with_counts_lowered(shorter, len(token) - len(shorter[row][column]))


def _with_counts_lowered(lines: list[list[bytes]], removed: int) -> Iterator[bytes]:
    for row, line in enumerate(lines[:_HEADER_LINES]):
        for column, token in enumerate(line[:3]):
            if _INTEGER.fullmatch(token) and int(token) >= removed:
                yield _joined(_with_token(lines, row, column, b"%d" % (int(token) - removed)))
    yield _joined(lines)


def _with_token(lines: list[list[bytes]], row: int, column: int, token: bytes) -> list[list[bytes]]:
    return [*lines[:row], [*lines[row][:column], token, *lines[row][column + 1 :]], *lines[row + 1 :]]


def _split(data: bytes) -> list[list[bytes]]:
    return [line.split() for line in data.splitlines()]


def _joined(lines: list[list[bytes]]) -> bytes:
    return b"".join(b" ".join(line) + b"\n" for line in lines)
