"""Turns one comparison, with a field chosen for each of its names, into a fact."""

import string
from itertools import combinations
from typing import NamedTuple

from countercase.inputs.reader.conditions.facts import (
    Alphabet,
    Condition,
    Distinct,
    Fact,
    Filled,
    Ordered,
    Pinned,
    Total,
    Unique,
)
from countercase.inputs.reader.format.layout import Branch, Field, Layout, encloses
from countercase.inputs.reader.sentences.expression import MIRRORED, ONE, ZERO, Expr, minus, name, plus, terms

ANY = name("#")
"""As a subscript: every element."""
PRINTABLE = string.printable[:95]


class Unbound(Exception):
    """The relation is about something that the layout does not have, or says what no fact can."""


class _Round(NamedTuple):
    """Which element of a loop a subscript means: a free symbol plus an offset, or a fixed one if there is no symbol."""

    symbol: Expr | None
    offset: int = 0


def is_character(reference: Expr, found: Field) -> bool:
    """Whether the name means one character of a text."""
    extra = len(reference.args) - len(found.label.args)
    names_cells = found.length is not None and bool(reference.args)
    return found.kind == "text" and reference.op == "name" and (extra > 0 or (extra == 0 and names_cells))


class BoundComparison:
    def __init__(self, chosen: dict[Expr, Field], layout: Layout) -> None:
        self.chosen, self.layout = chosen, layout
        self.owner = layout.last(chosen.values()) or layout.fields[0]
        """The field that is read last. The comparison is enforced there."""
        rounds = [self.round(reference) for reference, found in chosen.items() if found is self.owner]
        self.here = max((at for at in rounds if at and at.symbol), default=None, key=lambda at: at.offset)
        self.guard: Expr | None = None

    def round(self, reference: Expr) -> _Round | None:
        found = self.chosen[reference]
        running = [theirs for mine, theirs in zip(found.label.args, reference.args, strict=False) if found.runs(mine)]
        running = running or list(reference.args[len(found.label.args) :])
        if not found.loop or not running:
            return None
        parts = terms(running[-1])
        offset = parts.pop(ONE, 0)
        if len(parts) != 1 or self.is_fixed(symbol := next(iter(parts))):
            return _Round(None)
        return _Round(symbol, int(offset))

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

    def fact(self, left: Expr, sign: str, right: Expr, over_cases: bool) -> Fact:
        if right.op == "sum" or (left not in self.chosen and sign in "=≠"):
            left, sign, right = right, MIRRORED[sign], left
        special = self.about_text(left, sign, right) or self.between_rounds(left, sign, right)
        special = special or self.pinned(left, sign, right) or self.total(left, sign, right, over_cases)
        return special or Condition(Expr(sign, (self.bind(left), self.bind(right))), self.guard)

    def about_text(self, left: Expr, sign: str, right: Expr) -> Fact | None:
        found, other = self.chosen.get(left), self.chosen.get(right)
        if not found or found.kind != "text" or sign not in "=≠":
            return None
        if is_character(left, found):
            return self.character(left, found, sign, right.text if right.op != "number" else str(right.value))
        if right.op == "quoted":
            return Condition(Expr(sign, (found.value, right)))
        if other and other is not found and other.kind == "text" and not is_character(right, other):
            return Condition(Expr(sign, (found.value, other.value)))
        return None

    def character(self, reference: Expr, found: Field, sign: str, symbol: str) -> Fact:
        """`s_1 ≠ 0`, or one cell of a grid."""
        is_diagonal = reference.args == (name("i"), name("i")) and found.loop
        if is_diagonal and sign == "=" and len(symbol) == len(self.chosen) == 1:
            return Filled(found, "diagonal", symbol)
        if len(symbol) != 1 or len(self.chosen) > 1 or not all(map(self.is_fixed, reference.args)):
            raise Unbound
        if not found.loop and reference.args == (ONE,):
            return Alphabet(found, symbol if sign == "=" else PRINTABLE.replace(symbol, ""), "first")
        if len(reference.args) != (2 if found.loop else 1):
            raise Unbound
        row, column = (plus(self.subscript(reference.args[at]), -1) for at in (0, -1))
        text = Expr("item", (row,), found.ident) if found.loop else found.value
        return Condition(Expr(sign, (Expr("cell", (text, column)), Expr("quoted", text=symbol))))

    def between_rounds(self, left: Expr, sign: str, right: Expr) -> Fact | None:
        """`a_i ≠ a_j`, `(x_i, y_i) ≠ (x_j, y_j)`, `a_i < a_{i+1}` and `a_{i,j} = a_{j,i}`."""
        lefts, rights = (side.args if side.op in ("tuple", "set") else (side,) for side in (left, right))
        loop = self.owner.loop
        if not loop or not all(item in self.chosen for item in (*lefts, *rights)):
            return None
        ones, others = (tuple(self.chosen[item] for item in side) for side in (lefts, rights))
        first, second = self.round(lefts[0]), self.round(rights[0])
        if not (first and second and first.symbol and second.symbol) or first == second:
            return None
        if set(ones) != set(others):
            return self.apart(ones + others) if sign == "≠" and first.symbol != second.symbol else None
        if any(is_character(item, self.chosen[item]) or self.chosen[item].loop is not loop for item in lefts):
            raise Unbound
        if len(left.args) == 2 and left.op == "name" and left.args == right.args[::-1]:
            return self.symmetric(sign)
        if sign == "≠" and len(ones) == 1 and len(left.args) == 2 and not set(left.args) & set(right.args):
            return Unique(self.owner.loops[-2:][0], ones)
        if first.symbol != second.symbol and sign == "≠":
            fields = tuple(sorted(ones, key=self.layout.fields.index))
            return Distinct(loop, fields, unordered=left.op == "set" or ones != others)
        if len(ones) == 1 and sign in "<≤≥>":
            ascending = (first.symbol.text, first.offset) < (second.symbol.text, second.offset)
            return Ordered(self.owner, sign if ascending else MIRRORED[sign])
        return None

    def apart(self, fields: tuple[Field, ...]) -> Fact:
        """`a_i ≠ b_j`: no element of the later list is in the earlier."""
        earlier = [found for found in fields if found is not self.owner]
        if len(fields) != 2 or earlier[0].loop is self.owner.loop:
            raise Unbound
        return Condition(Expr("∉", (self.owner.value, Expr("members", text=earlier[0].ident))))

    def symmetric(self, sign: str) -> Fact:
        row, column = self.matrix_indices()
        mirror = Expr("previous", (column, row), self.owner.ident)
        return Condition(Expr(sign, (self.owner.value, mirror)), Expr("<", (column, row)))

    def matrix_indices(self) -> list[Expr]:
        loops = [loop for loop in self.owner.loops if not loop.cases]
        if len(loops) != 2 or loops[0].count != loops[1].count:
            raise Unbound
        return [loop.counter for loop in loops]

    def pinned(self, left: Expr, sign: str, right: Expr) -> Fact | None:
        loop, found = self.owner.loop, self.chosen.get(left)
        if sign != "=" or found is not self.owner or found.kind != "int" or self.round(left) != _Round(None):
            return None
        offset = minus(self.subscript(left.args[-1]), loop.first) if loop and len(loop.body) == 1 else None
        if not loop or not loop.count or len(left.args) > 1 or offset not in (ZERO, plus(loop.count, -1)):
            return None
        return Pinned(found, offset != ZERO, self.bind(right))

    def total(self, left: Expr, sign: str, limit: Expr, over_cases: bool) -> Total | None:
        """A sum over the whole input, as opposed to one within an array or a test case."""
        loops = self.owner.loops
        if left.op != "sum" or sign not in "≤<" or limit.names() or not loops:
            return None
        is_array = len(loops) == len(loops[0].body) == 1 and self.owner.kind != "text" and not loops[0].cases
        if is_array or (loops[0].cases and len(loops) > 1 and not over_cases):
            return None
        return Total(self.bind(left.args[0]), limit if sign == "≤" else plus(limit, -1))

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

    def other_element(self, found: Field, at: _Round | None) -> Expr:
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
