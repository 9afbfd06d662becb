"""The readings of a statement's format that fit its samples."""

from collections.abc import Iterator
from copy import replace
from functools import partial
from typing import NamedTuple

from countercase.inputs.reader.format.arguments import read_arguments
from countercase.inputs.reader.format.blocks import read_blocks
from countercase.inputs.reader.format.choices import Choices, readings
from countercase.inputs.reader.format.declarations import Event, scan
from countercase.inputs.reader.format.fitting import fit
from countercase.inputs.reader.format.layout import Layout, Loop, Place
from countercase.inputs.reader.format.prose import read_prose
from countercase.inputs.reader.format.queries import Form, find_forms
from countercase.inputs.reader.format.sentinels import ended_by, find_sentinel, is_about_ending
from countercase.inputs.reader.format.value_kinds import settle_kinds
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.sentences.sentence import Sentence, numbered


class InputFormat(NamedTuple):
    document: Document
    layout: Layout
    sentences: list[Sentence]
    """Those of the input section, with the pieces marked that the format has used."""


def read_formats(document: Document, samples: list[str], *, is_call: bool) -> Iterator[InputFormat]:
    """Likeliest first."""
    sentences, used = document.input, set[Place]()
    if is_call:
        layouts = readings(lambda _: read_arguments(document.parameters, samples))
    else:
        if sentinel := find_sentinel(sentences, samples):
            sentences = numbered(sentence for sentence in sentences if not is_about_ending(sentence))
            samples = [sample.strip().rpartition("\n")[0] for sample in samples]
        events, used = ([], used) if document.blocks else scan(sentences, document.constrained)
        forms = _forms(document, sentences, samples)
        used |= {form.origin for form in forms}
        layouts = readings(partial(_fitted, document, events, forms, samples, sentinel))
    for layout in layouts:
        settle_kinds(layout, [*sentences, *document.constraints])
        yield InputFormat(document, layout, [marked(sentence, used, layout) for sentence in sentences])


def _forms(document: Document, sentences: list[Sentence], samples: list[str]) -> list[Form]:
    starts = {line.split()[0] for sample in samples for line in sample.splitlines() if line.split()}
    tags = {word for word in starts if not word.lstrip("-").isdigit()}
    return find_forms(sentences, tags) or find_forms(document.listed_in_story, tags)


def _fitted(
    document: Document,
    events: list[Event],
    forms: list[Form],
    samples: list[str],
    sentinel: str | None,
    choices: Choices,
) -> Layout:
    if document.blocks:
        body = read_blocks(document.blocks, forms, choices)
    else:
        body = read_prose(events, forms, choices, document.mentions_spaces)
    if len(body) == 2 and isinstance(body[1], Loop) and not sentinel:
        body[1].cases = document.mentions_cases
    layout = Layout(ended_by(sentinel, body) if sentinel else body)
    fit(layout, samples)
    for found in layout.fields:
        # Otherwise it is the line of an empty list.
        found.follows_empty_line &= document.mentions_empty_lines
    return layout


def marked(sentence: Sentence, used: set[Place], layout: Layout) -> Sentence:
    labels = {found.origin[1]: found.label for found in reversed(layout.fields) if found.origin[0] == sentence.order}
    counts = {at for at, label in labels.items() if sentence.amount(at) not in (None, label)}
    return replace(sentence, used=frozenset(counts | {at for order, at in used if order == sentence.order}))
