"""Writes the call that reads one field."""

import re
import string
from fractions import Fraction

from countercase.inputs.reader.bounds import Bound
from countercase.inputs.reader.expression import Expr, apply, minus, number, plus
from countercase.inputs.reader.facts import (
    Alphabet,
    Condition,
    Decimals,
    DistinctSymbols,
    Multiple,
    Occurs,
    Options,
    Pattern,
    Total,
)
from countercase.inputs.reader.layout import Field
from countercase.inputs.reader.plan import Plan
from countercase.inputs.reader.printing import alphabet_code, python, quote

_VISIBLE = "string.printable[:95]"


def call(method: str, *arguments: str, **options: str | bool | None) -> str:
    written = [f"{key}={value}" for key, value in options.items() if value]
    return f"s.{method}({', '.join([*arguments, *written])})"


def requirement(condition: Condition) -> str:
    code = python(_implication(condition))
    return call("require", code, quote(code))


def _implication(condition: Condition) -> Expr:
    return Expr("or", (Expr("not", (condition.guard,)), condition.expr)) if condition.guard else condition.expr


def _combined(bounds: list[Bound], pick: str) -> Expr:
    plain = [bound.value for bound in bounds if not bound.guard]
    guarded = [bound for bound in bounds if bound.guard]
    if not plain:
        # Every case has its own bound, so the last needs no guard.
        result = guarded.pop().value
    else:
        result = plain[0] if len(plain) == 1 else apply(pick, *plain)
    for bound in guarded:
        assert bound.guard
        result = Expr("when", (bound.guard, apply(pick, result, bound.value) if plain else bound.value, result))
    return result


