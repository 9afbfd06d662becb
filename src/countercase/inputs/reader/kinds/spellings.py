"""How a text is spelled, where no one sentence says: from the samples and the symbols that are quoted."""

import re
import string
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from countercase.inputs.reader.conditions.facts import Assertion, Condition, Fact
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.format.layout import Field, Layout, encloses
from countercase.inputs.reader.kinds.alphabets import Alphabet
from countercase.inputs.reader.kinds.brackets import Balanced
from countercase.inputs.reader.kinds.listed import OneOf
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.sentences.expression import Expr
from countercase.inputs.reader.spec.code import call
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import quote
from countercase.inputs.reader.spec.values import ValueWriter


class Pattern(NamedTuple):
    field: Field
    regex: str

    def describe(self) -> str:
        return f"like {self.regex}"


_CLASSES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits, "sign": "+-"}


def _spells(fact: Fact, found: Field) -> bool:
    """Whether it gives the text an alphabet that the samples keep to."""
    if isinstance(fact, Balanced):
        return fact.field is found
    if not isinstance(fact, Alphabet) or fact.field is not found or fact.part not in ("all", "rest"):
        return False
    return all(set(token[fact.part == "rest" :]) <= set(fact.symbols) for token in found.seen)


def _spelling(document: Document, found: Field, *, is_measured: bool) -> list[Fact]:
    stated = document.texts["input"] + document.texts["constraints"]
    # Symbols are often explained one by one: "“#” is a wall, and “.” is an empty cell".
    for text in (stated, stated + document.texts["story"]):
        quoted = re.findall("“([^“”]+)”", text) + re.findall(
            r"\b([A-Z]) (?:character|letter)|(?:character|letter) ([A-Z])\b|\b([01]),? (?:if|otherwise)", text
        )
        literals = list(dict.fromkeys("".join(literal) for literal in quoted))
        symbols = "".join(literal for literal in literals if len(literal) == 1)
        if len(symbols) > 1 and set("".join(found.seen)) <= set(symbols):
            is_single = not is_measured and all(len(token) == 1 for token in found.seen)
            return [OneOf(found, tuple(symbols)) if is_single else Alphabet(found, symbols)]
        words = tuple(literal for literal in literals if len(literal) > 1 and " " not in literal)
        if len(words) > 1 and set(found.seen) <= set(words) and not is_measured and "example" not in text:
            return [OneOf(found, words)]
    is_signed = all(token[0] in "+-" and token[1:].isalpha() for token in found.seen)
    return (
        _common_shape(found)
        if is_signed or not is_measured or (len(set(map(len, found.seen))) == 1 and not found.loop)
        else []
    )


def _common_shape(found: Field) -> list[Fact]:
    """For tokens such as `12f` and `3:45`, which always have the same kinds of characters in the same order."""
    runs = [["".join(run) for _, run in groupby(token, _kind)] for token in found.seen]
    if len({tuple(_kind(run[0]) for run in token) for token in runs}) > 1 or not 1 < len(runs[0]) < 12:
        return []
    return [Pattern(found, "".join(map(_run_pattern, zip(*runs, strict=True))))]


def _kind(symbol: str) -> str:
    return next((title for title, members in _CLASSES.items() if symbol in members), symbol)


def _run_pattern(runs: tuple[str, ...]) -> str:
    shortest, longest = min(map(len, runs)), max(map(len, runs))
    if len(set(runs)) == 1 and not runs[0].isdecimal():
        return re.escape(runs[0])
    if runs[0].isdecimal() and shortest < longest and all(run[0] != "0" for run in runs):
        return f"[1-9][0-9]{{0,{longest - 1}}}"
    return f"[{re.escape(''.join(sorted(set(''.join(runs)))))}]{{{shortest},{longest}}}"


def _suggest(document: Document, layout: Layout, assertions: list[Assertion]) -> Iterator[Fact]:
    stated = [assertion.fact for assertion in assertions if not assertion.hint]
    measured = {found for fact in stated if isinstance(fact, Condition) for found in layout.fields_in(fact.expr)}
    listed = [fact.field for fact in stated if isinstance(fact, OneOf)]
    listed += [assertion.fact.field for assertion in assertions if isinstance(assertion.fact, Pattern)]
    for found in layout.fields:
        if found.kind == "text" and found.seen and found not in listed:
            if found not in measured and not found.length:
                yield from _length(found, layout)
            if not any(_spells(assertion.fact, found) for assertion in assertions):
                yield from _spelling(document, found, is_measured=found in measured or bool(found.length))


def _length(found: Field, layout: Layout) -> list[Fact]:
    """A string that is always as long as an earlier number has that length."""
    numbers = [other for other in layout.fields if other.kind == "int" and other.ident in found.always_as_long]
    sizes = [other for other in numbers if encloses(other.scope, found.scope)]
    return [Condition(Expr("=", (found.term, size.value))) for size in sizes[-1:] if max(map(len, found.seen)) > 1]


def _prepare(plan: Plan) -> None:
    plan.settled.update(fact.field for fact in plan.ledger.facts(Pattern))


def _pattern(writer: ValueWriter, found: Field) -> list[str] | None:
    for pattern in writer.ledger.take(Pattern, found):
        if writer.ledger.is_hint(pattern):
            writer.ledger.notes.append(f"The shape of {found.ident} is a guess that fits the samples.")
        return [call("pattern", quote(found.ident), quote(pattern.regex))]
    return None


KIND = ConditionKind(rank=44, suggests=_suggest, prepares=_prepare, reads=_pattern)
