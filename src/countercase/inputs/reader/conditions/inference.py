"""Facts that no one sentence states, but that the statement and its samples show together."""

import re
import string
from collections.abc import Iterator
from itertools import groupby, islice

from countercase.inputs.reader.conditions.facts import (
    Alphabet,
    Assertion,
    Balanced,
    Condition,
    Fact,
    OneOf,
    Pattern,
    Shape,
)
from countercase.inputs.reader.format.layout import Field, Layout, Loop, encloses
from countercase.inputs.reader.kinds.graphs import TREE, is_tree_in_samples, vertex_count
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.sentences.expression import ONE, ZERO, Expr, number, plus

_NOTATIONS = (
    ("([01][0-9]|2[0-3]):[0-5][0-9]", r"\b(23|24)\b|hh:mm", r"hh|hours|minutes|format"),
    ("([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]", r"\b(23|24)\b", r"hh|hours|minutes|format"),
    ("[a-h][1-8]", r"chess|“h”", r"“h”|\bh\b|“8”|format"),
)
"""Notations that statements take as known: the pattern, a cue for it, and a cue for the sentences that it settles."""
_LONG = range(200_001, 10**7 + 1)
"""Numbers of digits that are too many for an integer, but not for a text."""
_CLASSES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits, "sign": "+-"}


def inferred(document: Document, layout: Layout, claims: list[Assertion]) -> list[Assertion]:
    facts: list[Fact] = []
    for loop in layout.loops:
        if vertex_count(loop) and any(loop.rounds) and is_tree_in_samples(loop):
            facts += [Shape(loop, quality) for quality in TREE]
        if loop.size and len(loop.scope) == 1 and _is_rectangular(loop):
            outer = loop.size.loops[0].counter
            as_before = Expr("=", (loop.size.value, Expr("previous", (plus(outer, -1),), loop.size.ident)))
            facts += [Condition(as_before, Expr(">", (outer, ZERO)))]
    stated = [claim.fact for claim in claims if not claim.hint]
    measured = {found for fact in stated if isinstance(fact, Condition) for found in layout.fields_in(fact.expr)}
    for found in layout.fields:
        if (
            found.kind != "text"
            or not found.seen
            or any(isinstance(f, OneOf | Pattern) and f.field is found for f in stated)
        ):
            continue
        if found not in measured and not found.length:
            facts += _length(found, layout)
        if not any(_spells(claim.fact, found) for claim in claims):
            facts += _spelling(document, found, is_measured=found in measured or bool(found.length))
    return [Assertion(fact, "", hint=True) for fact in facts]


def notations(document: Document, layout: Layout) -> Iterator[tuple[Assertion, str]]:
    """Times of day and chess squares, each with the cue for the sentences that describe it."""
    text = " ".join(document.texts.values())
    for found in layout.fields:
        for regex, cue, settles in _NOTATIONS if found.kind == "text" and found.seen else ():
            if all(re.fullmatch(regex, token) for token in found.seen) and re.search(cue, text):
                yield Assertion(Pattern(found, regex, is_stated=True), ""), settles


def with_long_numbers_as_digits(claims: list[Assertion], layout: Layout) -> list[Assertion]:
    """A number of up to a million digits is too slow to convert, so it is drawn as a text."""
    for found in layout.fields:
        about = [claim for claim in claims if _is_about(claim.fact, found, layout)]
        limits = [_most_digits(claim.fact, found) for claim in about]
        if found.kind == "int" and None not in limits and (most := max(filter(None, limits), default=0)) in _LONG:
            found.kind = "text"
            facts: list[Fact] = [Alphabet(found, string.digits), Alphabet(found, string.digits[1:], "first")]
            facts.append(Condition(Expr("≤", (found.term, number(most)))))
            claims = [claim for claim in claims if claim not in about] + [Assertion(f, about[0].source) for f in facts]
    return claims


def _is_about(fact: Fact, found: Field, layout: Layout) -> bool:
    return found in (layout.fields_in(fact.whole) if isinstance(fact, Condition) else fact)


def _most_digits(fact: Fact, found: Field) -> int | None:
    """`k` for `x ≤ 10^k`, 0 for `1 ≤ x`, and None for anything else."""
    if not isinstance(fact, Condition) or fact.guard or fact.expr.op not in ("<", "≤", "≥"):
        return None
    small, large = fact.expr.args[:: -1 if fact.expr.op == "≥" else 1]
    if small == found.value and large.op == "^" and large.args[0] == number(10) and large.args[1].op == "number":
        return int(large.args[1].value)
    return 0 if large == found.value and (small == ZERO or (small == ONE and fact.expr.op != "<")) else None


def _spells(fact: Fact, found: Field) -> bool:
    """Whether it gives the text an alphabet that the samples keep to."""
    if isinstance(fact, Balanced):
        return fact.field is found
    if not isinstance(fact, Alphabet) or fact.field is not found or fact.part not in ("all", "rest"):
        return False
    return all(set(token[fact.part == "rest" :]) <= set(fact.symbols) for token in found.seen)


def _is_rectangular(rows: Loop) -> bool:
    """Whether, in each sample, all the inner lists of a list are equally long."""
    outer, widths = rows.scope[0], iter(rows.rounds)
    return isinstance(outer, Loop) and all(len(set(islice(widths, height))) <= 1 for height in outer.rounds)


def _length(found: Field, layout: Layout) -> list[Fact]:
    """A string that is always as long as an earlier number has that length."""
    sizes = [
        other for other in layout.fields if other.ident in found.always_as_long and encloses(other.scope, found.scope)
    ]
    return [Condition(Expr("=", (found.term, size.value))) for size in sizes[-1:] if max(map(len, found.seen)) > 1]


def _spelling(document: Document, found: Field, *, is_measured: bool) -> list[Fact]:
    stated = document.texts["input"] + document.texts["constraints"]
    # Symbols are often explained one by one: "“#” is a wall, and “.” is an empty cell".
    for text in (stated, stated + document.texts["story"]):
        quoted = re.findall("“([^“”]+)”", text) + re.findall(
            r"\b([A-Z]) (?:character|letter)|(?:character|letter) ([A-Z])\b", text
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
    return [Pattern(found, "".join(map(_run_pattern, zip(*runs, strict=True))), is_stated=False)]


def _kind(symbol: str) -> str:
    return next((title for title, members in _CLASSES.items() if symbol in members), symbol)


def _run_pattern(runs: tuple[str, ...]) -> str:
    shortest, longest = min(map(len, runs)), max(map(len, runs))
    if len(set(runs)) == 1 and not runs[0].isdecimal():
        return re.escape(runs[0])
    if runs[0].isdecimal() and shortest < longest and all(run[0] != "0" for run in runs):
        return f"[1-9][0-9]{{0,{longest - 1}}}"
    return f"[{re.escape(''.join(sorted(set(''.join(runs)))))}]{{{shortest},{longest}}}"
