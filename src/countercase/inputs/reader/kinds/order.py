"""Sorted arrays and rows, and arrays whose first or last element is fixed."""

import operator
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, starmap
from typing import NamedTuple

from countercase.inputs.reader.conditions.binding import Binder, Sides, generic
from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.comparisons import BoundComparison, Subscript, Unbound
from countercase.inputs.reader.conditions.facts import Assertion, Fact
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.subjects import sequence_meant, things
from countercase.inputs.reader.conditions.wording import PROPERTIES
from countercase.inputs.reader.format.layout import Field, Layout, Loop
from countercase.inputs.reader.sentences.expression import DOTS, MIRRORED, ONE, ZERO, Expr, minus, plus
from countercase.inputs.reader.sentences.tokens import word_set
from countercase.inputs.reader.spec.arrays import ArrayWriter
from countercase.inputs.reader.spec.code import Option, call
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import python, quote
from countercase.inputs.reader.spec.values import ValueWriter


class Ordered(NamedTuple):
    field: Field
    sign: str

    @property
    def synonyms(self) -> frozenset[str]:
        return word_set("sorted order increasing decreasing ascending descending nondecreasing nonincreasing")

    def describe(self) -> str:
        return {"<": "increasing", "≤": "non-decreasing", ">": "decreasing", "≥": "non-increasing"}[self.sign]


class Pinned(NamedTuple):
    """The first or last element of an array has a fixed value."""

    field: Field
    last: bool
    value: Expr

    def describe(self) -> str:
        return f"the {'last' if self.last else 'first'} is {python(self.value)}"


_SHAPES = word_set("boundary border perimeter circle traversal traversing traversed visited visits search dfs bfs")
"""An order along these says how the things lie."""
_HOLDS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}
_ORDERS = {"<": '"<"', "≤": '"<="', ">": '">"', "≥": '">="'}


def ascending(clause: Clause) -> bool:
    fields = [found for found in sequence_meant(clause) if found.loop and found.kind != "text"]
    return len(fields) == 1 and clause.say([Ordered(fields[0], "≤")])


def in_order(clause: Clause, named: list[Expr] | None = None) -> bool:
    if named and not things(clause, named):
        return False
    word = next(word for word in clause.words if word.endswith(("creasing", "scending")))
    strict, loose = "<≤" if word.startswith(("inc", "asc", "nonde")) else ">≥"
    fields = [found for found in sequence_meant(clause) if found.loop and found.kind != "text"]
    is_each = clause.linked and 1 < len(fields) == len({found.loop for found in fields})
    if (len(fields) != 1 and not is_each) or (clause.after(1) == ["of"] and len(fields[0].loops[-1].body) > 1):
        return False
    # "Increasing" may or may not allow equal neighbours, so they are drawn only if a sample has some.
    clause.hints += [] if word.startswith("non") else [Ordered(found, strict) for found in fields]
    return clause.say(Ordered(found, strict if "strictly" in clause.words else loose) for found in fields)


def in_turn(clause: Clause, *_: object) -> bool:
    """The order in which things happen restricts nothing, unless the samples are sorted by some value."""
    if (PROPERTIES - {"order", "same", "chronological"} | _SHAPES) & set(clause.sentence.words[clause.start :]):
        return False
    return not any(map(_order_in_samples, clause.layout.fields))


def _order_in_samples(found: Field) -> str:
    """The strictest sign that holds between all its neighbours, if any does."""
    key = str if found.kind == "text" else Fraction
    pairs = [pair for values in found.sample_lists for pair in pairwise(map(key, values))]
    return next((sign for sign, holds in _HOLDS.items() if found.loop and all(starmap(holds, pairs))), "")


def _sorted_columns(layout: Layout, _: list[Assertion], text: str) -> Iterator[Fact]:
    """Where it is unclear what is sorted, that is which is sorted in every sample."""
    for loop in layout.loops if re.search(r"creasing|scending|chronological|sorted", text) else ():
        columns = [found for found in loop.fields if found.kind == "int" and not loop.cases]
        orders = [Ordered(found, sign) for found in columns if (sign := _order_in_samples(found))]
        yield from orders[:1] if max(loop.rounds, default=0) > 2 else ()


