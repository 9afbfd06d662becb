"""Integers of so many digits that they are read as texts."""

import string
from collections.abc import Iterator

from countercase.inputs.reader.conditions.binding import Binder, Sides
from countercase.inputs.reader.conditions.facts import Condition, Fact
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.format.value_kinds import power_of_ten
from countercase.inputs.reader.kinds.alphabets import Alphabet
from countercase.inputs.reader.sentences.expression import ONE, ZERO, Expr, number


def _bounds(binder: Binder, sides: Sides, signs: list[str]) -> Iterator[Fact]:
    """`1 ≤ n < 10^k`."""
    fields = [found for item in sides[1] for found in binder.find(item) if found.is_numeral]
    if fields and len(signs) == 2 and sides[0] in ([ZERO], [ONE]) and (digits := power_of_ten(sides[2][0])):
        signs[:] = ["", ""]
        for found in fields:
            yield from (Alphabet(found, string.digits), Alphabet(found, string.digits[1:], "first"))
            yield Condition(Expr("≤", (found.term, number(digits))))


KIND = ConditionKind(from_chain=_bounds)