class ValueWriter:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.ledger, layout = plan, plan.ledger, plan.layout
        counts = [loop.count for loop in layout.loops if loop.count]
        counts += [graph.size for graph in plan.graphs.values()]
        counts += [
            bound.value for found in layout.fields if found.kind == "text" for bound in plan.solver.ranges[found].lower
        ]
        self.sizes = {found for count in counts for found in layout.fields_in(count)}

    def limits(self, found: Field) -> tuple[Expr, Expr]:
        bounds = self.plan.solver.ranges[found]
        return _combined(bounds.lower, "max"), _combined(bounds.upper, "min")

    def filters(self, found: Field) -> list[Condition]:
        return self.plan.solver.ranges[found].filters

    def statements(self, found: Field) -> list[str]:
        """The first is an expression for the field's value; the rest use it by its identifier."""
        checks = list(map(requirement, self.filters(found)))
        if listed := self.options(found):
            first = listed
        elif found.kind == "text":
            first, *checks = [*self.text(found), *checks]
        elif found.kind == "real":
            first = self.real(found)
        elif found in self.sizes or self.total(found):
            first = call(
                "size", quote(found.ident), *self.integer_range(found), step=self.step(found), total=self.total(found)
            )
        else:
            first, checks = (
                call(
                    "int",
                    quote(found.ident),
                    *self.integer_range(found),
                    step=self.step(found),
                    where=self.where(found),
                ),
                [],
            )
        for total in self.ledger.facts(Total):
            is_option = total.amount == found.term and "total=" in first
            if self.plan.solver.owner(total.amount) is found and not is_option:
                self.ledger.enforce(total)
                checks.append(call("total", quote(python(total.amount)), python(total.amount), python(total.limit)))
        return [first, *checks]

    def options(self, found: Field) -> str | None:
        if not (facts := self.ledger.take(Options, found)):
            return None
        values = [value for value in dict.fromkeys(facts[0].values) if all(value in fact.values for fact in facts)]
        if found.kind == "text":
            return call("choice", quote(found.ident), f"[{', '.join(map(quote, values))}]")
        low, high = self.limits(found)
        numbers = [int(value) for value in values]
        if low.op == high.op == "number":
            numbers = [value for value in numbers if low.value <= value <= high.value]
        if len(numbers) == max(numbers, default=0) - min(numbers, default=0) + 1:
            return None
        listed = (
            str(numbers)
            if low.op == high.op == "number"
            else f"[value for value in {numbers} if {python(low, 4)} <= value <= {python(high, 4)}]"
        )
        self.plan.solver.ranges[found].filters[:] = self.filters(found)
        return call("choice", quote(found.ident), listed)

    def total(self, found: Field) -> str | None:
        totals = [total for total in self.ledger.facts(Total) if total.amount == found.term]
        self.ledger.enforce(*totals)
        return (
            python(apply("min", *(total.limit for total in totals)) if len(totals) > 1 else totals[0].limit)
            if totals
            else None
        )

    def step(self, found: Field) -> str | None:
        facts = self.ledger.facts(Multiple, found)
        self.ledger.enforce(*facts[:1])
        return str(facts[0].step) if facts else None

    def integer_range(self, found: Field) -> tuple[str, str]:
        low, high = self.limits(found)
        for fact in self.ledger.facts(Multiple, found)[:1]:
            low = plus(low, apply("mod", minus(number(fact.remainder), low), number(fact.step)))
        return python(low), python(high)

    def where(self, found: Field) -> str | None:
        tests = [python(_implication(condition), 1, {found.ident: "value"}) for condition in self.filters(found)]
        return f"lambda value: {' and '.join(tests)}" if tests else None

    def real(self, found: Field) -> str:
        stated = self.ledger.take(Decimals, found)
        digits = str(self.plan.decimals[found])
        if not stated:
            self.ledger.notes.append(f"No number of decimals was found for {found.ident}.")
            digits = f"s.guess({digits}, 30)"
        limits = [_decimal(limit) for limit in self.limits(found)]
        return call("real", quote(found.ident), *limits, digits, exact=any(fact.exact for fact in stated))

    def symbols(self, found: Field, part: str = "all") -> str | None:
        """Hints count only when the statement proper is silent."""
        claims = [
            claim
            for claim in self.plan.claims
            if isinstance(claim.fact, Alphabet) and claim.fact.field is found and claim.fact.part == part
        ]
        facts = [claim.fact for claim in claims if not claim.hint] or [claim.fact for claim in claims[:1]]
        alphabets = [fact.symbols for fact in facts if isinstance(fact, Alphabet)]
        self.ledger.enforce(*facts)
        return (
            "".join(symbol for symbol in alphabets[0] if all(symbol in other for other in alphabets))
            if alphabets
            else None
        )

    def alphabet(self, found: Field) -> str:
        if symbols := self.symbols(found):
            return alphabet_code(symbols)
        self.ledger.notes.append(f"No alphabet was found for {found.ident}.")
        seen = "".join(sorted(set("".join(found.seen)))) or "a"
        return f"s.guess({alphabet_code(seen)}, {_VISIBLE if found.whole_line else 'string.printable[:94]'})"

    def counts(self, found: Field, in_each: bool) -> str | None:
        facts = [fact for fact in self.ledger.facts(Occurs, found) if fact.in_each == in_each or not found.loop]
        facts = list({fact.symbol: fact for fact in facts}.values())
        self.ledger.enforce(*facts)
        entries = [
            f"{quote(fact.symbol)}: ({python(fact.least)}, {python(fact.most) if fact.most else None})"
            for fact in facts
        ]
        return f"{{{', '.join(entries)}}}" if entries else None

    def text(self, found: Field) -> list[str]:
        label = quote(found.ident)
        for pattern in self.ledger.take(Pattern, found):
            return [call("pattern", label, quote(pattern.regex), str(pattern.shortest), str(pattern.longest))]
        low, high = map(python, self.limits(found))
        multiples = self.ledger.take(Multiple, found)
        checks = [
            requirement(Condition(Expr("=", (Expr("mod", (found.term, number(fact.step))), number(fact.remainder)))))
            for fact in multiples
        ]
        first, rest, last = (self.symbols(found, part) for part in ("first", "rest", "last"))
        if (first or last) and (middle := rest or self.symbols(found)):
            allowed = self.symbols(found) or string.printable
            first, last = (end and "".join(symbol for symbol in end if symbol in allowed) for end in (first, last))
            regex = f"{_class(first)}{_class(middle)}*{_class(last)}"
            return [call("pattern", label, quote(regex), low, high), *checks]
        self.ledger.notes += [f"The ends of {found.ident} are restricted."] if first or rest or last else []
        lengths = [low] if low == high else [low, high]
        distinct = bool(self.ledger.take(DistinctSymbols, found))
        options = {"total": self.total(found), "counts": self.counts(found, True)}
        return [call("string", label, self.alphabet(found), *lengths, **options, distinct=distinct), *checks]


def _class(symbols: str | None) -> str:
    members = re.sub(r"([\\\]\[^-])", r"\\\1", symbols or "")
    for whole, short in ((string.ascii_lowercase, "a-z"), (string.ascii_uppercase, "A-Z"), (string.digits, "0-9")):
        members = members.replace(whole, short)
    return f"[{members}]" if members else ""


def _decimal(limit: Expr) -> str:
    """A bound such as 0.001 is written as it would be in a statement."""
    if (
        limit.op == "number"
        and limit.value.denominator > 1
        and Fraction(written := f"{float(limit.value):.12f}") == limit.value
    ):
        return quote(written.rstrip("0"))
    return python(limit)
