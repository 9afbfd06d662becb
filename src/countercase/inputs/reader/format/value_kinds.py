"""What kind of value a field is, where its samples look like integers and the statement knows better."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from countercase.inputs.reader.format.layout import Field, Layout
from countercase.inputs.reader.sentences.expression import Expr, number
from countercase.inputs.reader.sentences.sentence import Sentence

_LONG = range(200_001, 10**7 + 1)
"""Numbers of digits that are too many for an integer, but not for a text."""
_CALLED_TEXT = re.compile(
    r"\b(is|are|be) (\S+ ){0,5}strings?\b|^(\S+ ){0,6}(consist|contain)\w* (\S+ ){0,3}(digits|characters)"
)
_CALLED_REAL = re.compile(r"\b(is|are|be) (\S+ ){0,3}(real|decimal|floating point) (number|value)")
_CALLED_BINARY = re.compile(r"binary (number|integer|representation|notation)|zeroe?s and ones")


def settle_kinds(layout: Layout, sentences: Sequence[Sentence]) -> None:
    numeric = layout.counters
    texts: set[Field] = set()
    for sentence in sentences:
        for _, chain in sentence.chains():
            numeric.update(_compared_as_numbers(chain, layout))
            texts.update(found for found in _measured(chain, layout) if not found.is_called_number)
            for found in _too_long(chain, layout):
                found.kind, found.is_numeral = "text", True
        for position, piece in enumerate(sentence.pieces):
            named = piece.formula.names() if piece.formula and piece.word == "<formula>" else []
            fields = [found for name in named for found in layout.find(name) if found.kind == "int"]
            said = " ".join(takewhile(lambda word: word not in ("—", "-", ";"), sentence.words[position + 1 :]))
            is_measured = sentence.words[max(0, position - 2) : position] == ["length", "of"]
            texts.update(
                found
                for found in fields
                if _CALLED_TEXT.match(said.removeprefix("and <formula> ")) or (is_measured and not found.loop)
            )
            for found in fields if _CALLED_REAL.match(said.removeprefix("and <formula> ")) else ():
                found.kind = "real"
    if any(_CALLED_BINARY.search(sentence.text) for sentence in sentences):
        binary = {found for found in layout.fields if _looks_binary(found)} - layout.counters
        texts, numeric = texts | binary, numeric - binary
    for found in texts - numeric:
        if all(map(str.isdecimal, found.seen)):
            found.kind = "text"


def _looks_binary(found: Field) -> bool:
    return set("".join(found.seen)) == set("01") and max(map(len, found.seen)) > 2


def _compared_as_numbers(chain: Expr, layout: Layout) -> Iterator[Field]:
    for side in chain.args if chain.text not in "=≠" else ():
        for item in side.args:
            fields = layout.find(item) if item.op == "name" else []
            yield from (found for found in fields if len(found.label.args) >= len(side.args[0].args))


def _measured(chain: Expr, layout: Layout) -> Iterator[Field]:
    """`1 ≤ |s|` and `|s| = n` are about a string."""
    is_positive = len(chain.args) > 2 and chain.args[0].args[0].value > 0
    for side in chain.args if chain.text == "=" else chain.args[1:] if is_positive else ():
        yield from (found for item in side.args if item.op == "abs" for found in layout.find(item.args[0]))


def _too_long(chain: Expr, layout: Layout) -> list[Field]:
    """A number of up to a million digits is too slow to convert, so it is read as a text."""
    is_long = chain.text[-1] in "<≤" and power_of_ten(chain.args[-1].args[0]) in _LONG
    return [found for item in chain.args[-2].args for found in layout.find(item) if is_long and found.kind == "int"]


def power_of_ten(expr: Expr) -> int:
    """`k` for a power `10^k` that is too large to have been worked out; else 0."""
    return int(expr.args[1].value) if expr.op == "^" and expr.args[0] == number(10) else 0
