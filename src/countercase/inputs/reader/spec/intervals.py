"""Interval arithmetic: how small and how large an expression can get."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from countercase.inputs.reader.sentences.expression import LARGEST_FOLDED_BITS, Expr

type Extended = Fraction | float
_HUGE = 2**LARGEST_FOLDED_BITS


class Interval(NamedTuple):
    low: Extended
    high: Extended


EVERYTHING = Interval(-math.inf, math.inf)


def interval(expr: Expr, known: Mapping[Expr, Interval]) -> Interval:
    if expr.op == "number":
        return _capped(expr.value, expr.value)
    if expr.op in ("item", "previous"):
        return known.get(Expr("value", text=expr.text), EVERYTHING)
    if expr in known or not expr.args:
        return known.get(expr, EVERYTHING)
    parts = [interval(argument, known) for argument in expr.args]
    first, last = parts[0], parts[-1]
    match expr.op:
        case "+":
            return _capped(first.low + last.low, first.high + last.high)
        case "-":
            return _capped(first.low - last.high, first.high - last.low)
        case "negate":
            return Interval(-first.high, -first.low)
        case "×":
            return _product(first, last)
        case "/" if last.low > 0:
            return _product(first, Interval(1 / last.high, 1 / last.low))
        case "floor" | "ceil":
            rounded = math.floor if expr.op == "floor" else math.ceil
            return Interval(*(end if math.isinf(end) else Fraction(rounded(end)) for end in first))
        case "min" | "max" if len(parts) > 1:
            pick = min if expr.op == "min" else max
            return Interval(pick(part.low for part in parts), pick(part.high for part in parts))
        case "^" if first.low >= 1 and last.low >= 0:
            return _capped(_power(first.low, last.low), _power(first.high, last.high))
        case "guess":
            return last
    return EVERYTHING


def _capped(low: Extended, high: Extended) -> Interval:
    """Widened, so that no end grows too large to meet a float's infinity."""
    return Interval(-math.inf if low < -_HUGE else min(low, _HUGE), math.inf if high > _HUGE else max(high, -_HUGE))


def _product(one: Interval, other: Interval) -> Interval:
    corners = [a * b if a and b else Fraction(0) for a in one for b in other]
    return _capped(min(corners), max(corners))


def _power(base: Extended, exponent: Extended) -> Extended:
    if base <= 1 or exponent < 0:
        return Fraction(1)
    if math.isinf(base) or exponent * max(math.log2(base), 1) > LARGEST_FOLDED_BITS:
        return math.inf
    return Fraction(base) ** math.ceil(exponent)
