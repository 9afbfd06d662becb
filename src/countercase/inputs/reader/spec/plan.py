"""Decides how each claim will be enforced: as a bound, as an option of the API, by rejection, or not at all."""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import partial, reduce
from itertools import product

from countercase.inputs.reader.conditions.facts import (
    Assertion,
    Condition,
    Decimals,
    Distinct,
    Enforcement,
    Fact,
    OneOf,
    Ordered,
    Total,
    Unique,
)
from countercase.inputs.reader.format.layout import Field, Layout, Loop, Scope, encloses
from countercase.inputs.reader.kinds.graphs import plan_graph
from countercase.inputs.reader.sentences.expression import MIRRORED, ZERO, Expr, apply, minus, number, plus
from countercase.inputs.reader.spec.bounds import Bound, BoundSolver
from countercase.inputs.reader.spec.guesses import guess_missing_bounds
from countercase.inputs.reader.spec.intervals import interval
from countercase.inputs.reader.spec.printing import is_printable

_LISTS = ("all", "item", "members")


class Plan:
    def __init__(self, layout: Layout, claims: list[Assertion], directed: bool) -> None:
        self.layout, self.ledger = layout, Enforcement(claims)
        self.decimals = {found: self.digits(found) for found in layout.fields if found.kind == "real"}
        planned = {loop: plan_graph(loop, self.ledger, layout, directed) for loop in layout.loops}
        self.graphs = {loop: graph for loop, graph in planned.items() if graph}
        self.afterwards: dict[Loop, list[Condition]] = defaultdict(list)
        """Conditions on a whole loop, such as on its sum."""
        self.uses: dict[str, set[Field]] = defaultdict(set)
        """The fields that conditions need as a list (`all`, `item`), as a set (`members`) or from an earlier round."""
        self.unique: list[Unique] = []
        """What the spec itself keeps apart, as no option of the API does."""
        self.solver = self.solve()
        self.keep_apart()
        guess_missing_bounds(self.solver, self.ledger)

    def digits(self, found: Field) -> int:
        stated = [fact.digits for fact in self.ledger.facts(Decimals, found)]
        return min(stated) if stated else max((len(token.partition(".")[2]) for token in found.seen), default=1)

    def is_kept(self, found: Field) -> bool:
        """Whether its values are needed after its loop."""
        return any(found in self.uses[op] for op in _LISTS)

    def key(self, loop: Loop) -> tuple[Field, ...]:
        """The fields by which the engine is to sort the rows, or keep them apart."""
        ordered = [(fact.field,) for fact in self.ledger.facts(Ordered) if fact.field in loop.fields]
        distinct = sorted((fact.fields for fact in self.ledger.facts(Distinct, loop)), key=len)
        return next((key for key in [*ordered, *distinct] if set(key) <= set(loop.fields)), ())

    def solve(self) -> BoundSolver:
        drawn = [fact for graph in self.graphs.values() for fact in graph.facts]
        stated = [fact for fact in self.ledger.facts(Condition) if fact not in drawn]
        stated += [Condition(Expr("≤", (total.amount, total.limit))) for total in self.ledger.facts(Total)]
        stated, given = list(filter(self.is_reachable, stated)), list(self.implicit())
        # A first solution gives the intervals that say which powers are safe, and what loops need.
        first = BoundSolver(self.layout, self.decimals)
        first.solve([*given, *(c for c in stated if is_printable(c.whole, {}) and self.is_local(c))], [])
        stated = [condition for condition in stated if is_printable(condition.whole, first.intervals)]
        self.ledger.enforce(*drawn, *stated)
        for condition in stated:
            self.note_uses(condition)
        given += self.summands(first)
        solver = BoundSolver(self.layout, self.decimals)
        needs = [(need, loop.scope) for loop in self.layout.loops for need in self.needs(loop, first)]
        solver.solve([*given, *filter(self.is_local, stated)], needs)
        return solver

    def note_uses(self, condition: Condition) -> None:
        for part in condition.whole.walk():
            if part.op in (*_LISTS, "previous"):
                self.uses[part.op].add(self.layout.by_ident[part.text])
        owner = self.layout.owner(condition.whole)
        if owner and owner.loop and not self.is_local(condition):
            self.afterwards[owner.loop].append(condition)

    def keep_apart(self) -> None:
        for fact in self.ledger.facts(Distinct):
            is_spare = not set(self.key(fact.loop)) <= set(fact.fields)
            if is_spare and len(fact.fields) == 1 and fact.fields[0] in fact.loop.fields:
                self.remember(fact, Unique(fact.loop, fact.fields))
        for unique in self.ledger.facts(Unique):
            self.remember(unique, unique)

    def remember(self, stated: Fact, unique: Unique) -> None:
        """Makes the spec keep a set of the values so far, unless it has another for the same field."""
        is_taken = any(set(other.fields) & set(unique.fields) for other in self.unique if other != unique)
        if unique.loop in self.graphs or is_taken:
            return
        self.ledger.enforce(stated)
        if unique not in self.unique:
            self.unique.append(unique)
            for position, found in enumerate(unique.fields):
                tests = [Expr("∉", (found.value, Expr("members", text=unique.fields[0].ident)))]
                tests += [Expr("≠", (found.value, earlier.value)) for earlier in unique.fields[:position]]
                self.solver.ranges[found].filters += map(Condition, tests)

    def implicit(self) -> Iterator[Condition]:
        """What the format itself says."""
        for found in self.layout.fields:
            if found.length:
                yield Condition(Expr("=", (found.term, found.length)))
            for listed in self.ledger.facts(OneOf, found) if found.kind == "int" else ():
                values = [int(value) for value in listed.values]
                yield from _within(found, number(min(values)), number(max(values)))
        for loop, graph in self.graphs.items():
            for end in loop.fields[:2]:
                yield from _within(end, graph.first, plus(graph.size, plus(graph.first, -1)))

    def summands(self, first: BoundSolver) -> Iterator[Condition]:
        """A value with no upper bound of its own is at most the limit on its sum, if none is negative."""
        for loop, conditions in self.afterwards.items():
            for found, condition in product(loop.fields, conditions):
                (least, most), limit = first.intervals[found.term], sum_limit(condition, found)
                is_limited = limit and limit[0] in "≤=" and self.layout.precede(found, limit[1])
                if limit and is_limited and least >= 0 and most == math.inf:
                    yield Condition(Expr("≤", (found.term, limit[1])))

    def is_local(self, condition: Condition) -> bool:
        """Whether it can be settled as its last field is read, rather than after that field's loop."""
        owner = self.layout.owner(condition.whole)
        return owner is not None and not any(p.op in _LISTS and p.text == owner.ident for p in condition.whole.walk())

    def is_reachable(self, condition: Condition) -> bool:
        """Whether the spec will have every value that it needs in scope."""
        if not (owner := self.layout.owner(condition.whole)):
            return False
        scope = owner.loop.scope if owner.loop and not self.is_local(condition) else owner.scope
        return all(self.is_in_scope(part, scope) for part in condition.whole.walk())

    def is_in_scope(self, part: Expr, scope: Scope) -> bool:
        if part.op == "index":
            return any(isinstance(step, Loop) and step.counter == part and step not in self.graphs for step in scope)
        if part.op not in (*_LISTS, "value", "length", "previous"):
            return True
        found = self.layout.by_ident[part.text]
        if part.op not in _LISTS:
            return encloses(found.scope, scope)
        loop = found.loop
        if not loop or loop is not found.scope[-1] or loop in self.graphs or loop in scope:
            return False
        return encloses(loop.scope, scope) and found in (self.key(loop) or (found,))

    def needs(self, loop: Loop, first: BoundSolver) -> Iterator[Expr]:
        """What the count of a loop must satisfy for its rounds to be possible."""
        if not (count := loop.count):
            return
        yield Expr("≥", (count, ZERO))
        if loop in self.graphs:
            yield from self.graphs[loop].limits(count)
            return
        strict = [
            (fact.field,) for fact in self.ledger.facts(Ordered) if fact.field in loop.fields and fact.sign in "<>"
        ]
        for fields in [*strict, *(fact.fields for fact in self.ledger.facts(Distinct, loop))]:
            if all(widths := [self.width(found, first, loop) for found in fields]):
                yield Expr("≤", (count, reduce(partial(apply, "×"), filter(None, widths))))
        for total in self.ledger.facts(Total):
            least, owner = interval(total.amount, first.intervals).low, self.layout.owner(total.amount)
            if owner and owner.loops[:1] == [loop] and 0 < least < math.inf:
                yield Expr("≤", (apply("×", count, number(Fraction(least))), total.limit))
        for condition in self.afterwards[loop]:
            for found in loop.fields:
                yield from _sum_needs(sum_limit(condition, found), count, *first.intervals[found.term])

    def width(self, found: Field, first: BoundSolver, loop: Loop) -> Expr | None:
        """How many different values the field can take over the whole loop."""

        def is_constant(bound: Bound) -> bool:
            in_loop = any(loop in used.scope for used in self.layout.fields_in(bound.value))
            return (
                not in_loop and not bound.guard and all(part.op not in ("index", "item") for part in bound.value.walk())
            )

        bounds = first.ranges[found]
        lows, highs = list(filter(is_constant, bounds.lower)), list(filter(is_constant, bounds.upper))
        return plus(minus(highs[-1].value, lows[-1].value), 1) if found.kind == "int" and lows and highs else None


