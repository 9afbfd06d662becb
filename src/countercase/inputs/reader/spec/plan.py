"""Decides how each claim will be enforced: as a bound, as an option of the API, by rejection, or not at all."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import NamedTuple

from countercase.inputs.reader.conditions.facts import Assertion, Condition, Enforcement, Fact
from countercase.inputs.reader.conditions.kind import all_kinds
from countercase.inputs.reader.format.layout import Field, Layout, Loop, Scope, encloses
from countercase.inputs.reader.sentences.expression import ONE, ZERO, Expr, apply, minus, plus
from countercase.inputs.reader.spec.bounds import Bound, BoundSolver
from countercase.inputs.reader.spec.guesses import guess_missing_bounds
from countercase.inputs.reader.spec.intervals import interval
from countercase.inputs.reader.spec.printing import is_printable

_LISTS = ("all", "item", "members")


class LoopDrawing(NamedTuple):
    """One call that draws the first two fields of every round of a loop."""

    facts: list[Fact]
    """What it enforces."""
    size: Expr
    title: str
    write: Callable[[str, str | None], str]
    """The call, given code for the count and the name of a function that reads the rest of a row."""


class Plan:
    def __init__(self, layout: Layout, claims: list[Assertion], is_directed: bool) -> None:
        self.layout, self.ledger, self.is_directed = layout, Enforcement(claims), is_directed
        self.stated = self.ledger.facts(Condition)
        self.given = [Condition(Expr("=", (found.term, found.length))) for found in layout.fields if found.length]
        """What the format says, and what other facts imply."""
        self.needed: list[tuple[Expr, Scope]] = []
        """What the count of a loop must satisfy for its rounds to be possible."""
        self.decimals: dict[Field, int] = {}
        self.tokens: dict[Field, list[str]] = {}
        """All that a field can be, where that is a list."""
        self.settled = {switch.tag for switch in layout.switches}
        """The fields that need no bounds."""
        self.drawings: dict[Loop, LoopDrawing] = {}
        self.keys: dict[Loop, list[tuple[Field, ...]]] = defaultdict(list)
        self.apart: list[tuple[Loop, tuple[Field, ...]]] = []
        """Fields that need other values in each round of the loop."""
        self.pools: list[tuple[Loop, tuple[Field, ...]]] = []
        """Fields whose values so far the spec keeps in one set."""
        self.afterwards: dict[Loop, list[Condition]] = defaultdict(list)
        """Conditions on a whole loop, such as on its sum."""
        self.uses: dict[str, set[Field]] = defaultdict(set)
        """The fields that conditions need as a list (`all`, `item`), as a set (`members`) or from an earlier round."""
        for kind in all_kinds():
            kind.prepares(self)
        self.solver = self.solve()
        for kind in all_kinds():
            kind.finishes(self)
        guess_missing_bounds(self.solver, self.ledger, self.settled)

    def confine(self, found: Field, low: Expr, high: Expr) -> None:
        self.given += [Condition(Expr("≤", (low, found.term))), Condition(Expr("≤", (found.term, high)))]

    def is_kept(self, found: Field) -> bool:
        """Whether its values are needed after its loop."""
        return any(found in self.uses[op] for op in _LISTS)

    def key(self, loop: Loop) -> tuple[Field, ...]:
        """The fields by which the engine is to sort the rows, or keep them apart."""
        return next((key for key in self.keys[loop] if set(key) <= set(loop.fields)), ())

    def solve(self) -> BoundSolver:
        drawn = [fact for drawing in self.drawings.values() for fact in drawing.facts]
        stated = [fact for fact in self.stated if fact not in drawn and self.is_reachable(fact)]
        # A first solution gives the intervals that say which powers are safe, and what loops need.
        first = BoundSolver(self.layout, self.decimals)
        first.solve([*self.given, *(c for c in stated if is_printable(c.whole, {}) and self.is_local(c))], [])
        stated = [condition for condition in stated if is_printable(condition.whole, first.intervals)]
        stated = [test for test in stated if all(self.exists(part, first) for part in test.whole.walk())]
        self.ledger.enforce(*drawn, *stated)
        for condition in stated:
            self.note_uses(condition)
        for kind in all_kinds():
            kind.refines(self, first)
        solver = BoundSolver(self.layout, self.decimals)
        needs = [(need, loop.scope) for loop in self.layout.loops for need in self.needs(loop, first)]
        solver.solve([*self.given, *filter(self.is_local, stated)], needs + self.needed)
        return solver

    def exists(self, part: Expr, first: BoundSolver) -> bool:
        """Whether every input has the element that the part picks out."""
        if part.op == "cell":
            index, sizes = (
                part.args[1],
                [bound.value for bound in first.ranges[self.layout.by_ident[part.args[0].text]].lower],
            )
        elif part.op == "item" or (part.op in ("min", "max") and part.args[0].op in ("all", "lengths")):
            index = part.args[0] if part.op == "item" else ZERO
            sizes = [self.layout.fields_in(part)[0].loops[-1].count or ONE]
        else:
            return True
        used = self.layout.fields_in(index)
        highs = [index, *(index.replace({one.term: b.value}.get) for one in used for b in first.ranges[one].upper)]
        gaps = [interval(minus(size, high), first.intervals).low for size in sizes for high in highs]
        return index.op == "index" or (interval(index, first.intervals).low >= 0 and max(gaps, default=0) >= 1)

    def note_uses(self, condition: Condition) -> None:
        for part in condition.whole.walk():
            if part.op in (*_LISTS, "previous"):
                self.uses[part.op].add(self.layout.by_ident[part.text])
        owner = self.layout.owner(condition.whole)
        if owner and owner.loop and not self.is_local(condition):
            self.afterwards[owner.loop].append(condition)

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
            return any(isinstance(step, Loop) and step.counter == part and step not in self.drawings for step in scope)
        if part.op not in (*_LISTS, "value", "length", "previous"):
            return True
        found = self.layout.by_ident[part.text]
        if part.op not in _LISTS:
            return encloses(found.scope, scope)
        loop = found.loop
        if not loop or loop is not found.scope[-1] or loop in self.drawings or loop in scope:
            return False
        return encloses(loop.scope, scope) and found in (self.key(loop) or (found,))

    def needs(self, loop: Loop, first: BoundSolver) -> Iterator[Expr]:
        if not (count := loop.count):
            return
        yield Expr("≥", (count, ZERO))
        for fields in [fields for other, fields in self.apart if other is loop and loop not in self.drawings]:
            if all(widths := [self.width(found, first, loop) for found in fields]):
                yield Expr("≤", (count, reduce(partial(apply, "×"), filter(None, widths))))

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
