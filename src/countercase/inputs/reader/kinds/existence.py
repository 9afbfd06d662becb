"""Conditions that some element of an array has to meet, rather than every one."""

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.facts import Condition
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.subjects import array_meant, things
from countercase.inputs.reader.format.layout import Layout
from countercase.inputs.reader.sentences.expression import ZERO, Expr, number

_ENTRY = Expr("entry")


def for_some(test: Expr, layout: Layout) -> Condition | None:
    """None unless the test is about the elements of exactly one array."""
    arrays = {found for found in layout.fields_in(test) if found.loop}
    if len(arrays) != 1 or any(part.op in ("index", "previous", "length") for part in test.walk()):
        return None
    [array] = arrays
    if array.value not in test.walk():
        return None
    return Condition(Expr("any", (test.replace({array.value: _ENTRY}.get), Expr("all", text=array.ident))))


def some(clause: Clause, *values: object) -> bool:
    """As in "at least one negative number" and "at least one of them is 1"."""
    if not (array := array_meant(clause)):
        return False
    element, parity = array.value, Expr("mod", (array.value, number(2)))
    traits = {"positive": (">", element), "than": (">", element), "negative": ("<", element)}
    traits |= {"nonzero": ("≠", element), "not": ("≠", element), "even": ("=", parity), "odd": ("≠", parity)}
    sign, subject = next((traits[word] for word in reversed(clause.words) if word in traits), ("=", element))
    value = next((clause.binder.value(value) for value in values if isinstance(value, Expr)), ZERO)
    return clause.say(filter(None, [for_some(Expr(sign, (subject, value)), clause.layout)]))


def not_all_equal(clause: Clause, *values: object) -> bool:
    if named := next((value for value in values if isinstance(value, list)), None):
        things(clause, named)
    if not (array := array_meant(clause)):
        return False
    every = (Expr("all", text=array.ident),)
    return clause.say([Condition(Expr("<", (Expr("min", every), Expr("max", every))))])


_PHRASES: dict[str, Meaning] = {
    "at least one [of] [@gap] $be ($trait|not zero|$greater than @value|[equal to] @value)": some,
    "at least one (($trait|zero) $numbers|[$numbers] [equal to] @value) [among (them|these)]": some,
    "at least two (distinct|different) $numbers": not_all_equal,
    "not [the case that] all [of] [the] [them|$numbers] [@things] are (equal|the same)|not all (equal|the same)": (
        not_all_equal
    ),
}
KIND = ConditionKind(_PHRASES, rank=41)
