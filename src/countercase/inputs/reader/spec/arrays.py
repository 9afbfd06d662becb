"""Writes a loop of one field as a single call, where the API has one: an array or a grid."""

from functools import cached_property

from countercase.inputs.reader.conditions.kind import all_kinds
from countercase.inputs.reader.format.layout import Loop
from countercase.inputs.reader.spec.code import Option, call, merged
from countercase.inputs.reader.spec.printing import python, quote
from countercase.inputs.reader.spec.values import ValueWriter


class ArrayWriter:
    def __init__(self, values: ValueWriter, loop: Loop, count: str) -> None:
        self.values, self.plan, self.ledger = values, values.plan, values.ledger
        self.loop, self.count, self.field = loop, count, loop.fields[0]
        self.label = quote(self.field.ident)
        self.separator = '"\\n"' if loop.across_lines else None

    def write(self) -> str | None:
        if self.field.padding or self.values.own_call(self.field):
            return None
        if self.field.kind == "text":
            return self.grid()
        return next(filter(None, (kind.reads_array(self) for kind in all_kinds())), None) or self.integers()

    def is_uniform(self, method: str) -> bool:
        """Whether every round has the same bounds, and needs no statement of its own."""
        parts = [*self.values.limits(self.field), *(condition.whole for condition in self.values.filters(self.field))]
        varies = any(node == self.loop.counter for part in parts for node in part.walk())
        return not varies and not any(list(kind.checks(self.values, self.field, method)) for kind in all_kinds())

    @cached_property
    def options(self) -> dict[str, Option] | None:
        """The arguments of `s.ints`, if that can read the array."""
        if not self.is_uniform("ints"):
            return None
        return merged([self.values.options(self.field, "ints"), {"where": self.values.where(self.field)}])

    def integers(self) -> str | None:
        if (options := self.options) is None:
            return None
        limits = self.values.range_arguments(self.field, options)
        return call("ints", self.label, self.count, *limits, **options, sep=self.separator)

    def grid(self) -> str | None:
        found, (low, high) = self.field, self.values.limits(self.field)
        if low != high or self.plan.key(self.loop) or self.values.filters(found) or not self.loop.across_lines:
            return None
        if not self.is_uniform("grid") or self.values.options(found, "string").keys() != {"alphabet"}:
            return None
        options = self.values.options(found, "grid")
        return call("grid", self.label, self.count, python(low), str(options.pop("alphabet")), **options)
