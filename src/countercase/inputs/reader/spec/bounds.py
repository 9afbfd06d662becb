"""Turns comparisons into a lower and an upper bound for each field, so that drawing never needs to retry.

A comparison bounds the last of its fields. Going backwards, each pair of bounds on a field implies a comparison between
earlier fields (Fourier–Motzkin elimination), which makes them leave room: `l < r ≤ n` gives `l ≤ n - 1`, then `n ≥ 2`.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from countercase.inputs.reader.conditions.facts import Condition
from countercase.inputs.reader.format.layout import Field, Layout, Scope, encloses
from countercase.inputs.reader.sentences.expression import (
    MIRRORED,
    ONE,
    ZERO,
    Expr,
    apply,
    from_terms,
    minus,
    number,
    plus,
    scaled,
    terms,
)
from countercase.inputs.reader.spec.intervals import EVERYTHING, Interval, interval

_MOST_BOUNDS = 8
_NOT_WHOLE = ("/", "sqrt")


class Bound(NamedTuple):
    value: Expr
    guard: Expr | None = None
    source: Expr = ONE
    """The comparison that it was solved from."""


@dataclass
class Range:
    lower: list[Bound] = field(default_factory=list)
    upper: list[Bound] = field(default_factory=list)
    filters: list[Condition] = field(default_factory=list)
    """What could not be made a bound."""


class BoundSolver:
    def __init__(self, layout: Layout, decimals: dict[Field, int]) -> None:
        self.layout, self.decimals = layout, decimals
        self.ranges: dict[Field, Range] = defaultdict(Range)
        self.intervals: dict[Expr, Interval] = {}

    def solve(self, stated: Iterable[Condition], needed: Iterable[tuple[Expr, Scope]]) -> None:
        """`needed` are comparisons that only have to hold if the input gets as far as their scope."""
        waiting = [part for condition in stated for part in _split(condition)]
        # A product can be solved only once its factors are known to be positive.
        for condition in sorted(waiting, key=lambda condition: any(p.op == "×" for p in condition.expr.walk())):
            if any(part.op == "×" for part in condition.expr.walk()):
                self.measure()
            self.add(condition, stated=True)
        self.measure()
        later = list(needed)
        for found in reversed(self.layout.fields):
            for comparison, scope in later:
                if self.layout.owner(comparison) is found and self.is_reached(scope, found.scope):
                    self.imply(comparison, found)
            bounds = self.ranges[found]
            bounds.lower, bounds.upper = self.tightest(bounds.lower, 1), self.tightest(bounds.upper, -1)
            for low, high in product(bounds.lower[:_MOST_BOUNDS], bounds.upper[:_MOST_BOUNDS]):
                if not low.guard and not high.guard:
                    later.append((self.room(found, low, high), found.scope))
                elif low.guard == high.guard:
                    self.leave_room_in_case(Condition(self.room(found, low, high), low.guard), found)
        self.measure()
        for bounds in self.ranges.values():
            bounds.lower, bounds.upper = self.tightest(bounds.lower, 1), self.tightest(bounds.upper, -1)

    def room(self, found: Field, low: Bound, high: Bound) -> Expr:
        """What earlier fields must satisfy for the two bounds to have a value between them."""
        for bound, other in ((high, low), (low, high)):
            if bound.value.op in ("floor", "ceil") and other.value.op not in ("floor", "ceil"):
                return bound.source.replace({found.term: other.value}.get)
        return Expr("≤", (low.value, high.value))

    def leave_room_in_case(self, room: Condition, found: Field) -> None:
        """`if t = 2, then l ≤ r ≤ n` also bounds `l`, in the same row and under the same premise."""
        earlier = self.layout.owner(room.expr)
        if earlier and earlier.scope == found.scope and all(part.op != "previous" for part in room.expr.walk()):
            self.add(room, stated=False)

    def is_reached(self, inner: Scope, outer: Scope) -> bool:
        """Whether every input that reaches the outer scope goes on into the inner one."""
        counts = [getattr(step, "count", None) for step in inner[len(outer) :]]
        return encloses(outer, inner) and all(count and interval(count, self.intervals).low >= 1 for count in counts)

    def imply(self, comparison: Expr, found: Field) -> None:
        # What must hold in every round of a later loop must hold in its first.
        known = {loop.counter for loop in found.loops}
        comparison = comparison.replace(lambda part: ZERO if part.op == "index" and part not in known else None)
        for condition in _split(Condition(comparison)):
            small, large = condition.expr.args
            gap = interval(minus(large, small), self.intervals).low
            if gap < (condition.expr.op == "<") and not self.add(condition, stated=False):
                self.raise_floor(condition.expr)

    def raise_floor(self, comparison: Expr) -> None:
        """For `1 ≤ n(n - 1) / 2` and the like, tries the smallest values one by one."""
        found = self.layout.owner(comparison)
        low = self.intervals.get(found.term, EVERYTHING).low if found else -math.inf
        if not found or set(self.layout.fields_in(comparison)) != {found} or low == -math.inf:
            return
        for value in map(number, range(int(low), int(low) + 8)):
            small, large = (side.replace({found.term: value}.get) for side in comparison.args)
            if comparison.op != "≤" or not small.op == large.op == "number" or small.value <= large.value:
                self.ranges[found].lower.append(Bound(value, None, comparison))
                return

    def add(self, condition: Condition, *, stated: bool) -> bool:
        found = self.layout.owner(condition.whole)
        if found is None:
            return False
        bounds = self.ranges[found]
        solved = self.isolate(condition.expr, found)
        if solved is None or (condition.guard and found.term in condition.guard.walk()):
            bounds.filters += [condition] if stated and condition not in bounds.filters else []
            return False
        for sign, value in solved:
            (bounds.upper if sign == "≤" else bounds.lower).append(Bound(value, condition.guard, condition.expr))
        return True

    def isolate(self, comparison: Expr, found: Field) -> list[tuple[str, Expr]] | None:
        """The comparison as `field ≤ value`, `field ≥ value` or both."""
        sign, term = comparison.op, found.term
        if sign not in ("<", "≤", "=", "≥", ">"):
            return None
        parts = terms(Expr("-", comparison.args))
        holders = [part for part in parts if term in part.walk()]
        if len(holders) != 1 or not (other := self.cofactor(holders[0], term)):
            return None
        factor = parts.pop(holders[0])
        sign = sign if factor > 0 else MIRRORED[sign]
        rest = scaled(parts, Fraction(-1 if factor > 0 else 1))
        is_real = any(used.kind == "real" for used in self.layout.fields_in(comparison))
        if is_real or any(
            node.op in _NOT_WHOLE for part in rest for node in part.walk() if part.op not in ("floor", "ceil")
        ):
            return self.inexact(sign, from_terms(scaled(rest, 1 / abs(factor))), found) if other == ONE else None
        scale = math.lcm(factor.denominator, *(value.denominator for value in rest.values()))
        top = plus(from_terms(scaled(rest, Fraction(scale))), {"<": -1, ">": 1}.get(sign, 0))
        divisor = from_terms({other: abs(factor) * scale})
        signs = {"<": "≤", ">": "≥", "=": "≤≥"}.get(sign, sign)
        return [
            (s, top if divisor == ONE else apply("floor" if s == "≤" else "ceil", apply("/", top, divisor)))
            for s in signs
        ]

    def inexact(self, sign: str, value: Expr, found: Field) -> list[tuple[str, Expr]]:
        if found.kind == "real":
            step = number(Fraction({"<": -1, ">": 1}.get(sign, 0), 10 ** self.decimals[found]))
            return [(s, plus(value, step)) for s in {"<": "≤", ">": "≥", "=": "≤≥"}.get(sign, sign)]
        down, up = apply("floor", value), apply("ceil", value)
        cases = {"≤": [("≤", down)], "≥": [("≥", up)], "<": [("≤", plus(up, -1))], ">": [("≥", plus(down, 1))]}
        return cases.get(sign, [("≤", down), ("≥", up)])

    def cofactor(self, part: Expr, term: Expr) -> Expr | None:
        """`other`, if the part is `term × other` for a positive `other`."""
        if part == term:
            return ONE
        if part.op == "×":
            for mine, other in (part.args, part.args[::-1]):
                if (
                    term not in other.walk()
                    and interval(other, self.intervals).low > 0
                    and (inner := self.cofactor(mine, term))
                ):
                    return other if inner == ONE else apply("×", inner, other)
        return None

    def measure(self) -> None:
        """The least and greatest value that each field can take."""
        for found in self.layout.fields:
            for loop in found.loops:
                most = interval(loop.count, self.intervals).high - 1 if loop.count else math.inf
                self.intervals[loop.counter] = Interval(0, most)
            bounds = self.ranges[found]
            lows = [interval(bound.value, self.intervals).low for bound in bounds.lower if not bound.guard]
            highs = [interval(bound.value, self.intervals).high for bound in bounds.upper if not bound.guard]
            self.intervals[found.term] = Interval(max(lows, default=-math.inf), min(highs, default=math.inf))

    def tightest(self, bounds: list[Bound], direction: int) -> list[Bound]:
        """Without those that another one makes idle."""

        def covers(one: Bound, other: Bound) -> bool:
            gap = from_terms(scaled(terms(Expr("-", (one.value, other.value))), Fraction(direction)))
            return one.guard in (None, other.guard) and interval(gap, self.intervals).low >= 0

        kept: list[Bound] = []
        for bound in bounds:
            if not any(covers(other, bound) for other in kept):
                kept = [*(other for other in kept if not covers(bound, other)), bound]
        return kept


def _split(condition: Condition) -> Iterator[Condition]:
    """`x ≤ min(a, b)` and `|x| ≤ a` are two comparisons each; `min(a, b) ≤ x` is one that depends on the other."""
    expr = condition.expr
    if expr.op not in ("<", "≤", ">", "≥"):
        yield condition
        return
    sign, (small, large) = (expr.op, expr.args) if expr.op in "<≤" else (MIRRORED[expr.op], expr.args[::-1])
    if large.op == "min" and len(large.args) > 1:
        pairs = [(small, part) for part in large.args]
    elif small.op == "max" and len(small.args) > 1:
        pairs = [(part, large) for part in small.args]
    elif small.op == "abs":
        pairs = [(small.args[0], large), (apply("negate", large), small.args[0])]
    elif small.op == "min" and len(small.args) == 2 and large.op == "number" and not condition.guard:
        fails = Expr(">" if sign == "≤" else "≥", (small.args[0], large))
        yield Condition(Expr(sign, (small.args[1], large)), fails)
        return
    else:
        yield Condition(Expr(sign, (small, large)), condition.guard)
        return
    for pair in pairs:
        yield from _split(Condition(Expr(sign, pair), condition.guard))
