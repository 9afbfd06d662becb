"""How much of an independent vote each program is. A copy with its names changed adds nothing to the original."""

import keyword
import re
from collections.abc import Iterable, Sequence
from functools import cache

from countercase.problem.model import Program

_COMMENT = re.compile(r"^\s*(?:#|//).*|/\*.*?\*/|\s(?:# |// [a-zA-Z]+ [a-zA-Z]).*", re.MULTILINE)
_TOKEN = re.compile(r"[A-Za-z_]\w*|\d+|\S")
_SHINGLE = 5
_UNRELATED = 0.5
"""Independent solutions of a short problem share up to about this much."""


class Votes:
    def __init__(self, programs: Sequence[Program]) -> None:
        shingles = [_shingles(program.source) for program in programs]
        self._copies = [[_copy_share(a, b) for b in shingles] for a in shingles]
        self._weight = cache(self._uncached_weight)

    def weight(self, members: Iterable[int]) -> float:
        """The number of independent votes among these programs."""
        return self._weight(tuple(members))

    def _uncached_weight(self, members: tuple[int, ...]) -> float:
        return sum(1 / sum(self._copies[one][other] for other in members) for one in members)


def _shingles(source: str) -> set[tuple[str, ...]]:
    tokens = _TOKEN.findall(_COMMENT.sub("", source))
    neutral = ["name" if token.isidentifier() and not keyword.iskeyword(token) else token for token in tokens]
    return {tuple(neutral[start : start + _SHINGLE]) for start in range(max(1, len(neutral) - _SHINGLE + 1))}


def _copy_share(a: set[tuple[str, ...]], b: set[tuple[str, ...]]) -> float:
    overlap = len(a & b) / len(a | b)
    return max(0.0, (overlap - _UNRELATED) / (1 - _UNRELATED))