def _within(found: Field, low: Expr, high: Expr) -> list[Condition]:
    return [Condition(Expr("≤", (low, found.term))), Condition(Expr("≤", (found.term, high)))]


def _sum_needs(
    limit: tuple[str, Expr] | None, count: Expr, least: Fraction | float, most: Fraction | float
) -> Iterator[Expr]:
    if limit and limit[0] in "≤=" and math.isfinite(least):
        yield Expr("≤", (apply("×", number(Fraction(least)), count), limit[1]))
    if limit and limit[0] in "≥=" and math.isfinite(most):
        yield Expr("≤", (limit[1], apply("×", number(Fraction(most)), count)))


def sum_limit(condition: Condition, found: Field) -> tuple[str, Expr] | None:
    """For `sum(a) ≤ x` and the like, the sign and `x`."""
    total, expr = Expr("sum", (Expr("all", text=found.ident),)), condition.expr
    if condition.guard or total not in expr.args or expr.op not in "<≤=≥>" or found.kind != "int":
        return None
    sign, limit = (expr.op, expr.args[1]) if expr.args[0] == total else (MIRRORED[expr.op], expr.args[0])
    if any(part.text == found.ident for part in limit.walk()):
        return None
    return {"<": ("≤", plus(limit, -1)), ">": ("≥", plus(limit, 1))}.get(sign, (sign, limit))
