"""Writes the call that reads one field."""

import re
import string
from fractions import Fraction
from itertools import combinations

from countercase.inputs.reader.conditions.facts import (
    Alphabet,
    Balanced,
    Condition,
    Decimals,
    DistinctSymbols,
    Filled,
    Multiple,
    Occurs,
    OneOf,
    Pattern,
    Total,
)
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.sentences.expression import ONE, Expr, apply, minus, number, opposite, plus
from countercase.inputs.reader.spec.bounds import Bound
from countercase.inputs.reader.spec.code import call, implication, requirement
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import alphabet_code, python, quote


class ValueWriter:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.ledger, self.layout = plan, plan.ledger, plan.layout
        counts = [loop.count for loop in self.layout.loops if loop.count]
        counts += [graph.size for graph in plan.graphs.values()]
        texts = [found for found in self.layout.fields if found.kind == "text"]
        counts += [bound.value for found in texts for bound in plan.solver.ranges[found].lower]
        self.sizes = {found for count in counts for found in self.layout.fields_in(count)}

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

    def fixed_letters(self, found: Field) -> list[Condition]:
        """Conditions such as "if t = 2, then c = a" on a single character, which its alphabet can keep."""
        has_own_call = self.ledger.has(OneOf, found) or self.ledger.has(Pattern, found)
        if found.kind != "text" or has_own_call or self.limits(found) != (ONE, ONE) or self.regex(found):
            return []
        settings = [test for test in self.filters(found) if test.expr.op == "=" and test.expr.args[0] == found.value]
        letters = [test for test in settings if test.expr.args[1].op == "quoted" and len(test.expr.args[1].text) == 1]
        return [test for test in letters if test.guard and found not in self.layout.fields_in(test.guard)]

    def statements(self, found: Field) -> list[str]:
        """The first is an expression for the field's value; the rest use it by its identifier."""
        checks = [requirement(test) for test in self.filters(found) if test not in self.fixed_letters(found)]
        if listed := self.options(found):
            first = listed
        elif found.kind == "text":
            first, *checks = [*self.text(found), *checks]
        elif found.kind == "real":
            first = self.real(found)
        elif found in self.sizes or self.total(found):
            limits = self.integer_range(found)
            first = call("size", quote(found.ident), *limits, step=self.step(found), total=self.total(found))
        else:
            limits, checks = self.integer_range(found), []
            step, where, digits = self.step(found), self.where(found), str(found.padding or "")
            first = call("int", quote(found.ident), *limits, step=step, where=where, digits=digits)
        for total in self.ledger.facts(Total):
            is_option = total.amount == found.term and first.startswith(("s.size", "s.string"))
            if self.layout.owner(total.amount) is found and not is_option:
                self.ledger.enforce(total)
                checks.append(call("total", quote(python(total.amount)), python(total.amount), python(total.limit)))
        return [first, *checks]

    def options(self, found: Field) -> str | None:
        """None also for integers with no gaps, which their bounds describe."""
        if found.kind == "real" or not (facts := self.ledger.take(OneOf, found)):
            return None
        values = [value for value in dict.fromkeys(facts[0].values) if all(value in fact.values for fact in facts)]
        if found.kind == "text":
            self.ledger.take(Alphabet, found)
            return call("choice", quote(found.ident), f"[{', '.join(map(quote, values))}]")
        (low, high), (least, most) = self.limits(found), self.plan.solver.intervals[found.term]
        numbers = [value for value in map(int, values) if least <= value <= most]
        if len(numbers) == max(numbers, default=0) - min(numbers, default=0) + 1:
            return None
        within = f"[value for value in {numbers} if {python(low, 4)} <= value <= {python(high, 4)}]"
        return call("choice", quote(found.ident), str(numbers) if low.op == high.op == "number" else within)

    def total(self, found: Field) -> str | None:
        totals = [total for total in self.ledger.facts(Total) if total.amount == found.term]
        self.ledger.enforce(*totals)
        return python(min((total.limit for total in totals), key=lambda limit: limit.value)) if totals else None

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
        filters = self.filters(found)
        tests = [
            python(implication(condition), min(1, len(filters) - 1), {found.ident: "value"}) for condition in filters
        ]
        return f"lambda value: {' and '.join(tests)}" if tests else None

    def real(self, found: Field) -> str:
        stated, digits = self.ledger.take(Decimals, found), str(self.plan.decimals[found])
        if not stated:
            self.ledger.notes.append(f"No number of decimals was found for {found.ident}.")
            digits = f"s.guess({digits}, 30)"
        limits = map(_decimal, self.limits(found))
        return call("real", quote(found.ident), *limits, digits, exact=any(fact.exact for fact in stated))

    def symbols(self, found: Field, part: str = "all") -> str | None:
        """Hints count only when the statement proper is silent."""
        facts = [fact for fact in self.ledger.facts(Alphabet, found) if fact.part == part and not fact.first]
        facts = [fact for fact in facts if not self.ledger.is_hint(fact)] or facts[:1]
        self.ledger.enforce(*facts)
        return "".join(s for s in facts[0].symbols if all(s in fact.symbols for fact in facts)) if facts else None

    def alphabet(self, found: Field) -> str:
        for fact in self.ledger.facts(Alphabet, found):
            if fact.first and self.layout.precede(found, fact.first):
                self.symbols(found)
                self.ledger.enforce(fact)
                return f"{alphabet_code(fact.symbols)}[:{python(fact.first)}]"
        if symbols := self.symbols(found):
            return alphabet_code(symbols)
        self.ledger.notes.append(f"No alphabet was found for {found.ident}.")
        seen = "".join(sorted(set("".join(found.seen)))) or "a"
        return f"s.guess({alphabet_code(seen)}, string.printable[:{95 if found.whole_line else 94}])"

    def counts(self, found: Field, *, in_each: bool) -> str | None:
        facts = [fact for fact in self.ledger.facts(Occurs, found) if fact.in_each == in_each or not found.loop]
        visible = [fact for fact in facts if self.layout.precede(found, fact.least, fact.most or fact.least)]
        by_symbol = {fact.symbol: fact for fact in visible}
        self.ledger.enforce(*(fact for fact in visible if fact[1:4] == by_symbol[fact.symbol][1:4]))
        entries = [f"{quote(f.symbol)}: ({python(f.least)}, {f.most and python(f.most)})" for f in by_symbol.values()]
        return f"{{{', '.join(entries)}}}" if entries else None

    def count_checks(self, found: Field) -> list[str]:
        """A pattern cannot count symbols, so a text that misses a least count is drawn again."""
        facts = [fact for fact in self.ledger.facts(Occurs, found) if fact[2:4] == (ONE, None) and not found.loop]
        self.ledger.enforce(*facts)
        return [requirement(Condition(Expr("∈", (Expr("quoted", text=fact.symbol), found.value)))) for fact in facts]

    def text(self, found: Field) -> list[str]:
        label = quote(found.ident)
        for pattern in self.ledger.take(Pattern, found):
            shape = quote(pattern.regex)
            if not pattern.is_stated:
                self.ledger.notes.append(f"The shape of {found.ident} is taken from the samples.")
                shape = f"s.guess({shape}, {quote('.*' if found.whole_line else '[!-~]+')})"
            return [call("pattern", label, shape, "1", "100" if pattern.is_stated else "s.guess(100, 10**7)")]
        low, high = map(python, self.limits(found))
        remainders = [
            (Expr("mod", (found.term, number(f.step))), number(f.remainder)) for f in self.ledger.take(Multiple, found)
        ]
        checks = [requirement(Condition(Expr("=", pair))) for pair in remainders]
        if self.ledger.take(Balanced, found):
            self.ledger.enforce(*(f for f in self.ledger.facts(Alphabet, found) if set(f.symbols) >= set("()")))
            shape = 's.guess(NESTED_BRACKETS, "[()]+")'
            is_balanced = call("require", f"is_balanced({found.ident})", '"the brackets are balanced"')
            return [call("pattern", label, shape, low, high), is_balanced, *checks]
        if regex := self.regex(found):
            return [call("pattern", label, quote(regex), low, high), *checks, *self.count_checks(found)]
        if row := self.filling(found):
            return [call("pattern", label, row, low, high), *checks]
        lengths, distinct = [low] if low == high else [low, high], bool(self.ledger.take(DistinctSymbols, found))
        total, counts = self.total(found), self.counts(found, in_each=True)
        alphabet = self.alphabet(found)
        for test, guard in self.fixed_letters(found):
            alphabet = f"{python(test.args[1])} if {python(guard or ONE, 1)} else {alphabet}"
        return [
            call("string", label, alphabet, *lengths, total=total, counts=counts, distinct=distinct),
            *checks,
        ]

    def regex(self, found: Field) -> str | None:
        """For a text whose first or last character has an alphabet of its own."""
        parts = {fact.part for fact in self.ledger.facts(Alphabet, found)}
        if not parts & {"first", "last"} or not parts & {"all", "rest"}:
            return None
        first, rest, last, allowed = (self.symbols(found, part) for part in ("first", "rest", "last", "all"))
        first, rest, last = (
            part and "".join(s for s in part if s in (allowed or part)) for part in (first, rest, last)
        )
        return f"{_class(first)}{_class(rest or allowed)}*{_class(last)}"

    def filling(self, found: Field) -> str | None:
        """Code for the pattern of a grid's row, if its border or diagonal is fixed. Patterns cannot count symbols."""
        facts, loop = set(self.ledger.facts(Filled, found)), found.loop
        if len(facts) != 1 or not loop or not loop.count or self.ledger.has(Occurs, found):
            return None
        if not (symbols := self.symbols(found)):
            return None
        [(_, part, symbol)] = facts
        self.ledger.enforce(*facts)
        fixed, free = _class(symbol), _class(symbols)
        if part == "border":
            is_outer = f"{loop.ident} in (0, {python(plus(loop.count, -1))})"
            return f"{quote(fixed + '+')} if {is_outer} else {quote(f'{fixed}{free}*{fixed}')}"
        # A third symbol that the samples keep for the diagonal means "itself".
        if len(symbols) > 2 and all(row.count(symbol) == 1 for row in found.seen):
            free = _class(symbols.replace(symbol, ""))
        return f"{quote(free + '{')} + str({loop.ident}) + {quote(f'}}{fixed}{free}*')}"


def _class(symbols: str | None) -> str:
    members = re.sub(r"([\\\]\[^-])", r"\\\1", symbols or "")
    for whole, short in ((string.ascii_lowercase, "a-z"), (string.ascii_uppercase, "A-Z"), (string.digits, "0-9")):
        members = members.replace(whole, short)
    return f"[{members}]" if members else ""


def _decimal(limit: Expr) -> str:
    """A bound such as 0.001 is written as it would be in a statement."""
    written = f"{float(limit.value):.12f}" if limit.op == "number" and limit.value.denominator > 1 else ""
    return quote(written.rstrip("0")) if written and Fraction(written) == limit.value else python(limit)


def _are_exclusive(one: Expr, other: Expr) -> bool:
    is_choice = one.op == other.op == "=" and one.args[0] == other.args[0]
    return opposite(one) == other or (is_choice and one.args[1].op == other.args[1].op == "number")
