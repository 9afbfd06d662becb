"""Writes a loop of one field as a single call, where the API has one: an array, a permutation, parents or a grid."""

from countercase.inputs.reader.conditions.facts import (
    Alphabet,
    Balanced,
    Condition,
    Distinct,
    DistinctSymbols,
    Multiple,
    Occurs,
    Ordered,
    Pattern,
    Pinned,
    Shape,
    Total,
)
from countercase.inputs.reader.format.layout import Loop
from countercase.inputs.reader.sentences.expression import ONE, ZERO, minus, plus
from countercase.inputs.reader.spec.code import ORDERS, Option, call
from countercase.inputs.reader.spec.plan import sum_limit
from countercase.inputs.reader.spec.printing import python, quote
from countercase.inputs.reader.spec.values import ValueWriter


class ArrayWriter:
    def __init__(self, values: ValueWriter, loop: Loop, count: str) -> None:
        self.values, self.plan, self.ledger = values, values.plan, values.ledger
        self.loop, self.count, self.field = loop, count, loop.fields[0]
        self.label = quote(self.field.ident)
        self.separator = '"\\n"' if loop.across_lines else None

    def write(self, later: list[Condition]) -> str | None:
        """Takes from `later` the conditions on the whole loop that the call enforces."""
        if self.field.padding or self.ledger.facts(Pattern, self.field) or self.values.options(self.field):
            return None
        if self.field.kind == "text":
            return self.grid()
        return self.parents() or self.integers(later) if self.field.kind == "int" else None

    def is_uniform(self) -> bool:
        """Whether every round has the same bounds."""
        parts = [*self.values.limits(self.field), *(condition.whole for condition in self.values.filters(self.field))]
        varies = any(node == self.loop.counter for part in parts for node in part.walk())
        is_summed = any(self.plan.layout.owner(total.amount) is self.field for total in self.ledger.facts(Total))
        return not varies and not is_summed

    def integers(self, later: list[Condition]) -> str | None:
        if not self.is_uniform():
            return None
        order = min((fact.sign for fact in self.ledger.take(Ordered, self.field)), default="")
        distinct = bool(self.ledger.take(Distinct, self.loop)) and order not in ("<", ">")
        low, high = self.values.integer_range(self.field)
        options: dict[str, Option] = {
            "step": self.values.step(self.field),
            "distinct": distinct,
            "order": ORDERS.get(order),
            "sum": self.sum_range(later),
            "where": self.values.where(self.field),
        }
        if (low, high) == ("1", self.count) and [key for key, value in options.items() if value] == ["distinct"]:
            return call("permutation", self.label, self.count, sep=self.separator)
        if self.ledger.facts(Pinned, self.field) and not (distinct or options["sum"] or options["step"]):
            return self.pinned(order, options)
        return call("ints", self.label, self.count, low, high, **options, sep=self.separator)

    def sum_range(self, later: list[Condition]) -> str | None:
        limits = {condition: limit for condition in later if (limit := sum_limit(condition, self.field))}
        least, most = ([python(value) for sign, value in limits.values() if sign in signs] for signs in ("≥=", "≤="))
        if not limits or len(least) > 1 or len(most) > 1:
            return None
        later[:] = [condition for condition in later if condition not in limits]
        return f"({[*least, None][0]}, {[*most, None][0]})"

    def pinned(self, order: str, options: dict[str, Option]) -> str:
        """An array whose first or last element is fixed is read in parts."""
        pins = {pin.last: pin for pin in self.ledger.facts(Pinned, self.field)}
        self.ledger.enforce(*pins.values())
        (low, high), gap = self.values.limits(self.field), int(order in ("<", ">"))
        for pin in pins.values() if order else ():
            low, high = (low, plus(pin.value, -gap)) if pin.last == (order in "<≤") else (plus(pin.value, gap), high)
        count = python(plus(self.loop.count or ONE, -len(pins)))
        parts = [call("ints", self.label, count, python(low), python(high), **options, sep=self.separator)]
        for pin in pins.values():
            label, value = quote(f"{self.field.ident}_{'last' if pin.last else 'first'}"), python(pin.value)
            parts.insert(len(parts) if pin.last else 0, call("ints", label, "1", value, value, sep=self.separator))
        return " + ".join(parts)

    def parents(self) -> str | None:
        size, (low, high) = plus(self.loop.count or ONE, 1), self.values.limits(self.field)
        is_plain = not (
            self.values.filters(self.field) or self.plan.key(self.loop) or self.ledger.has(Multiple, self.field)
        )
        is_ordered = minus(high, low) == self.loop.counter
        is_tree = self.ledger.has(Shape, self.loop) and plus(minus(high, low), 1) == size
        if size.op != "value" or not is_plain or low not in (ZERO, ONE) or not (is_ordered or is_tree):
            return None
        self.ledger.take(Shape, self.loop)
        first, ordered = "0" if low == ZERO else None, None if is_ordered else "False"
        return call("parents", self.label, python(size), first=first, ordered=ordered, sep=self.separator)

    def grid(self) -> str | None:
        found, ledger = self.field, self.ledger
        low, high = self.values.limits(found)
        has_own_rules = (
            self.plan.key(self.loop)
            or self.values.filters(found)
            or ledger.has(DistinctSymbols, found)
            or ledger.has(Balanced, found)
            or self.values.filling(found)
            or any(fact.in_each for fact in ledger.facts(Occurs, found))
            or any(fact.part != "all" for fact in ledger.facts(Alphabet, found))
        )
        if low != high or has_own_rules or not self.loop.across_lines or not self.is_uniform():
            return None
        counts = self.values.counts(found, in_each=False)
        return call("grid", self.label, self.count, python(low), self.values.alphabet(found), counts=counts)
