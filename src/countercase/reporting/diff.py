"""Two outputs side by side. Lines and tokens are matched by position, as a judge matches them."""

from dataclasses import dataclass
from itertools import islice, zip_longest

_SHOWN_DIFFERENCES = 12
_CONTEXT_LINES = 2
_SHOWN_TOKENS = 24
_SHOWN_CHARACTERS = 120

type Tokens = list[tuple[str, bool]]
"""Each with whether the other side differs there."""


@dataclass(frozen=True)
class DiffLine:
    number: int
    expected: Tokens
    actual: Tokens
    differs: bool


@dataclass(frozen=True)
class Diff:
    lines: list[DiffLine]
    """The first that differ, and those around them."""
    differing: int
    total: int


def diff_outputs(expected: str, actual: str) -> Diff:
    pairs = list(zip_longest(expected.rstrip().split("\n"), actual.rstrip().split("\n"), fillvalue=""))
    differing = [index for index, (left, right) in enumerate(pairs) if left != right and left.split() != right.split()]
    near = range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)
    shown = {index + step for index in differing[:_SHOWN_DIFFERENCES] or [0] for step in near}
    lines = [_line(index + 1, *pairs[index]) for index in sorted(shown) if 0 <= index < len(pairs)]
    return Diff(lines, len(differing), len(pairs))


def _line(number: int, expected: str, actual: str) -> DiffLine:
    left, right = expected.split(), actual.split()
    first = next((index for index, (one, other) in enumerate(zip_longest(left, right)) if one != other), 0)
    start = max(0, first - _SHOWN_TOKENS // 4) if first >= _SHOWN_TOKENS else 0
    return DiffLine(number, _window(left, right, start), _window(right, left, start), left != right)


def _window(tokens: list[str], others: list[str], start: int) -> Tokens:
    end = start + _SHOWN_TOKENS
    pairs = islice(zip_longest(tokens, others, fillvalue=""), start, min(end, len(tokens)))
    shown = [(_shortened(token, other), token != other) for token, other in pairs]
    return [("…", False)] * (start > 0) + shown + [("…", False)] * (end < len(tokens))


def _shortened(token: str, other: str) -> str:
    if len(token) <= _SHOWN_CHARACTERS:
        return token
    first = next((index for index, (one, two) in enumerate(zip_longest(token, other)) if one != two), 0)
    start = max(0, first - _SHOWN_CHARACTERS // 2)
    end = start + _SHOWN_CHARACTERS
    return "…" * (start > 0) + token[start:end] + "…" * (end < len(token))
