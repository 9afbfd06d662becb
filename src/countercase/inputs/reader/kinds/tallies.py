"""How many elements of an array have a given value: "at least two of the numbers are -1"."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.subjects import array_meant
from countercase.inputs.reader.format.layout import Field, Loop
from countercase.inputs.reader.sentences.expression import Expr
from countercase.inputs.reader.spec.code import call
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import is_printable, python, quote
from countercase.inputs.reader.spec.values import ValueWriter


class Tally(NamedTuple):
    field: Field
    value: Expr
    sign: str
    times: Expr

    def describe(self) -> str:
        limit = {">=": "at least", "<=": "at most", "==": "exactly"}[self.sign]
        return f"{limit} {python(self.times)} of them {python(self.value)}"


def _tally(sign: str, clause: Clause, times: Expr, value: Expr) -> bool:
    array = array_meant(clause)
    return array is not None and clause.say(
        [Tally(array, clause.binder.value(value), sign, clause.binder.value(times))]
    )


def _checkable(plan: Plan) -> Iterator[Tally]:
    for fact in plan.ledger.facts(Tally):
        is_array = fact.field.loops[-1].body == [fact.field]
        is_known = plan.layout.precede(fact.field, fact.value, fact.times)
        if is_array and is_known and is_printable(fact.value, {}) and is_printable(fact.times, {}):
            yield fact


def _prepare(plan: Plan) -> None:
    for fact in _checkable(plan):
        loop = fact.field.loops[-1]
        plan.uses["all"].add(fact.field)
        if loop.count and fact.sign != "<=":
            plan.needed.append((Expr("≤", (fact.times, loop.count)), loop.scope))


def _with_checks(writer: ValueWriter, loop: Loop, lines: list[str]) -> list[str]:
    facts = [fact for fact in _checkable(writer.plan) if fact.field.loop is loop]
    writer.ledger.enforce(*facts)
    tests = [f"{fact.field.ident}.count({python(fact.value)}) {fact.sign} {python(fact.times)}" for fact in facts]
    return [*lines, *(call("require", test, quote(test)) for test in tests)]


_ELEMENTS = "@value [of] $all ($numbers|them) [$be] [equal [to]|equals] @value"
_PHRASES: dict[str, Meaning] = {
    f"$lower {_ELEMENTS}": partial(_tally, ">="),
    f"$upper {_ELEMENTS}": partial(_tally, "<="),
    f"(exactly|only) {_ELEMENTS}": partial(_tally, "=="),
}
KIND = ConditionKind(_PHRASES, prepares=_prepare, wraps=_with_checks)
