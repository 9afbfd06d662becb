"""Bounds that the statement does not give: draw within what the samples show, accept anything, and say so."""

import math
from fractions import Fraction

from countercase.inputs.reader.conditions.facts import Enforcement
from countercase.inputs.reader.format.layout import Field, Layout, encloses
from countercase.inputs.reader.sentences.expression import ONE, Expr, apply, number
from countercase.inputs.reader.spec.bounds import Bound, BoundSolver
from countercase.inputs.reader.spec.intervals import interval

_ANY_NUMBER = 10**100
_ANY_LENGTH = 10**7


def guess_missing_bounds(solver: BoundSolver, ledger: Enforcement, settled: set[Field]) -> None:
    for found in solver.layout.fields:
        if found not in settled:
            _complete(found, solver, ledger)


def _complete(found: Field, solver: BoundSolver, ledger: Enforcement) -> None:
    bounds, is_text = solver.ranges[found], found.kind == "text"
    seen = [Fraction(len(token) if is_text else token) for token in found.seen if is_text or len(token) < 100]
    least, most = number(min(seen, default=1)), number(max(seen, default=1))
    _add_hull(bounds.lower, solver, is_upper=False)
    _add_hull(bounds.upper, solver, is_upper=True)
    solver.measure()
    has_lower, has_upper = (any(not bound.guard for bound in side) for side in (bounds.lower, bounds.upper))
    what = f"the length of {found.ident}" if is_text else found.ident
    if is_text and not has_lower:
        bounds.lower.append(Bound(ONE if has_upper or least == ONE else Expr("guess", (least, ONE))))
    elif is_text and bounds.lower[0].value.op == "number" and bounds.lower[0].value.value < 1:
        # An empty line is easily lost, and few programs are meant to read one.
        bounds.lower[0] = Bound(ONE)
    elif not has_lower and has_upper and found.kind == "int" and least.value > 0:
        # "At most 100" of something that is positive in every sample: whatever else is legal, 1 to 100 is.
        bounds.lower.append(Bound(Expr("guess", (ONE, number(-_ANY_NUMBER)))))
    elif not has_lower:
        bounds.lower.append(Bound(Expr("guess", (least, number(-_ANY_NUMBER)))))
        ledger.notes.append(f"No lower bound was found for {what}.")
    if not has_upper:
        narrow = _below_first_count(found, most, solver.layout)
        bounds.upper.append(Bound(Expr("guess", (narrow, number(_ANY_LENGTH if is_text else _ANY_NUMBER)))))
        ledger.notes.append(f"No upper bound was found for {what}.")


def _below_first_count(found: Field, most: Expr, layout: Layout) -> Expr:
    """A value that never exceeds an earlier number in the samples may well be an index below it."""
    earlier = [other for other in layout.fields if other.ident in found.never_above and other.kind == "int"]
    counts = [other for other in earlier if not other.loop and encloses(other.scope, found.scope)]
    return apply("min", most, counts[0].value) if counts and found.kind == "int" else most


def _add_hull(side: list[Bound], solver: BoundSolver, *, is_upper: bool) -> None:
    """Where each of several cases has its own bound, the loosest of them holds for all."""
    if len({bound.guard for bound in side}) < 2 or not all(bound.guard for bound in side):
        return
    intervals = [
        interval(bound.value, solver.intervals) for bound in side if all(p.op != "previous" for p in bound.value.walk())
    ]
    end = (
        max((high for _, high in intervals), default=math.inf)
        if is_upper
        else min((low for low, _ in intervals), default=-math.inf)
    )
    if math.isfinite(end):
        side.append(Bound(number(Fraction(end))))
