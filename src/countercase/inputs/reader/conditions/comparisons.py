"""Turns one comparison, with a field chosen for each of its names, into a fact."""

import string
from itertools import combinations
from typing import NamedTuple

from countercase.inputs.reader.conditions.facts import Condition, Fact
from countercase.inputs.reader.conditions.kind import all_kinds
from countercase.inputs.reader.format.layout import Branch, Field, Layout, encloses
from countercase.inputs.reader.sentences.expression import MIRRORED, ONE, ZERO, Expr, minus, name, plus, terms

ANY = name("#")
"""As a subscript: every element."""
PRINTABLE = string.printable[:95]


class Unbound(Exception):
    """The relation is about something that the layout does not have, or says what no fact can."""


class Subscript(NamedTuple):
    """Which element of a loop a subscript means: a free symbol plus an offset, or a fixed one if there is no symbol."""

    symbol: Expr | None
    offset: int = 0


class RoundPair(NamedTuple):
    ones: tuple[Field, ...]
    others: tuple[Field, ...]
    is_any_two: bool
    """`a_i` and `a_j`, as opposed to the neighbours `a_i` and `a_{i+1}`."""
    is_ascending: bool
    is_mirrored: bool
    """`a_{i,j}` and `a_{j,i}`."""


def is_character(reference: Expr, found: Field) -> bool:
    """Whether the name means one character of a text."""
    extra = len(reference.args) - len(found.label.args)
    names_cells = found.length is not None and bool(reference.args)
    return found.kind == "text" and reference.op == "name" and (extra > 0 or (extra == 0 and names_cells))


