"""Facts that no one sentence states, but that the statement and its samples show together."""

import re
from collections.abc import Iterator

from countercase.inputs.reader.document import Document
from countercase.inputs.reader.facts import Alphabet, Claim, Options, Pattern, Shape
from countercase.inputs.reader.graphs import TREE, is_tree_in_samples, vertex_count
from countercase.inputs.reader.layout import Field, Layout

_TIME = "([01][0-9]|2[0-3]):[0-5][0-9]"


def inferred(document: Document, layout: Layout, claims: list[Claim]) -> Iterator[Claim]:
    for loop in layout.loops:
        if vertex_count(loop) and any(loop.rounds) and is_tree_in_samples(loop):
            yield from (Claim(Shape(loop, quality), "", hint=True) for quality in TREE)
    described = {claim.fact.field for claim in claims if isinstance(claim.fact, Alphabet | Options) and not claim.hint}
    for found in layout.fields:
        if found.kind == "text" and found not in described and found.seen:
            yield from (Claim(fact, "", hint=True) for fact in _text_facts(document, found))


def _text_facts(document: Document, found: Field) -> Iterator[Alphabet | Options | Pattern]:
    stated = document.texts["input"] + document.texts["constraints"]
    if all(re.fullmatch(_TIME, token) for token in found.seen) and re.search("time|hh", stated, re.IGNORECASE):
        yield Pattern(found, _TIME, 5, 5)
        return
    # Symbols are often explained one by one: "“#” is a wall, and “.” is an empty cell".
    for text in (stated, stated + document.texts["story"]):
        quoted = re.findall("“([^“”]+)”", text) + re.findall(
            r"\b([A-Z]) (?:character|letter)|(?:character|letter) ([A-Z])\b", text
        )
        literals = list(dict.fromkeys("".join(literal) for literal in quoted))
        symbols = "".join(literal for literal in literals if len(literal) == 1)
        if len(symbols) > 1 and set("".join(found.seen)) <= set(symbols):
            yield Alphabet(found, symbols)
            return
        words = tuple(literal for literal in literals if len(literal) > 1 and " " not in literal)
        if text is stated and len(words) > 1 and set(found.seen) <= set(words) and "example" not in stated:
            yield Options(found, words)
            return
