"""Facts that no one sentence states, but that the statement and its samples show together."""

import string

from countercase.inputs.reader.conditions.facts import Assertion, Condition, Fact
from countercase.inputs.reader.format.layout import Field, Layout
from countercase.inputs.reader.kinds.alphabets import Alphabet
from countercase.inputs.reader.sentences.expression import ONE, ZERO, Expr, number

_LONG = range(200_001, 10**7 + 1)
"""Numbers of digits that are too many for an integer, but not for a text."""


def with_long_numbers_as_digits(claims: list[Assertion], layout: Layout) -> list[Assertion]:
    """A number of up to a million digits is too slow to convert, so it is drawn as a text."""
    for found in layout.fields:
        about = [claim for claim in claims if _is_about(claim.fact, found, layout)]
        limits = [_most_digits(claim.fact, found) for claim in about]
        if found.kind == "int" and None not in limits and (most := max(filter(None, limits), default=0)) in _LONG:
            found.kind = "text"
            facts: list[Fact] = [Alphabet(found, string.digits), Alphabet(found, string.digits[1:], "first")]
            facts.append(Condition(Expr("≤", (found.term, number(most)))))
            claims = [claim for claim in claims if claim not in about] + [Assertion(f, about[0].source) for f in facts]
    return claims


def _is_about(fact: Fact, found: Field, layout: Layout) -> bool:
    return found in (layout.fields_in(fact.whole) if isinstance(fact, Condition) else fact)


def _most_digits(fact: Fact, found: Field) -> int | None:
    """`k` for `x ≤ 10^k`, 0 for `1 ≤ x`, and None for anything else."""
    if not isinstance(fact, Condition) or fact.guard or fact.expr.op not in ("<", "≤", "≥"):
        return None
    small, large = fact.expr.args[:: -1 if fact.expr.op == "≥" else 1]
    if small == found.value and large.op == "^" and large.args[0] == number(10) and large.args[1].op == "number":
        return int(large.args[1].value)
    return 0 if large == found.value and (small == ZERO or (small == ONE and fact.expr.op != "<")) else None
