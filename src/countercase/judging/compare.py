"""Compare an output with an answer, token by token and in bounded memory."""

import math
import operator
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from copy import replace
from decimal import Decimal
from itertools import islice, zip_longest
from pathlib import Path

from countercase.problem.model import Comparison, Data
from countercase.serial import as_text

_BLOCK_BYTES = 1 << 16
_SHOWN_CHARACTERS = 40
_SPACES = b" \t\n\r\v\f"
_NOT_SPACES = bytes(byte for byte in range(256) if byte not in _SPACES)
_CUT = b"~"
_TOKEN = re.compile(rb"\S+")
_TOKEN_OR_SPACE = re.compile(rb"\S+|\s")
# Stricter than `float`, which also reads `nan`, `inf` and `1_5`.
_NUMBER = re.compile(rb"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
_INTEGER = re.compile(rb"[+-]?\d++")
_ERROR_OF_ARITHMETIC = 1e-6


def same(answer: Data, output: Data, comparison: Comparison) -> bool:
    return _first_mismatch(answer, output, comparison) is None


def difference(answer: Data, output: Data, comparison: Comparison) -> str | None:
    """Where the output first departs from the answer, in one line; None when it does not."""
    mismatch = _first_mismatch(answer, output, comparison)
    if mismatch is None:
        return None
    index, expected, found = mismatch
    place = _place(answer if found is None else output, index, comparison)
    wanted = "the end of the output" if expected is None else _quoted(expected, found)
    if found is None:
        return f"{place}: expected {wanted}, found {'the end of the output' if index else 'no output'}"
    return f"{place}: expected {wanted}, found {_quoted(found, expected)}"


def differ_where_determined(answer: Data, output: Data, comparison: Comparison) -> bool:
    """Whether two answers to a test case differ in what the statement determines, although it leaves the rest free."""
    comparison = replace(forgiving_last_digits(comparison), exact_spaces=False)
    if (mismatch := _first_mismatch(answer, output, comparison)) is None:
        return False
    index, expected, found = mismatch
    if comparison.determined_length and index == 0 and len(expected or b"") != len(found or b""):
        return True
    return index < comparison.determined_opening or _only_one_denies(answer, output, comparison.denial)


def _only_one_denies(answer: Data, output: Data, denial: str) -> bool:
    """Whether one of the two is wholly the statement's word for "no solution", and the other does not begin with it."""
    if not (denial and isinstance(answer, bytes) and isinstance(output, bytes)):
        return False
    words = denial.encode().split()
    tokens = [data.lower().split(None, len(words)) for data in (answer, output)]
    return any(one == words and other[: len(words)] != words for one, other in (tokens, tokens[::-1]))


def forgiving_last_digits(comparison: Comparison) -> Comparison:
    """The comparison under which a difference cannot be put down to rounding."""
    if (error := comparison.doubtful_error) is None:
        return comparison
    # An error this small comes from floating-point arithmetic, and so grows with the value.
    relative = error if error <= _ERROR_OF_ARITHMETIC else None
    return replace(comparison, absolute_tolerance=error, relative_tolerance=relative, exact_integers=True)


def within_tolerance(expected: float, found: float, comparison: Comparison) -> bool:
    if comparison.absolute_tolerance is None and comparison.relative_tolerance is None:
        return False
    if not (math.isfinite(expected) and math.isfinite(found)):
        return False
    allowed = max(comparison.absolute_tolerance or 0, (comparison.relative_tolerance or 0) * abs(expected))
    # A decimal error of exactly the tolerance may round to a little more in binary.
    return abs(expected - found) <= allowed + math.ulp(max(abs(expected), abs(found)))


def _first_mismatch(
    answer: Data, output: Data, comparison: Comparison
) -> tuple[int, bytes | None, bytes | None] | None:
    """The index of the first token that differs, with the answer's and the output's; None stands for the end."""
    if _identical(answer, output):
        return None
    answer_lists, output_lists = _token_lists(answer, comparison), _token_lists(output, comparison)
    wanted: list[bytes] = []
    given: list[bytes] = []
    start = 0
    while (wanted := wanted or next(answer_lists, [])) and (given := given or next(output_lists, [])):
        count = min(len(wanted), len(given))
        ours, theirs = wanted[:count], given[:count]
        if ours != theirs and not _all_close(ours, theirs, comparison):
            for index, (expected, found) in enumerate(zip(ours, theirs, strict=True), start):
                if expected != found and not _equivalent(expected, found, comparison):
                    return index, expected, found
        wanted, given = wanted[count:], given[count:]
        start += count
    if wanted:
        return start, wanted[0], None
    extra = given or next(output_lists, [])
    return (start, None, extra[0]) if extra else None


def _identical(answer: Data, output: Data) -> bool:
    if isinstance(answer, bytes) and isinstance(output, bytes):
        return answer == output
    return all(left == right for left, right in zip_longest(_blocks(answer), _blocks(output)))


def _all_close(wanted: list[bytes], given: list[bytes], comparison: Comparison) -> bool:
    """A quick test for long runs of numbers. False only means that the tokens need a look one by one."""
    absolute, relative = comparison.absolute_tolerance or 0, comparison.relative_tolerance or 0
    if not (absolute or relative) or b"".join(wanted + given).translate(None, b"0123456789+-.eE"):
        return False
    try:
        expected = list(map(float, wanted))
        error = max(map(abs, map(operator.sub, expected, map(float, given), strict=False)))
    except ValueError:
        return False
    if comparison.exact_integers and (error >= 1 or max(map(abs, expected)) >= 2**sys.float_info.mant_dig):
        return False
    return math.isfinite(sum(expected)) and error <= max(absolute, relative * min(map(abs, expected)))


def _equivalent(expected: bytes, found: bytes, comparison: Comparison) -> bool:
    if comparison.any_case and expected.lower() == found.lower():
        return True
    if not (_NUMBER.fullmatch(expected) and _NUMBER.fullmatch(found)):
        return False
    if comparison.exact_integers and _INTEGER.fullmatch(expected) and _INTEGER.fullmatch(found):
        return Decimal(expected.decode()) == Decimal(found.decode())
    return within_tolerance(float(expected), float(found), comparison)


def _token_lists(data: Data, comparison: Comparison) -> Iterator[list[bytes]]:
    return filter(None, map(_splitter(comparison), _pieces(data, comparison)))


def _splitter(comparison: Comparison) -> Callable[[bytes], list[bytes]]:
    return _TOKEN_OR_SPACE.findall if comparison.exact_spaces else bytes.split


def _blocks(data: Data) -> Iterator[bytes]:
    if isinstance(data, Path):
        with data.open("rb") as file:
            yield from iter(lambda: file.read(_BLOCK_BYTES), b"")
    else:
        yield from (data[start : start + _BLOCK_BYTES] for start in range(0, len(data), _BLOCK_BYTES))


def _pieces(data: Data, comparison: Comparison) -> Iterator[bytes]:
    """The data in short pieces that end between tokens, without what editors vary: a BOM, CR, the last newline."""
    unfinished, last = b"", b"\n"
    for number, block in enumerate(_blocks(data)):
        text = unfinished + (block if number else block.removeprefix(BOM_UTF8))
        last = block[-1:]
        if (first := _TOKEN.match(text)) and first.end() > _BLOCK_BYTES:
            # A longer token is cut at fixed distances from its start. The mark makes a part longer than any whole
            # token, so that the two never match.
            yield text[:_BLOCK_BYTES] + _CUT
            text = text[_BLOCK_BYTES:]
        piece = text.rstrip(_NOT_SPACES)
        unfinished = text[len(piece) :]
        yield piece.replace(b"\r", b"") if comparison.exact_spaces else piece
    if last != b"\n":
        yield unfinished + b"\n"


def _place(data: Data, index: int, comparison: Comparison) -> str:
    """The line of the token with this index, and its position there."""
    line, earlier = 1, 0
    for piece in _pieces(data, comparison):
        count = len(_splitter(comparison)(piece))
        if count > index:
            tokens = (_TOKEN_OR_SPACE if comparison.exact_spaces else _TOKEN).finditer(piece)
            piece = piece[: next(islice(tokens, index, None)).start()]
        _, newline, last_line = piece.rpartition(b"\n")
        line += piece.count(b"\n")
        earlier = len(last_line.split()) - piece.endswith(_CUT) + (0 if newline else earlier)
        if count > index:
            break
        index -= count
    return f"line {line}, token {earlier + 1}"


def _quoted(token: bytes, other: bytes | None) -> str:
    """The token or, if it is long, the part around its first difference from the other."""
    start = 0
    if len(token) > _SHOWN_CHARACTERS and other:
        pairs = enumerate(zip_longest(token, other))
        start = max(0, next(index for index, (ours, theirs) in pairs if ours != theirs) - _SHOWN_CHARACTERS // 2)
    end = start + _SHOWN_CHARACTERS
    return repr(("…" if start else "") + as_text(token[start:end]) + ("…" if end < len(token) else ""))