def _monotone(binder: Binder, sides: Sides, signs: list[str]) -> Iterator[Fact]:
    """Takes `a_1 < … < a_n` out of a chain, and leaves its ends to be compared with their neighbours."""
    if [DOTS] not in sides:
        return
    at = sides.index([DOTS])
    fields = binder.find(sides[at - 1][0]) if 0 < at < len(signs) else []
    if len(fields) != 1 or not fields[0].loop or signs[at] not in "<≤≥>":
        raise Unbound
    members = [position for position, side in enumerate(sides) if side[0].args and binder.find(side[0]) == fields]
    if not members or members[-1] < at:
        raise Unbound
    start, end = members[0], members[-1]
    yield Ordered(fields[0], signs[at])
    element = generic(sides[start][0], sides[end][0])
    for position, outer in ((start, start - 1), (end, end)):
        if 0 <= outer < len(signs) and signs[outer] == "=":
            yield Pinned(fields[0], position == end, binder.value(sides[outer + (position == end)][0]))
            signs[outer] = "≤" if signs[at] in "<≤" else "≥"
        sides[position] = [element]
    signs[start:end] = [""] * (end - start)


def _pinned(comparison: BoundComparison, left: Expr, sign: str, right: Expr) -> Fact | None:
    loop, found = comparison.owner.loop, comparison.chosen.get(left)
    if sign != "=" or found is not comparison.owner or found.kind != "int" or comparison.round(left) != Subscript(None):
        return None
    offset = minus(comparison.subscript(left.args[-1]), loop.first) if loop and len(loop.body) == 1 else None
    if not loop or not loop.count or len(left.args) > 1 or offset not in (ZERO, plus(loop.count, -1)):
        return None
    value = comparison.bind(right)
    return Pinned(found, offset != ZERO, value) if comparison.layout.precede(found, value) else None


def _from_comparison(comparison: BoundComparison, left: Expr, sign: str, right: Expr) -> Fact | None:
    """`a_i < a_{i+1}` and `a_1 = 0`."""
    pair = comparison.two_rounds(left, right)
    if not pair or len(pair.ones) != 1 or pair.ones != pair.others or sign not in "<≤≥>" or pair.is_mirrored:
        return _pinned(comparison, left, sign, right)
    return Ordered(comparison.owner, sign if pair.is_ascending else MIRRORED[sign])


def _prepare(plan: Plan) -> None:
    for found, sign in plan.ledger.facts(Ordered):
        for loop in found.loops[-1:]:
            plan.keys[loop].append((found,))
            plan.apart += [(loop, (found,))] if sign in "<>" and found in loop.fields else []


def _sign(writer: ValueWriter, found: Field) -> str:
    return min((fact.sign for fact in writer.ledger.take(Ordered, found)), default="")


def _options(writer: ValueWriter, found: Field, method: str) -> dict[str, Option]:
    return {"order": _ORDERS.get(_sign(writer, found))} if method == "ints" else {}


def _row_options(writer: ValueWriter, loop: Loop) -> dict[str, Option]:
    key = writer.plan.key(loop)
    return _options(writer, key[0], "ints") if len(key) == 1 else {}


def _in_parts(array: ArrayWriter) -> str | None:
    """An array whose first or last element is fixed is read in parts."""
    pins = {pin.last: pin for pin in array.ledger.facts(Pinned, array.field)}
    if not pins or (options := array.options) is None or options.keys() & {"distinct", "sum", "step"}:
        return None
    order = _sign(array.values, array.field)
    array.ledger.enforce(*pins.values())
    (low, high), gap = array.values.limits(array.field), int(order in ("<", ">"))
    for pin in pins.values() if order else ():
        low, high = (low, plus(pin.value, -gap)) if pin.last == (order in "<≤") else (plus(pin.value, gap), high)
    count = python(plus(array.loop.count or ONE, -len(pins)))
    parts = [call("ints", array.label, count, python(low), python(high), **options, sep=array.separator)]
    for pin in pins.values():
        label, value = quote(f"{array.field.ident}_{'last' if pin.last else 'first'}"), python(pin.value)
        parts.insert(len(parts) if pin.last else 0, call("ints", label, "1", value, value, sep=array.separator))
    return " + ".join(parts)


_PHRASES: dict[str, Meaning] = {
    "[in] [the|a] chronological order|chronologically|[in] the [same] order [,] [(in which|that|as|of)] @gap": in_turn,
    "from [the] smallest to [the] largest": ascending,
    "[each] [sorted|given|listed] [in] [the] [strictly] $direction [order] [of $all @things]": in_order,
    "[sorted|given|listed] in [the] order of [strictly] $direction [of] @things": in_order,
}
KIND = ConditionKind(
    _PHRASES,
    rank=38,
    from_chain=_monotone,
    from_comparison=_from_comparison,
    precautions=_sorted_columns,
    prepares=_prepare,
    options=_options,
    reads_array=_in_parts,
    row_options=_row_options,
)
