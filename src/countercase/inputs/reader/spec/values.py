"""Writes the call that reads one field."""

from itertools import combinations

from countercase.inputs.reader.conditions.facts import Condition
from countercase.inputs.reader.conditions.kind import all_kinds
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.sentences.expression import Expr, apply, opposite
from countercase.inputs.reader.spec.bounds import Bound
from countercase.inputs.reader.spec.code import Option, call, implication, merged, requirement
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import python, quote


class ValueWriter:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.ledger, self.layout = plan, plan.ledger, plan.layout
        counts = [loop.count for loop in self.layout.loops if loop.count]
        counts += [drawing.size for drawing in plan.drawings.values()]
        texts = [found for found in self.layout.fields if found.kind == "text"]
        counts += [bound.value for found in texts for bound in plan.solver.ranges[found].lower]
        self.sizes = {found for count in counts for found in self.layout.fields_in(count)}
        self.absorbed: set[Condition] = set()
        """The conditions that an argument of a call keeps, so that they need no check."""

    def limits(self, found: Field) -> tuple[Expr, Expr]:
        bounds = self.plan.solver.ranges[found]
        return self.combined(bounds.lower, 1), self.combined(bounds.upper, -1)

    def combined(self, bounds: list[Bound], direction: int) -> Expr:
        """One expression for all the lower bounds (`direction` 1), or all the upper."""
        pick = "max" if direction > 0 else "min"

        def under(guard: Expr | None) -> Expr:
            holding = [Bound(bound.value) for bound in bounds if bound.guard in (None, guard)]
            values = [bound.value for bound in self.plan.solver.tightest(holding, direction)]
            return apply(pick, *values) if len(values) > 1 else values[0]

        usual = under(None)
        cases = {bound.guard: value for bound in bounds if bound.guard and (value := under(bound.guard)) != usual}
        if not all(_are_exclusive(*pair) for pair in combinations(cases, 2)):
            return apply(pick, *(Expr("when", (guard, value, usual)) for guard, value in cases.items()))
        if len(cases) == 2 and opposite(next(iter(cases))) in cases:
            usual = cases.popitem()[1]
        for guard, value in reversed(cases.items()):
            usual = Expr("when", (guard, value, usual))
        return usual

    def filters(self, found: Field) -> list[Condition]:
        return self.plan.solver.ranges[found].filters

    def statements(self, found: Field) -> list[str]:
        """The first is an expression for the field's value; the rest use it by its identifier."""
        first, *checks = self.own_call(found) or [self.text(found) if found.kind == "text" else self.integer(found)]
        method = first.removeprefix("s.").partition("(")[0]
        own = [check for kind in all_kinds() for check in kind.checks(self, found, method)]
        tests = [test for test in self.filters(found) if test not in self.absorbed and method != "int"]
        return [first, *checks, *map(requirement, tests), *own]

    def own_call(self, found: Field) -> list[str] | None:
        return next(filter(None, (kind.reads(self, found) for kind in all_kinds())), None)

    def options(self, found: Field, method: str) -> dict[str, Option]:
        return merged(kind.options(self, found, method) for kind in all_kinds())

    def range_arguments(self, found: Field, options: dict[str, Option]) -> list[str]:
        """Takes `lo` out of the options, where a kind has moved the lower bound."""
        low, high = map(python, self.limits(found))
        return [str(options.pop("lo", low)), high]

    def integer(self, found: Field) -> str:
        options = self.options(found, "int")
        limits = self.range_arguments(found, options)
        if found in self.sizes or "total" in options:
            return call("size", quote(found.ident), *limits, **options)
        return call(
            "int", quote(found.ident), *limits, **options, where=self.where(found), digits=str(found.padding or "")
        )

    def text(self, found: Field) -> str:
        options, lengths = self.options(found, "string"), dict.fromkeys(map(python, self.limits(found)))
        return call("string", quote(found.ident), str(options.pop("alphabet")), *lengths, **options)

    def where(self, found: Field) -> str | None:
        filters = self.filters(found)
        tests = [
            python(implication(condition), min(1, len(filters) - 1), {found.ident: "value"}) for condition in filters
        ]
        return f"lambda value: {' and '.join(tests)}" if tests else None


def _are_exclusive(one: Expr, other: Expr) -> bool:
    is_choice = one.op == other.op == "=" and one.args[0] == other.args[0]
    return opposite(one) == other or (is_choice and one.args[1].op == other.args[1].op == "number")
