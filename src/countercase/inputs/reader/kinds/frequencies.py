"""How often each value occurs in an array, or each letter in a text. It is kept by rejection."""

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.facts import Condition, holds
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.subjects import array_meant, things
from countercase.inputs.reader.sentences.expression import ONE, Expr, number

_HELPERS = {
    "is_each_between": """\
def is_each_between(values, first, last, least, most):
    counts = collections.Counter(value for value in values if first <= value <= last)
    return len(counts) == last - first + 1 and all(least <= count <= most for count in counts.values())""",
    "is_each_at_most": """\
def is_each_at_most(values, most):
    return all(count <= most for count in collections.Counter(values).values())""",
}
_UNLIMITED = number(10**9)


def _in_named(clause: Clause, values: tuple[object, ...]) -> bool:
    named = next((value for value in values if isinstance(value, list)), None)
    return not named or things(clause, named)


def _each_of_range(clause: Clause, first: Expr, last: Expr, *values: object) -> bool:
    if not _in_named(clause, values) or not (array := array_meant(clause)) or len(array.loops[-1].body) > 1:
        return False
    times = number(2) if "twice" in clause.words else ONE
    limits = [*map(clause.binder.value, (first, last)), times, times if "exactly" in clause.words else _UNLIMITED]
    return clause.say([holds("is_each_between", array, *limits)])


def _none_thrice(clause: Clause, *values: object) -> bool:
    if not _in_named(clause, values):
        return False
    if {"letter", "character"} & set(clause.words):
        tests = [Expr("holds", (found.value, number(2)), "is_each_at_most") for found in clause.texts()]
        return clause.say(map(Condition, tests))
    array = array_meant(clause)
    return array is not None and clause.say([holds("is_each_at_most", array, number(2))])


_WHERE = "[(in|among) {the|this|each|given} [sequence|array|string|integers|numbers] [@things]]"
_OCCURS = f"(occur*|appear*) {_WHERE}"
_ITEM = "(letter|character|[integer] $numbers)"
_EACH_OF_RANGE = "(each|every|all) $numbers (between|from) @value (and|to) @value"
_PHRASES: dict[str, Meaning] = {
    f"{_EACH_OF_RANGE} {_OCCURS} (at least once|exactly twice) {_WHERE}": (_each_of_range),
    f"(each|every|any) {_ITEM} {_OCCURS} $upper twice {_WHERE}|no {_ITEM} {_OCCURS} more than twice {_WHERE}": (
        _none_thrice
    ),
}
KIND = ConditionKind(_PHRASES, rank=37, helpers=_HELPERS)
