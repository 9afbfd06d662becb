"""Formulas as trees, and the little algebra that bounds need."""

import math
import operator
from collections.abc import Callable, Iterator
from copy import replace
from fractions import Fraction
from typing import NamedTuple

LARGEST_FOLDED_BITS = 400
"""A larger power stays a power, so that no statement can make us compute it."""


class Expr(NamedTuple):
    """One node of a formula.

    As parsed: `number`, `name` (its arguments are subscripts), `dots`, `tuple`, `set`, `range`, `sum`, `abs`,
    arithmetic, functions and comparisons. Binding replaces each `name` by `value`, `length`, `item` or `index`, whose
    `text` is an identifier of the spec.
    """

    op: str
    args: tuple[Expr, ...] = ()
    text: str = ""
    value: Fraction = Fraction(0)

    def walk(self) -> Iterator[Expr]:
        yield self
        for argument in self.args:
            yield from argument.walk()

    def names(self) -> list[Expr]:
        """The variables, without those that only occur in subscripts."""
        return [self] if self.op == "name" else [found for argument in self.args for found in argument.names()]

    def replace(self, change: Callable[[Expr], Expr | None]) -> Expr:
        """The tree with every outermost node for which `change` has a replacement replaced."""
        changed = change(self)
        if changed is not None or not self.args:
            return changed or self
        arguments = tuple(argument.replace(change) for argument in self.args)
        return replace(self, args=arguments) if self.text else apply(self.op, *arguments)


def number(value: int | Fraction) -> Expr:
    return Expr("number", value=Fraction(value))


def name(text: str, *subscripts: Expr) -> Expr:
    return Expr("name", subscripts, text)


ZERO, ONE, DOTS = number(0), number(1), Expr("dots")
COMPARISONS = ("<", "≤", "=", "≠", "≥", ">")
MIRRORED = {"<": ">", "≤": "≥", "≥": "≤", ">": "<", "=": "=", "≠": "≠"}
_FOLDS: dict[str, Callable[..., Fraction | int]] = {
    "+": operator.add,
    "-": operator.sub,
    "×": operator.mul,
    "/": operator.truediv,
    "mod": operator.mod,
    "negate": operator.neg,
    "floor": math.floor,
    "ceil": math.ceil,
    "min": min,
    "max": max,
}


def apply(op: str, *args: Expr) -> Expr:
    """The operation, worked out at once when its arguments are numbers."""
    if args and all(argument.op == "number" for argument in args):
        values = [argument.value for argument in args]
        if op in ("min", "max"):
            return number(_FOLDS[op](values))
        if op in _FOLDS and not (op in ("/", "mod") and values[1] == 0):
            return number(_FOLDS[op](*values))
        if op == "^" and values[0] and values[1].denominator == 1 and bits(*values) <= LARGEST_FOLDED_BITS:
            return number(values[0] ** int(values[1]))
    return Expr(op, args)


def bits(base: Fraction, exponent: Fraction) -> Fraction:
    """About how many bits the power has."""
    return max(base.numerator.bit_length(), base.denominator.bit_length()) * abs(exponent)


type Terms = dict[Expr, Fraction]
"""A sum of multiples; the key `ONE` holds the constant."""


def terms(expr: Expr) -> Terms:
    if expr.op == "number":
        return {ONE: expr.value} if expr.value else {}
    if expr.op == "negate":
        return scaled(terms(expr.args[0]), Fraction(-1))
    if expr.op in ("+", "-"):
        result = terms(expr.args[0])
        for term, factor in terms(expr.args[1]).items():
            result[term] = result.get(term, Fraction(0)) + (factor if expr.op == "+" else -factor)
        return {term: factor for term, factor in result.items() if factor}
    if expr.op in ("×", "/"):
        left, right = expr.args
        if ZERO in expr.args[: 1 + (expr.op == "×")]:
            return {}
        if right.op == "number" and right.value:
            return scaled(terms(left), right.value if expr.op == "×" else 1 / right.value)
        if left.op == "number" and left.value and expr.op == "×":
            return scaled(terms(right), left.value)
    return {expr: Fraction(1)}


def scaled(parts: Terms, by: Fraction) -> Terms:
    return {term: factor * by for term, factor in parts.items()}


def from_terms(parts: Terms) -> Expr:
    """The sum as a person would write it: what is added first, and the constant last."""
    result = None
    for term, factor in sorted(parts.items(), key=lambda part: (part[1] < 0, part[0] == ONE)):
        size = number(abs(factor))
        multiple = size if term == ONE else term if size == ONE else apply("×", size, term)
        if result is None:
            result = multiple if factor > 0 else apply("negate", multiple)
        else:
            result = apply("+" if factor > 0 else "-", result, multiple)
    return result or ZERO


def plus(left: Expr, right: Expr | int) -> Expr:
    return from_terms(terms(Expr("+", (left, number(right) if isinstance(right, int) else right))))


def minus(left: Expr, right: Expr) -> Expr:
    return from_terms(terms(Expr("-", (left, right))))


def opposite(condition: Expr) -> Expr:
    sign = {"<": "≥", "≤": ">", "=": "≠", "≠": "=", "≥": "<", ">": "≤"}.get(condition.op)
    return replace(condition, op=sign) if sign else Expr("not", (condition,))