class BoundComparison:
    def __init__(self, chosen: dict[Expr, Field], layout: Layout, over_cases: bool = False) -> None:
        self.chosen, self.layout, self.over_cases = chosen, layout, over_cases
        self.owner = layout.last(chosen.values()) or layout.fields[0]
        """The field that is read last. The comparison is enforced there."""
        if len(chosen) == 2 and len({found.loop for found in chosen.values()}) == 1:
            # In `r_i < l_{i+1}`, that is the one of the later round.
            offsets = {at.offset: found for ref, found in chosen.items() if (at := self.round(ref)) and at.symbol}
            self.owner = offsets[max(offsets)] if len(offsets) == 2 else self.owner
        rounds = [self.round(reference) for reference, found in chosen.items() if found is self.owner]
        self.here = max((at for at in rounds if at and at.symbol), default=None, key=lambda at: at.offset)
        self.guard: Expr | None = None

    def round(self, reference: Expr) -> Subscript | None:
        found = self.chosen[reference]
        running = [theirs for mine, theirs in zip(found.label.args, reference.args, strict=False) if found.runs(mine)]
        running = running or list(reference.args[len(found.label.args) :])
        if not found.loop or not running:
            return None
        parts = terms(running[-1])
        offset = parts.pop(ONE, 0)
        if len(parts) != 1 or self.is_fixed(symbol := next(iter(parts))):
            return Subscript(None)
        return Subscript(symbol, int(offset))

    def is_fixed(self, subscript: Expr) -> bool:
        scalars = [found.label for found in self.layout.fields if not found.loop]
        return all(part in scalars and part not in (name("i"), name("j")) for part in subscript.names())

    def is_coherent(self) -> bool:
        """Whether the fields can meet: in one type of query, and `l_i` with the `r_i` of the same number."""
        for (one, first), (other, second) in combinations(self.chosen.items(), 2):
            branches = [[step for step in found.scope if isinstance(step, Branch)] for found in (first, second)]
            if all(branches) and branches[0] != branches[1]:
                return False
            is_family = all(
                ref.args and ref != found.label and found.label.args and not found.runs(found.label.args[-1])
                for ref, found in ((one, first), (other, second))
            )
            if is_family and (one.args == other.args) != (first.label.args == second.label.args):
                return False
        return True

    def fact(self, left: Expr, sign: str, right: Expr) -> Fact:
        if right.op == "sum" or (left not in self.chosen and sign in "=≠"):
            left, sign, right = right, MIRRORED[sign], left
        special = next(filter(None, (kind.from_comparison(self, left, sign, right) for kind in all_kinds())), None)
        return special or Condition(Expr(sign, (self.bind(left), self.bind(right))), self.guard)

    def two_rounds(self, left: Expr, right: Expr) -> RoundPair | None:
        """None unless the sides are values, or tuples of them, from two different rounds of loops."""
        lefts, rights = (side.args if side.op in ("tuple", "set") else (side,) for side in (left, right))
        loop = self.owner.loop
        if not loop or not all(item in self.chosen for item in (*lefts, *rights)):
            return None
        ones, others = (tuple(self.chosen[item] for item in side) for side in (lefts, rights))
        first, second = self.round(lefts[0]), self.round(rights[0])
        if not (first and second and first.symbol and second.symbol) or first == second:
            return None
        is_same = set(ones) == set(others)
        if is_same and any(
            is_character(item, self.chosen[item]) or self.chosen[item].loop is not loop for item in lefts
        ):
            raise Unbound
        is_mirrored = is_same and len(left.args) == 2 and left.op == "name" and left.args == right.args[::-1]
        is_ascending = (first.symbol.text, first.offset) < (second.symbol.text, second.offset)
        return RoundPair(ones, others, first.symbol != second.symbol, is_ascending, is_mirrored)

    def matrix_indices(self) -> list[Expr]:
        loops = [loop for loop in self.owner.loops if not loop.cases]
        if len(loops) != 2 or loops[0].count != loops[1].count:
            raise Unbound
        return [loop.counter for loop in loops]

    def subscript(self, expr: Expr) -> Expr:
        fields = {reference: self.layout.find(reference) for reference in expr.names()}
        if not all(fields.values()):
            raise Unbound
        return expr.replace(lambda part: fields[part][0].term if part in fields else None)

    def bind(self, expr: Expr) -> Expr:
        return expr.replace(self.bound_part)

    def bound_part(self, part: Expr) -> Expr | None:
        if part.op == "sum" or (part.op in ("min", "max") and len(part.args) == 1):
            return self.aggregate(part)
        if part.op == "abs" and (found := self.chosen.get(part.args[0])) and found.kind == "text":
            return found.term
        if part.op == "name":
            return self.element(part) if part in self.chosen else self.index(part)
        if part.op in ("dots", "quoted", "list", "set", "range"):
            raise Unbound
        return None

    def aggregate(self, part: Expr) -> Expr:
        is_length = part.args[0].op == "abs"
        found = self.chosen.get(part.args[0].args[0] if is_length else part.args[0])
        if not found or not found.loop or is_length != (found.kind == "text"):
            raise Unbound
        values = Expr("all", text=found.ident)
        return Expr(part.op, (Expr("lengths", (values,)) if is_length else values,))

    def index(self, symbol: Expr) -> Expr:
        loops = [loop for loop in self.owner.loops if not loop.cases]
        is_outer = self.here is not None and self.here.symbol not in (symbol, ANY)
        if len(loops) < 1 + is_outer:
            raise Unbound
        return loops[-2].index if is_outer else plus(loops[-1].index, -self.here.offset if self.here else 0)

    def element(self, reference: Expr) -> Expr:
        found, at, loop = self.chosen[reference], self.round(reference), self.owner.loop
        if found.kind == "text":
            raise Unbound
        if at and not at.symbol and found.loop and self.is_one_row(found):
            self.guard = Expr("=", (found.loop.counter, minus(self.subscript(reference.args[-1]), found.loop.first)))
            return found.term
        if at and not at.symbol and found.loop:
            return Expr("item", (minus(self.subscript(reference.args[-1]), found.loop.first),), found.ident)
        if found is self.owner and len(reference.args) == 2 and reference.args[0] == reference.args[1] != ANY:
            self.guard = Expr("=", tuple(self.matrix_indices()))
        is_other = at and self.here and at != self.here and ANY not in (at.symbol, self.here.symbol)
        if encloses(found.scope, self.owner.scope) and not (is_other and found.loop is loop):
            return found.term
        return self.other_element(found, at)

    def is_one_row(self, found: Field) -> bool:
        """Whether the comparison is about a single row, which can then be drawn with bounds of its own."""
        repeated = [other for other in self.chosen.values() if other.loop]
        return found is self.owner and repeated == [found] and len(found.loops[-1].body) > 1

    def other_element(self, found: Field, at: Subscript | None) -> Expr:
        """The element of the round before, or that of a parallel array."""
        loop = self.owner.loop
        if not loop or not found.loop:
            raise Unbound
        if at and self.here and ANY not in (at.symbol, self.here.symbol) and at.symbol != self.here.symbol:
            raise Unbound
        shift = at.offset - self.here.offset if at and self.here else 0
        if found.loop is loop and shift == -1:
            self.guard = Expr(">", (loop.counter, ZERO))
            outer = [step.counter for step in found.loops[:-1] if not step.cases]
            return Expr("previous", (*outer, plus(loop.counter, -1)), found.ident)
        if found.loop.count != loop.count or found.loop.scope != loop.scope or shift:
            raise Unbound
        return Expr("item", (loop.counter,), found.ident)
