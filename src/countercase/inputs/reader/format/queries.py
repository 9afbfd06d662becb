"""Finds the forms of typed rows, such as "1 l r x — add x to a range" and "2 l r — print the sum"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from countercase.inputs.reader.format.layout import Branch, Field, Place
from countercase.inputs.reader.sentences.expression import Expr, name
from countercase.inputs.reader.sentences.formulas import parse_name
from countercase.inputs.reader.sentences.sentence import Sentence
from countercase.inputs.reader.sentences.tokens import tokenise

_INTRODUCES = ("", ":", ";", "as", "form", "format", "or", "either", "and", ",", "type", "is", "query", "line")


class Form(NamedTuple):
    tag: str
    names: list[Expr]
    origin: Place

    def branch(self) -> Branch:
        return Branch(self.tag, [Field(label, origin=self.origin) for label in self.names])


def find_forms(sentences: Sequence[Sentence], tags: set[str]) -> list[Form]:
    """`tags` are the words that start a line in the samples. One form alone is no choice, so it gives none."""
    forms: dict[str, Form] = {}
    for sentence in sentences:
        for position in range(len(sentence.pieces)):
            form = _quoted(sentence, position) if sentence.word(position) == "<quoted>" else None
            form = form or _bare(sentence, position)
            is_tag = form and (
                form.tag in tags
                or re.fullmatch(r"\d|[-+?!]", form.tag)
                or (forms and len(form.tag) > 1 and form.names and sentence.word(position) == "<quoted>")
            )
            if form and is_tag and (form.tag not in forms or not forms[form.tag].names):
                forms[form.tag] = form
    return list(forms.values()) if len(forms) > 1 and any(form.names for form in forms.values()) else []


def _origin(sentence: Sentence, position: int) -> Place:
    return (sentence.order, position) if sentence.section == "input" else (-1, -1)


def _quoted(sentence: Sentence, position: int) -> Form | None:
    tag, _, rest = sentence.pieces[position].text.strip().partition(" ")
    tokens = [token._replace(kind="name") if token.kind == "word" else token for token in tokenise(rest, frozenset())]
    names, at = [], 0
    while at < len(tokens):
        if not (found := parse_name(tokens, at)) or found[0].op != "name":
            return None
        names.append(found[0])
        at = found[1]
    return Form(tag, names, _origin(sentence, position)) if names else None


def _bare(sentence: Sentence, position: int) -> Form | None:
    tag, *glued = sentence.pieces[position].text.split() or [""]
    if sentence.word(position - 1) not in _INTRODUCES or (glued and (tag not in "+-" or not glued[0].isalpha())):
        return None
    names, end = list(map(name, glued)), position + 1
    while (formula := sentence.formula(end)) and formula.op == "name":
        names.append(formula)
        end += 1
    stands_alone = (position == 0 or sentence.word(position) == "<quoted>") and sentence.word(end) in (
        "",
        "—",
        "-",
        ":",
    )
    return Form(tag, names, _origin(sentence, position)) if names or stands_alone else None
