"""Texts and arrays in which no two neighbours are equal."""

from collections.abc import Iterator
from typing import NamedTuple

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.facts import Condition
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.subjects import array_meant, things
from countercase.inputs.reader.conditions.vocabulary import UNITS
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.sentences.expression import ZERO, Expr, plus
from countercase.inputs.reader.spec.code import call
from countercase.inputs.reader.spec.values import ValueWriter


class Varying(NamedTuple):
    field: Field

    def describe(self) -> str:
        return "no character twice running"


def _differ(clause: Clause, named: list[Expr] | None = None) -> bool:
    if named and not things(clause, named):
        return False
    if UNITS & set(clause.words):
        # In a grid, the cell below is a neighbour too.
        return clause.say(Varying(found) for found in clause.texts() if not (found.loop and found.length))
    array = array_meant(clause)
    loops = [loop for loop in array.loops if not loop.cases] if array else []
    if not array or len(loops) != 1:
        return False
    before = Expr("previous", (plus(loops[0].counter, -1),), array.ident)
    return clause.say([Condition(Expr("≠", (array.value, before)), Expr(">", (loops[0].counter, ZERO)))])


def _checks(writer: ValueWriter, found: Field, _: str) -> Iterator[str]:
    if writer.ledger.take(Varying, found):
        test = f"all(len(set(value)) == 2 for value in itertools.pairwise({found.ident}))"
        yield call("require", test, '"no two neighbours are equal"')


_NEXT = "(adjacent|consecutive|neighbouring|neighboring|successive)"
_ITEMS = "($units|$numbers) [(in|of) $all [$text|array|sequence] [@things]]"
_PHRASES: dict[str, Meaning] = {
    f"no two ({_NEXT} (equal|identical)|(equal|identical) {_NEXT}) {_ITEMS}": _differ,
    f"no two {_NEXT} {_ITEMS} are (equal|the same)": _differ,
    f"[any|every] [two] {_NEXT} {_ITEMS} (are $distinct|differ)": _differ,
}
KIND = ConditionKind(_PHRASES, rank=25, checks=_checks)
