"""Regular sequences of round brackets."""

from typing import NamedTuple

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.kinds.alphabets import Alphabet
from countercase.inputs.reader.spec.code import call
from countercase.inputs.reader.spec.printing import python, quote
from countercase.inputs.reader.spec.values import ValueWriter

_IS_BALANCED = r"""NESTED_BRACKETS = r"(?:\(" * 8 + r"\))*" * 8


def is_balanced(text):
    depths = list(itertools.accumulate(1 if bracket == "(" else -1 for bracket in text))
    return min(depths) == depths[-1] == 0"""


class Balanced(NamedTuple):
    """The text is a regular sequence of round brackets."""

    field: Field

    def describe(self) -> str:
        return "balanced brackets"


def balanced(clause: Clause) -> bool:
    texts = [found for found in clause.texts() if set("".join(found.seen)) == set("()")]
    is_affirmed = not clause.explaining and clause.sentence.section != "story" and "not" not in clause.before(3)
    return is_affirmed and clause.about(texts) and clause.say(map(Balanced, texts))


def _brackets(writer: ValueWriter, found: Field) -> list[str] | None:
    if not writer.ledger.take(Balanced, found):
        return None
    writer.ledger.enforce(*(fact for fact in writer.ledger.facts(Alphabet, found) if set(fact.symbols) >= set("()")))
    shape = 's.guess(NESTED_BRACKETS, "[()]+")'
    is_balanced = call("require", f"is_balanced({found.ident})", '"the brackets are balanced"')
    return [call("pattern", quote(found.ident), shape, *map(python, writer.limits(found))), is_balanced]


_PHRASES: dict[str, Meaning] = {
    "(regular|correct|valid|balanced|proper) (bracket|parenthes*) (sequence*|string*|expression*)": balanced,
}
KIND = ConditionKind(_PHRASES, rank=46, reads=_brackets, helpers={"is_balanced": _IS_BALANCED})
