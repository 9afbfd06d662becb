"""Decides how each claim will be enforced: as a bound, as an option of the API, by rejection, or not at all."""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from countercase.inputs.reader.bounds import Bound, Solver
from countercase.inputs.reader.expression import ONE, Expr, apply, minus, number, plus
from countercase.inputs.reader.facts import (
    Claim,
    Condition,
    Decimals,
    Distinct,
    Ledger,
    Options,
    Ordered,
    Pattern,
    Total,
)
from countercase.inputs.reader.graphs import Graph, plan_graph
from countercase.inputs.reader.intervals import interval
from countercase.inputs.reader.layout import Field, Layout, Loop, Scope, encloses
from countercase.inputs.reader.printing import is_printable

_ANY_NUMBER = 10**18
_ANY_LENGTH = 10**7


class Plan:
    def __init__(self, layout: Layout, claims: list[Claim], directed: bool) -> None:
        self.layout, self.ledger, self.claims = layout, Ledger(claims), claims
        self.decimals = {found: self.digits(found) for found in layout.fields if found.kind == "real"}
        self.graphs: dict[Loop, Graph] = {}
        for loop in layout.loops:
            if graph := plan_graph(loop, self.ledger, layout, directed):
                self.graphs[loop] = graph
                self.ledger.enforce(*graph.facts)
        self.afterwards: dict[Loop, list[Condition]] = defaultdict(list)
        """Conditions on a whole loop, such as on its sum."""
        self.kept: set[Field] = set()
        """The fields whose values are needed, as a list, after their loop."""
        self.remembered: set[Field] = set()
        """The fields whose value is needed in the next round."""
        self.solver = self.solve()
        for found in layout.fields:
            self.guess_missing(found)

    def digits(self, found: Field) -> int:
        stated = [fact.digits for fact in self.ledger.facts(Decimals, found)]
        return min(stated) if stated else max((len(token.partition(".")[2]) for token in found.seen), default=1)

    def solve(self) -> Solver:
        drawn = [fact for graph in self.graphs.values() for fact in graph.facts]
        conditions = [fact for fact in self.ledger.facts(Condition) if fact not in drawn]
        conditions += [Condition(Expr("≤", (total.amount, total.limit))) for total in self.ledger.facts(Total)]
        given = list(self.implicit())
        first = Solver(self.layout, self.decimals)
        first.solve([c for c in [*given, *conditions] if is_printable(c.expr, {}) and self.is_local(c)], [])
        conditions = [c for c in conditions if is_printable(_whole(c), first.intervals) and self.is_reachable(c)]
        self.ledger.enforce(*conditions)
        for condition in conditions:
            parts = list(_whole(condition).walk())
            self.kept |= {self.layout.by_ident[part.text] for part in parts if part.op in ("all", "item")}
            self.remembered |= {self.layout.by_ident[part.text] for part in parts if part.op == "previous"}
            owner = first.owner(_whole(condition))
            if owner and owner.loop and not self.is_local(condition):
                self.afterwards[owner.loop].append(condition)
        solver = Solver(self.layout, self.decimals)
        solver.solve([*given, *filter(self.is_local, conditions)], list(self.needs(first)))
        return solver

    def implicit(self) -> Iterator[Condition]:
        """What the format itself says."""
        for found in self.layout.fields:
            if found.length:
                yield Condition(Expr("=", (found.term, found.length)))
            if found.kind == "int" and (listed := self.ledger.facts(Options, found)):
                values = [int(value) for value in listed[0].values]
                yield Condition(Expr("≤", (number(min(values)), found.term)))
                yield Condition(Expr("≤", (found.term, number(max(values)))))
        for loop, graph in self.graphs.items():
            for end in loop.fields[:2]:
                yield Condition(Expr("≤", (graph.first, end.term)))
                yield Condition(Expr("≤", (end.term, plus(graph.size, plus(graph.first, -1)))))

    def owner(self, condition: Condition) -> Field | None:
        return max(self.layout.fields_in(_whole(condition)), key=self.layout.fields.index, default=None)

    def is_local(self, condition: Condition) -> bool:
        """Whether it can be settled as its last field is read, rather than after that field's loop."""
        owner = self.owner(condition)
        return owner is not None and not any(
            p.op in ("all", "item") and p.text == owner.ident for p in _whole(condition).walk()
        )

    def is_reachable(self, condition: Condition) -> bool:
        """Whether the spec will have every value that it needs in scope."""
        if not (owner := self.owner(condition)):
            return False
        scope = owner.scope if self.is_local(condition) or not owner.loop else owner.loop.scope
        for part in _whole(condition).walk():
            found = self.layout.by_ident.get(part.text)
            if part.op == "index":
                loops = [step for step in scope if isinstance(step, Loop) and step.ident == part.text]
                if not loops or loops[0] in self.graphs:
                    return False
            elif found and part.op in ("all", "item"):
                if (
                    not found.loop
                    or found.scope[-1] is not found.loop
                    or not encloses(found.loop.scope, scope)
                    or found.loop in scope
                    or not self.can_keep(found)
                ):
                    return False
            elif found and not encloses(found.scope, scope):
                return False
        return True

    def key(self, loop: Loop) -> tuple[Field, ...]:
        """The fields by which the engine is to sort the rows, or keep them apart."""
        ordered = [(fact.field,) for fact in self.ledger.facts(Ordered) if fact.field in loop.fields]
        distinct = sorted((fact.fields for fact in self.ledger.facts(Distinct, loop)), key=len)
        return next(iter([*ordered, *distinct]), ())

    def can_keep(self, found: Field) -> bool:
        return found.loop is not None and found.loop not in self.graphs and found in (self.key(found.loop) or (found,))

    def needs(self, first: Solver) -> Iterator[tuple[Expr, Scope]]:
        """What the count of each loop must satisfy for its rounds to be possible."""
        for loop in self.layout.loops:
            if not loop.count:
                continue
            yield Expr("≥", (loop.count, number(0))), loop.scope
            if loop in self.graphs:
                yield from ((limit, loop.scope) for limit in self.graphs[loop].limits(loop.count))
            strict = [
                (fact.field,) for fact in self.ledger.facts(Ordered) if fact.field in loop.fields and fact.sign in "<>"
            ]
            for fields in [*strict, *(fact.fields for fact in self.ledger.facts(Distinct, loop))]:
                if loop not in self.graphs and (room := self.room(fields, first, loop)):
                    yield Expr("≤", (loop.count, room)), loop.scope
            for total in self.ledger.facts(Total):
                least = interval(total.amount, first.intervals).low
                owner = first.owner(total.amount)
                if owner and owner.loops[:1] == [loop] and 0 < least < math.inf:
                    yield Expr("≤", (apply("×", loop.count, number(Fraction(least))), total.limit)), loop.scope
            for condition in self.afterwards[loop]:
                yield from self.sum_needs(condition, loop.count, first, loop)

    def sum_needs(self, condition: Condition, count: Expr, first: Solver, loop: Loop) -> Iterator[tuple[Expr, Scope]]:
        if not (limit := sum_limit(condition, loop.fields[0])):
            return
        least, most = first.intervals[loop.fields[0].term]
        if limit[0] in "≤=" and math.isfinite(least):
            yield Expr("≤", (apply("×", number(Fraction(least)), count), limit[1])), loop.scope
        if limit[0] in "≥=" and math.isfinite(most):
            yield Expr("≤", (limit[1], apply("×", number(Fraction(most)), count))), loop.scope

    def room(self, fields: tuple[Field, ...], first: Solver, loop: Loop) -> Expr | None:
        """How many different values the fields can take together."""
        result = ONE
        for found in fields:
            bounds = first.ranges[found]
            lows, highs = (
                [
                    b.value
                    for b in side
                    if all(loop not in f.scope for f in self.layout.fields_in(b.value))
                    and not any(p.op == "index" for p in b.value.walk())
                ]
                for side in (bounds.lower, bounds.upper)
            )
            if found.kind != "int" or not lows or not highs:
                return None
            width = plus(minus(highs[-1], lows[-1]), 1)
            result = width if result == ONE else apply("×", result, width)
        return result

    def guess_missing(self, found: Field) -> None:
        """Where the statement gives no bound, draws within what the samples show, and accepts anything."""
        bounds = self.solver.ranges[found]
        is_listed = self.ledger.facts(Options, found) or self.ledger.facts(Pattern, found)
        if is_listed or any(switch.tag is found for switch in self.layout.switches):
            return
        is_text = found.kind == "text"
        seen = [Fraction(len(token) if is_text else token) for token in found.seen if is_text or len(token) < 100] or [
            Fraction(1)
        ]
        if (
            is_text
            and self.solver.intervals[found.term].low < 1
            and not any(b.value.op != "number" for b in bounds.lower)
        ):
            bounds.lower = [Bound(ONE, None, ONE)]
        ends = (
            (bounds.lower, min(seen), -_ANY_NUMBER, "lower"),
            (bounds.upper, max(seen), _ANY_LENGTH if is_text else _ANY_NUMBER, "upper"),
        )
        for side, narrow, wide, which in ends:
            if all(bound.guard for bound in side) and not (len(side) > 1 and len({bound.guard for bound in side}) > 1):
                side.append(Bound(Expr("guess", (number(narrow), number(wide))), None, ONE))
                what = f"the length of {found.ident}" if is_text else found.ident
                self.ledger.notes.append(f"No {which} bound was found for {what}.")


def _whole(condition: Condition) -> Expr:
    return Expr("and", (condition.expr, condition.guard)) if condition.guard else condition.expr


def sum_limit(condition: Condition, found: Field) -> tuple[str, Expr] | None:
    """For `sum(a) ≤ x` and the like, the sign and `x`."""
    total, expr = Expr("sum", (Expr("all", text=found.ident),)), condition.expr
    if condition.guard or total not in expr.args or expr.op not in ("<", "≤", "=", "≥", ">") or found.kind != "int":
        return None
    sign, limit = (
        (expr.op, expr.args[1])
        if expr.args[0] == total
        else (expr.op.translate(str.maketrans("<≤≥>", ">≥≤<")), expr.args[0])
    )
    if any(part.text == found.ident for part in limit.walk()):
        return None
    return {"<": ("≤", plus(limit, -1)), ">": ("≥", plus(limit, 1))}.get(sign, (sign, limit))
